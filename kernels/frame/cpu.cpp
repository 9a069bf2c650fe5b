#include <algorithm>
#include <numeric>

#include "kernels/corner_batch.hpp"
#include "kernels/cpu_surface.hpp"
#include "kernels/frame/mirror_search.hpp"
#include "kernels/parallel.hpp"

namespace sinew::cpu {
namespace {

constexpr std::size_t items_per_task = 8192, sample_runs_per_task = 32;

struct CpuTeam {
    template <int n, typename Add>
    static FixedSums<n> sum(std::uint32_t count, const Add& add) {
        constexpr std::size_t probes_per_task = 100;
        std::vector<FixedSums<n>> parts(count / probes_per_task + 1);
        parallel_ranges(count, probes_per_task, [&](std::size_t begin, std::size_t end) {
            FixedSums<n> sums{};
            for (auto item = static_cast<std::uint32_t>(begin); item < end; ++item) add(item, sums);
            parts[begin / probes_per_task] = sums;
        });
        return std::accumulate(parts.begin(), parts.end(), FixedSums<n>{});
    }

    template <typename Work>
    static void once(const Work& work) {
        work();
    }
};

/// Also writes the sums that a `Sampler` needs.
MomentSums sum_moments(const Vec3* points, std::span<const Triangle> triangles, float area, Fixed* shares_to) {
    std::vector<MomentSums> parts(triangles.size() / items_per_task + 1);
    parallel_ranges(triangles.size(), items_per_task, [&](std::size_t begin, std::size_t end) {
        const float per_twice_area = 0.5F / area;
        MomentSums sums{};
        each_corner_batch(points, triangles, begin, end, [&](std::size_t first, const CornerBatch& corners) {
            std::array<Batch<float>, std::extent_v<decltype(sums.terms)>> terms;
            for (std::size_t k = 0; k < corners.size; ++k) {
                each_moment_term(corners.a[k], corners.b[k], corners.c[k], per_twice_area,
                                 [&](int index, float term) { terms[index][k] = term; });
            }
            MomentSums own{};
            for (std::size_t k = 0; k < corners.size; ++k) {
                for (std::size_t index = 0; index < terms.size(); ++index)
                    own.terms[index] += truncated(terms[index][k]);
                shares_to[first + k] = truncated(terms[0][k]);
            }
            sums = sums + own;
        });
        parts[begin / items_per_task] = sums;
    });
    std::partial_sum(shares_to, shares_to + triangles.size(), shares_to);
    return std::accumulate(parts.begin(), parts.end(), MomentSums{});
}

std::vector<SurfaceSample> draw_samples(const BodySurface& surface, const Fixed* shares_to, std::uint32_t count,
                                        bool any_winding) {
    std::vector<SurfaceSample> samples(count);
    const Sampler sampler{surface.points.data(), surface.triangles.data(), shares_to, count, any_winding,
                          samples.data()};
    parallel_each(sampler.runs(), sample_runs_per_task, [&](std::size_t run) {
        sampler.draw(surface.placement.body_triangles, static_cast<std::uint32_t>(run));
    });
    return samples;
}

Extent body_span(const BodySurface& surface, std::span<const std::uint8_t> strays, const Affine& axes) {
    std::vector<Extent> parts(surface.points.size() / items_per_task + 1, Extent::none());
    parallel_ranges(surface.points.size(), items_per_task, [&](std::size_t begin, std::size_t end) {
        Extent span = Extent::none();
        for (std::size_t k = begin; k < end; ++k) {
            if (strays[surface.shell_of[k]] == 0) span.add(along_axes(axes, surface.points[k]));
        }
        parts[begin / items_per_task] = span;
    });
    for (const Extent& part : parts) parts[0].add(part);
    return parts[0];
}

BodyPlacement find_placement(const BodySurface& surface, const BodyQuery& query, const MomentSums& moments,
                             std::span<const SurfaceSample> samples) {
    const Grid grid = sample_grid((query.box.high - query.box.low) / query.box.longest_side());
    std::vector<std::uint32_t> cells(samples.size()), starts(cell_count(grid) + 2);
    for (std::size_t k = 0; k < samples.size(); ++k) ++starts[(cells[k] = sample_cell(grid, samples[k].point)) + 2];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<IndexedPoint> entries(samples.size());
    for (std::uint32_t k = 0; k < samples.size(); ++k) entries[starts[cells[k] + 1]++] = {samples[k].point, k};

    const MirrorScorer scorer{grid, starts.data(), entries.data(), samples.data()};
    MirrorCandidates candidates;
    const MirrorPlane plane = find_mirror_plane(CpuTeam{}, scorer, moments, candidates);
    BodyPlacement placement = settled_placement(CpuTeam{}, scorer, plane, candidates.centroid,
                                                body_span(surface, query.strays, mirror_axes(plane.normal)));
    placement.body_triangles = surface.placement.body_triangles;
    return placement;
}

}  // namespace

void place_body(const BodyQuery& query, BodySurface& surface) {
    std::vector<Vec3>& points = surface.points;
    auto body_end = surface.triangles.end();
    if (std::ranges::any_of(query.strays, [](std::uint8_t stray) { return stray != 0; })) {
        body_end = std::stable_partition(surface.triangles.begin(), body_end,
                                         [&](const Triangle& t) { return query.strays[surface.shell_of[t.a]] == 0; });
    }
    const std::span<const Triangle> body(surface.triangles.begin(), body_end);
    surface.placement.body_triangles = static_cast<std::uint32_t>(body.size());
    parallel_each(points.size(), items_per_task,
                  [&points, centre = query.box.centre(), unit = query.box.longest_side()](std::size_t k) {
                      points[k] = rescaled(points[k], centre, unit);
                  });

    const auto shares_to = std::make_unique_for_overwrite<Fixed[]>(body.size());
    const MomentSums moments = sum_moments(points.data(), body, query.area, shares_to.get());
    surface.placement =
        find_placement(surface, query, moments, draw_samples(surface, shares_to.get(), reference_samples, false));
    parallel_each(points.size(), items_per_task, [&points, placement = surface.placement](std::size_t k) {
        points[k] = rescaled(along_axes(placement.axes, points[k]), placement.axes.origin, placement.unit);
    });
    parallel_both([&] { surface.samples = draw_samples(surface, shares_to.get(), surface_sample_count, true); },
                  [&] {
                      for (const ShellMeasure& shell : shell_boxes(surface, query.strays.size())) {
                          surface.shell_boxes.push_back(shell.box);
                      }
                  });
}

}  // namespace sinew::cpu
