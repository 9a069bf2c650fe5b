#include "kernels/skin/folds.hpp"

#include <algorithm>

#include "kernels/cpu_kernels.hpp"
#include "kernels/keys.hpp"
#include "kernels/parallel.hpp"
#include "kernels/skin/fold_terms.hpp"

namespace sinew::cpu {
namespace {

/// Copies out one site's region after another, into the same arrays.
class RegionCutter {
public:
    RegionCutter(const SkinnedView& skin, const PoseTrials& trials)
        : skin_(skin), trials_(trials), local_(skin.point_count, no_index), follows_(trials.joints) {}

    FoldRegion cut(const FoldSite& site) {
        const RegionTrials& regions = trials_.regions;
        triangles_.resize(site.end_triangle - site.first_triangle);
        members_.resize(std::min(3 * triangles_.size(), skin_.point_count) + 1);
        // Whether a corner is new cannot be predicted, so it is always written, and kept only if it is.
        std::uint32_t count = 0;
        const auto number = [&](std::uint32_t point) {
            members_[count] = point;
            const std::uint32_t own = local_[point] = std::min(local_[point], count);
            count += own == count ? 1 : 0;
            return own;
        };
        for (std::size_t k = 0; k < triangles_.size(); ++k) {
            const Triangle t = skin_.triangles[regions.triangles[site.first_triangle + k]];
            triangles_[k] = {number(t.a), number(t.b), number(t.c)};
        }
        for (std::size_t joint = 0; joint < follows_.size(); ++joint)
            follows_[joint] = fold::follows(site, regions.ranks[joint], trials_.folds.swings[joint]);
        points_.resize(count);
        subtree_weights_.resize(count);
        surroundings_.resize(count);
        const WeightsView& weights = skin_.weights;
        for (std::uint32_t k = 0; k < count; ++k) {
            const std::size_t point = members_[k], first = point * weights.influences;
            float sum = 0;
            for (std::size_t slot = first; slot < first + weights.influences; ++slot)
                sum += weights.values[slot] * follows_[weights.joints[slot]];
            subtree_weights_[k] = sum;
            points_[k] = skin_.points[point];
            surroundings_[k] = trials_.folds.surroundings[point];
            local_[point] = no_index;
        }
        return {points_, triangles_, subtree_weights_, surroundings_};
    }

private:
    const SkinnedView& skin_;
    const PoseTrials& trials_;
    std::vector<std::uint32_t> local_, members_;
    std::vector<float> follows_, subtree_weights_;
    std::vector<Vec3> points_;
    std::vector<Triangle> triangles_;
    std::vector<Surroundings> surroundings_;
};

}  // namespace

Fold fold_of(const FoldRegion& region, const FoldSite& site) {
    const auto& [points, triangles, on, surroundings] = region;
    fold::ContourSums sums{};
    std::vector<fold::Piece> pieces;
    for (const Triangle& t : triangles) {
        const fold::Facet facet{points[t.a], points[t.b], points[t.c], on[t.a], on[t.b], on[t.c]};
        sums.add_blend(facet);
        if (fold::is_crossed(facet.on_a, facet.on_b, facet.on_c))
            sums.add(pieces.emplace_back(fold::piece_of(site, facet)));
    }
    const Fold contour = sums.contour(site);
    if (contour.length == 0) return {};
    fold::RingSums ring{};
    for (const fold::Piece& piece : pieces) ring.add(contour, piece);
    return ring.completed(contour);
}

float noise_of(const FoldRegion& region, const Fold& fold) {
    struct Around {
        float low = 1, high = 0;

        void add(float one, float other) {
            low = std::min(low, std::min(one, other));
            high = std::max(high, std::max(one, other));
        }
    };
    const auto& [points, triangles, on, surroundings] = region;
    std::vector<Around> around(points.size());
    for (const Triangle& t : triangles) {
        const float a = on[t.a], b = on[t.b], c = on[t.c];
        around[t.a].add(b, c);
        around[t.b].add(c, a);
        around[t.c].add(a, b);
    }
    fold::NoiseSums sums{};
    for (std::size_t k = 0; k < points.size(); ++k) {
        if (fold::is_blended(on[k])) sums.add(fold, points[k], on[k], around[k].low, around[k].high, surroundings[k]);
    }
    return sums.noise();
}

std::vector<MeasuredFold> measure_folds(const SkinnedView& skin, const PoseTrials& trials) {
    const std::vector<FoldSite>& sites = trials.folds.sites;
    std::vector<MeasuredFold> measured(sites.size());
    parallel_ranges(sites.size(), sites.size() / (2 * thread_count()) + 1, [&](std::size_t begin, std::size_t end) {
        RegionCutter cutter(skin, trials);
        for (std::size_t k = begin; k < end; ++k) {
            const FoldRegion region = cutter.cut(sites[k]);
            measured[k].fold = fold_of(region, sites[k]);
            measured[k].noise = noise_of(region, measured[k].fold);
        }
    });
    return measured;
}

}  // namespace sinew::cpu
