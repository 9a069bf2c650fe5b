#include "skeleton/trace/centre_lines.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "kernels/backend.hpp"
#include "kernels/parallel.hpp"
#include "kernels/surface_arguments.hpp"
#include "skeleton/trace/cross_section.hpp"

namespace sinew {
namespace {

/// `points` with the voxels of `branch` added, smoothed and measured.
std::vector<PathPoint> extend_line(const Volume& volume, std::vector<PathPoint> points,
                                   std::span<const std::uint32_t> branch) {
    const std::size_t first = points.size();
    for (const std::uint32_t voxel : branch) points.push_back({volume.centre(voxel), volume.depth(voxel)});
    constexpr int smoothing_passes = 6;  // Enough to take out the stair steps, and too few to cut a knee.
    for (int pass = 0; pass < smoothing_passes; ++pass) {
        const std::size_t from = std::max<std::size_t>(first, 1);
        Vec3 before = points[from - 1].at;
        for (std::size_t k = from; k + 1 < points.size(); ++k) {
            const Vec3 here = points[k].at;
            points[k].at = here * 0.5F + (before + points[k + 1].at) * 0.25F;
            if (volume.voxel_holding(points[k].at) == no_voxel) points[k].at = here;
            before = here;
        }
    }
    parallel_each(points.size() - first, 16, [&](std::size_t index) {
        const std::size_t k = first + index;
        const auto span = static_cast<std::size_t>(2 + 0.7F * points[k].depth / volume.grid.spacing);
        const Vec3 chord = points[std::min(k + span, points.size() - 1)].at - points[k - std::min(k, span)].at;
        const CrossSection section =
            cross_section(volume, points[k].at, squared_length(chord) > 0 ? normalized(chord) : Vec3{0, 1, 0});
        points[k].wide = section.wide;
    });
    return points;
}

/// Sets the girth of the points from `first` on, which have `counts` voxels each.
void measure_girth(std::vector<PathPoint>& points, std::size_t first, const std::uint32_t* counts, float spacing) {
    for (std::size_t k = first; k < points.size(); ++k) {
        const auto span = static_cast<std::size_t>(3 + 0.5F * points[k].depth / spacing);
        float voxels = 0, run = 0;
        for (std::size_t j = std::max(k, first + span) - span; j < std::min(k + span + 1, points.size()); ++j) {
            voxels += static_cast<float>(counts[j - first]);
            run += j > 0 ? distance(points[j].at, points[j - 1].at) : spacing;
        }
        // The outermost voxels lie half outside the skin.
        points[k].girth = spacing * std::max(std::sqrt(voxels * spacing / (pi * std::max(run, spacing))) - 0.5F, 0.5F);
    }
}

}  // namespace

std::uint32_t core_voxel(const Volume& volume, bool symmetric) {
    const std::uint32_t deepest = *std::ranges::max_element(volume.squared_depths);
    std::vector<std::uint32_t> deep;
    Vec3 middle;
    float mass = 0;
    for (std::uint32_t voxel = 0; voxel < volume.cells.size(); ++voxel) {
        if (4 * volume.squared_depths[voxel] < deepest) continue;
        deep.push_back(voxel);
        middle += volume.centre(voxel);
        mass += 1;
    }
    return *std::ranges::max_element(deep, {}, [&](std::uint32_t voxel) {
        const Vec3 at = volume.centre(voxel);
        return volume.depth(voxel) - 0.1F * distance(at, middle / mass) - (symmetric ? std::abs(at.x) : 0);
    });
}

std::vector<CentreLine> trace_centre_lines(Backend& backend, const Volume& volume, std::uint32_t root) {
    const PathTree tree = backend.deepest_paths(*volume.solid, root);
    std::vector<CentreLine> lines;
    lines.reserve(tree.branches.size());
    for (const PathBranch& branch : tree.branches) {
        int parent = -1;
        std::vector<PathPoint> points;  // Those of the parent's path that come before its own.
        if (branch.fork != no_voxel) {
            const auto forked = std::ranges::upper_bound(tree.branches, branch.fork, {}, &PathBranch::end);
            parent = static_cast<int>(forked - tree.branches.begin());
            points = lines[parent].path.points();
            points.resize(points.size() - (forked->end - branch.fork - 1));
        }
        const std::size_t inherited = points.size();
        const float fork = points.empty() ? 0 : points.back().along;
        points = extend_line(volume, std::move(points),
                             std::span(tree.voxels).subspan(branch.first, branch.end - branch.first));
        measure_girth(points, inherited, &tree.flesh[branch.first], volume.grid.spacing);
        lines.push_back({Path(std::move(points)), parent, fork});
    }
    return lines;
}

}  // namespace sinew
