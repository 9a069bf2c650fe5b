#include "skeleton/separation/parting.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "core/weight_rows.hpp"
#include "kernels/disjoint_sets.hpp"
#include "kernels/parallel.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "skeleton/equipment/body_model.hpp"
#include "skeleton/separation/fusions.hpp"

namespace sinew {
namespace {

/// The edges of the surface that seams cross, each with its lower point first.
using SeamEdges = std::set<std::pair<std::uint32_t, std::uint32_t>>;

/// The nearest rod that is on the limb, or that is not.
const Rod& nearest_rod(const LimbLines& lines, int limb, bool on_limb, Vec3 point) {
    return *std::ranges::min_element(lines.rods, {}, [&](const Rod& rod) {
        return (rod.limb == limb) == on_limb ? distance(point, nearest_on_segment(point, rod.head, rod.tail))
                                             : Box::far;
    });
}

/// For each point, 1 if it is on the free part of the limb, -1 if it is on other skin as far down, and otherwise 0.
/// Empty if the limb is not free from `start` on. `held` is the limb's weight at each point.
std::vector<int> sides_beyond(const Surface& surface, std::span<const float> along, std::span<const float> held,
                              float start, const SeamEdges& seams) {
    constexpr float own_share = 0.7F, foreign_share = 0.3F;  // Of a patch's weight, on the limb.
    DisjointSets patches(along.size());
    for (const Triangle& t : surface.triangles) {
        for (const auto& [a, b] : {std::pair(t.a, t.b), std::pair(t.b, t.c), std::pair(t.c, t.a)}) {
            if (along[a] > start && along[b] > start && !seams.contains(std::minmax(a, b))) patches.join(a, b);
        }
    }
    std::vector<float> sums(along.size()), counts(along.size());
    for (std::uint32_t point = 0; point < along.size(); ++point) {
        if (along[point] <= start) continue;
        sums[patches.root(point)] += held[point];
        ++counts[patches.root(point)];
    }
    const auto own = static_cast<std::uint32_t>(std::ranges::max_element(sums) - sums.begin());
    if (sums[own] <= own_share * counts[own]) return {};
    std::vector<int> sides(along.size());
    for (std::uint32_t point = 0; point < along.size(); ++point) {
        const std::uint32_t patch = patches.root(point);
        sides[point] = patch == own ? 1 : (sums[patch] < foreign_share * counts[patch] ? -1 : 0);
    }
    return sides;
}

/// `points` has the surface's point for each row of `weights`.
void keep_limb_apart(const Surface& surface, const Skeleton& skeleton, const LimbLines& lines, int limb,
                     const SeamEdges& seams, std::span<const std::uint32_t> points, Weights& weights) {
    constexpr float step = 0.2F;  // Of the limb's first bone: between the starts that are tried, and to fade in over.
    const FreeLimb& own = lines.limbs[limb];
    const std::vector<bool> on_limb = joints_below(skeleton, own.joint);
    const std::size_t width = weights.influences;
    std::vector<float> along(surface.points.size()), held(along.size());
    parallel_each(along.size(), 4096, [&](std::size_t point) {
        const Rod& rod = nearest_rod(lines, limb, true, surface.points[point]);
        along[point] = rod.along + distance(rod.head, nearest_on_segment(surface.points[point], rod.head, rod.tail));
    });
    for (std::size_t row = 0; row < points.size(); ++row) {
        float& sum = held[points[row]] = 0;
        for (std::size_t slot = row * width; slot < (row + 1) * width; ++slot) {
            if (on_limb[weights.joints[slot]]) sum += weights.values[slot];
        }
    }
    float start = own.free_of_limbs;
    std::vector<int> sides;
    for (int tries = 0; tries < 3 && sides.empty(); ++tries) {
        start += step * own.first_bone;
        sides = sides_beyond(surface, along, held, start, seams);
    }

    for (std::size_t row = 0; row < points.size() && !sides.empty(); ++row) {
        const std::uint32_t point = points[row];
        const bool belongs = sides[point] > 0;
        if (sides[point] == 0 || held[point] == (belongs ? 1 : 0)) continue;
        const float kept = std::clamp(1 - (along[point] - start) / (step * own.first_bone), 0.0F, 1.0F);
        WeightRow entries = unpack_row(weights, row);
        for (auto& [joint, weight] : entries) weight *= on_limb[joint] == belongs ? 1 : kept;
        if (total_weight(entries) == 0)
            add_weight(entries, nearest_rod(lines, limb, belongs, surface.points[point]).joint, 1);
        pack_row(std::move(entries), weights, row);
    }
}

/// Whether some skin is shared between a limb, well along it, and anything else, as it is on any bridge. Most figures
/// have none, and are spared the search for creases.
bool has_webs(const Surface& surface, const Skeleton& skeleton, const LimbLines& lines, const Weights& weights) {
    constexpr float least_share = 0.2F, well_along = 0.6F;  // Of a point's weight; of the limb's first bone.
    std::vector<const Rod*> rods(skeleton.joints.size());
    for (const Rod& rod : lines.rods) rods[rod.joint] = &rod;
    for (std::size_t joint = 0; joint < rods.size(); ++joint) {
        if (const int parent = skeleton.joints[joint].parent; rods[joint] == nullptr && parent >= 0)
            rods[joint] = rods[parent];
    }
    const std::size_t width = weights.influences;
    for (std::size_t point = 0; width > 1 && point < surface.points.size(); ++point) {
        const Rod *a = rods[weights.joints[point * width]], *b = rods[weights.joints[point * width + 1]];
        if (weights.values[point * width + 1] < least_share || a == nullptr || b == nullptr || a->limb == b->limb)
            continue;
        for (const Rod* rod : {a, b}) {
            if (rod->limb < 0) continue;
            const float along =
                rod->along + distance(rod->head, nearest_on_segment(surface.points[point], rod->head, rod->tail));
            const FreeLimb& limb = lines.limbs[rod->limb];
            if (along > std::max(limb.free_of_limbs, well_along * limb.first_bone)) return true;
        }
    }
    return false;
}

}  // namespace

void keep_limbs_apart(const Surface& surface, const Skeleton& skeleton, const LimbLines& lines, Weights& weights) {
    for (int limb = 0; limb < std::ssize(lines.limbs); ++limb) {
        if (lines.limbs[limb].first_bone > 0)
            keep_limb_apart(surface, skeleton, lines, limb, {}, surface.welded, weights);
    }
}

void part_fused_limbs(const VoxelizedMesh& body, const Skeleton& skeleton, Weights& weights) {
    const LimbLines lines = limb_lines(skeleton, stands_upright(skeleton) ? Plan::biped : Plan::quadruped, body.volume);
    if (lines.limbs.empty() || !has_webs(body.surface, skeleton, lines, weights)) return;
    SeamEdges seams;
    std::set<int> fused;
    for (const Fusion& fusion : find_fusions(body.surface, body.volume, lines)) {
        for (const SeamPoint& point : fusion.seam) seams.insert(std::minmax(point.inner, point.outer));
        fused.insert({fusion.limb, fusion.other});
    }
    std::vector<std::uint32_t> points(body.surface.points.size());
    std::iota(points.begin(), points.end(), 0U);
    for (const int limb : fused) {
        if (limb >= 0 && lines.limbs[limb].first_bone > 0)
            keep_limb_apart(body.surface, skeleton, lines, limb, seams, points, weights);
    }
}

}  // namespace sinew
