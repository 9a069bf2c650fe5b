// A block measures one joint's fold, in passes over its triangles.
#include "kernels/gpu/collectives.hpp"
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/skin/fold_terms.hpp"
#include "kernels/skin/region_change.hpp"

namespace sinew::gpu {
namespace {

constexpr unsigned fold_threads = 256;

/// The range of the subtree weights round a point, as their bits. A negative one counts as 0.
struct WeightRange {
    std::uint32_t low, high, counted;
};

struct FoldJob {
    RegionView view;
    const FoldSite* sites;
    const JointSwing* swings;
    const Surroundings* surroundings;
    std::uint32_t site_count, slots;
    WeightRange* ranges;  ///< For each slot and point.
    MeasuredFold* measured;

    __device__ float subtree_weight(const FoldSite& site, std::size_t point) const {
        const WeightsView& weights = view.skin.weights;
        float sum = 0;
        for (std::size_t slot = point * weights.influences, end = slot + weights.influences; slot < end; ++slot) {
            const std::uint16_t joint = weights.joints[slot];
            sum += weights.values[slot] * fold::follows(site, view.ranks[joint], swings[joint]);
        }
        return sum;
    }

    /// Calls `visit(triangle, facet)` for this thread's share of a site's triangles.
    template <typename Visit>
    __device__ void each_facet(const FoldSite& site, const Visit& visit) const {
        const Vec3* const points = view.skin.points;
        for (std::size_t k = std::size_t{site.first_triangle} + threadIdx.x; k < site.end_triangle; k += fold_threads) {
            const Triangle t = view.skin.triangles[view.triangles[k]];
            visit(t, fold::Facet{points[t.a], points[t.b], points[t.c], subtree_weight(site, t.a),
                                 subtree_weight(site, t.b), subtree_weight(site, t.c)});
        }
    }
};

/// Calls `visit(point, its subtree weight, those of the other two corners)`.
template <typename Visit>
__device__ void each_blended_corner(Triangle t, const fold::Facet& facet, const Visit& visit) {
    if (fold::is_blended(facet.on_a)) visit(t.a, facet.on_a, facet.on_b, facet.on_c);
    if (fold::is_blended(facet.on_b)) visit(t.b, facet.on_b, facet.on_c, facet.on_a);
    if (fold::is_blended(facet.on_c)) visit(t.c, facet.on_c, facet.on_a, facet.on_b);
}

__device__ MeasuredFold measure_fold(const FoldJob& job, const FoldSite& site) {
    WeightRange* const ranges = job.ranges + job.view.skin.point_count * blockIdx.x;
    fold::ContourSums sums{};
    job.each_facet(site, [&](Triangle t, const fold::Facet& facet) {
        sums.add_blend(facet);
        if (fold::is_crossed(facet.on_a, facet.on_b, facet.on_c)) sums.add(fold::piece_of(site, facet));
        // Every triangle at a point writes the same.
        each_blended_corner(t, facet,
                            [&](std::uint32_t point, float, float, float) { ranges[point] = {bits_of(1), 0, 0}; });
    });
    const Fold contour = fold::ContourSums{across_block<fold_threads, Add, FixedSums<10>>(sums)}.contour(site);

    fold::RingSums ring{};
    job.each_facet(site, [&](Triangle t, const fold::Facet& facet) {
        if (contour.length > 0 && fold::is_crossed(facet.on_a, facet.on_b, facet.on_c))
            ring.add(contour, fold::piece_of(site, facet));
        each_blended_corner(t, facet, [&](std::uint32_t point, float /*own*/, float one, float other) {
            const std::uint32_t first = one > 0 ? bits_of(one) : 0, second = other > 0 ? bits_of(other) : 0;
            atomicMin(&ranges[point].low, Least{}(first, second));
            atomicMax(&ranges[point].high, Greatest{}(first, second));
        });
    });
    const Fold whole = across_block<fold_threads, Add>(ring).completed(contour);

    fold::NoiseSums noise{};
    job.each_facet(site, [&](Triangle t, const fold::Facet& facet) {
        // The first triangle to reach a point counts it.
        each_blended_corner(t, facet, [&](std::uint32_t point, float own, float, float) {
            WeightRange& range = ranges[point];
            if (atomicExch(&range.counted, 1U) != 0) return;
            noise.add(whole, job.view.skin.points[point], own, float_of(latest(range.low)),
                      float_of(latest(range.high)), job.surroundings[point]);
        });
    });
    return {whole, fold::NoiseSums{across_block<fold_threads, Add, FixedSums<3>>(noise)}.noise()};
}

__device__ void measure_sites(const FoldJob& job) {
    each_task(job.site_count, job.slots, [&](std::uint32_t index) {
        const MeasuredFold measured = measure_fold(job, job.sites[index]);
        if (threadIdx.x == 0) job.measured[index] = measured;
    });
}

}  // namespace

DeviceArray<MeasuredFold> measure_folds(Session& session, const RegionView& view, const FoldSurvey& survey) {
    const std::uint32_t count = as_count(survey.sites.size());
    const std::uint32_t slots = slot_count(session, count, sizeof(WeightRange) * view.skin.point_count);
    DeviceArray<MeasuredFold> measured(session, count);
    Scratch scratch(session);
    launch_blocks<measure_sites, fold_threads>(
        session, slots,
        FoldJob{view, scratch.copy(std::span(survey.sites)), scratch.copy(std::span(survey.swings)),
                scratch.copy(std::span(survey.surroundings)), count, slots,
                scratch.unwritten<WeightRange>(view.skin.point_count * slots), measured.data()});
    return measured;
}

}  // namespace sinew::gpu
