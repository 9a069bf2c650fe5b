#include "quality/pose_test/joint_regions.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/rotation.hpp"

namespace sinew {
namespace {

Fold fold_of(const SkinnedSurface& skinned, const JointRegion& region) {
    constexpr float half = 0.499F;  // Artists often give a ring exactly a half.
    const JointAxes& axes = skinned.rig.axes[region.joint];
    std::vector<std::pair<Vec3, Vec3>> pieces;
    Fold fold;
    Vec3 moment, rising;
    float blended = 0;  // The area, weighted by 4 w (1 - w).
    for (const Triangle& t : region.triangles) {
        const std::array corners{t.a, t.b, t.c};
        std::array<Vec3, 2> ends;
        int found = 0;
        float reach = 0;
        const float subtree_weight =
            (region.subtree_weights[t.a] + region.subtree_weights[t.b] + region.subtree_weights[t.c]) / 3;
        blended += 2 * subtree_weight * (1 - subtree_weight) *
                   length(cross(region.points[t.b] - region.points[t.a], region.points[t.c] - region.points[t.a]));
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t from = corners[k], to = corners[(k + 1) % 3];
            const float before = region.subtree_weights[from] - half, after = region.subtree_weights[to] - half;
            if ((before < 0) == (after < 0)) continue;
            ends[found++] = lerp(region.points[from], region.points[to], before / (before - after));
            rising += normalized(region.points[to] - region.points[from]) * (before < 0 ? 1.0F : -1.0F);
            reach = std::max(reach, std::abs(dot(region.points[to] - region.points[from], axes.along)));
        }
        if (found < 2) continue;
        const float size = distance(ends[0], ends[1]);
        pieces.emplace_back(ends[0], ends[1]);
        fold.length += size;
        fold.span += size * reach;
        moment += lerp(ends[0], ends[1], 0.5F) * size;
    }
    if (!(fold.length > 0)) return {};
    fold.centre = moment / fold.length;
    fold.span /= fold.length;
    // A ring has some length in nearly every direction from its centre.
    constexpr int sectors = 8;
    const Vec3 axis = length(rising) > 0 ? normalized(rising) : axes.along;
    const Vec3 first = perpendicular(axis), side = cross(axis, first);
    std::array<bool, sectors> seen{};
    for (const auto& [from, to] : pieces) {
        for (const float t : {0.17F, 0.5F, 0.83F}) {
            const Vec3 spoke = lerp(from, to, t) - fold.centre;
            const float x = dot(spoke, first), y = dot(spoke, side);
            fold.radius += length(spoke) * distance(from, to) / (3 * fold.length);
            seen[(x < 0 ? 1 : 0) + (y < 0 ? 2 : 0) + (std::abs(x) < std::abs(y) ? 4 : 0)] = true;
        }
    }
    // A joint with only weak weights, such as a cheek's, barely reaches 0.5 and has no fold.
    constexpr float max_blend = 12;  // In radii.
    if (blended > fold.length * (max_blend * fold.radius + std::min(fold.span, 10 * fold.radius))) return {};
    fold.blend = blended / fold.length;
    fold.ring = std::ranges::count(seen, true) >= sectors - 2 && fold.length > 1.4F * pi * fold.radius;
    return fold;
}

}  // namespace

Csr<std::uint32_t> region_triangles(const SkinnedSurface& skinned, const std::vector<bool>& excluded) {
    const Rig& rig = skinned.rig;
    const Weights& weights = skinned.rig.weights;
    std::vector<std::pair<int, std::uint32_t>> entries;
    std::vector<std::uint32_t> stamps(rig.size(), 0);
    std::vector<int> held;
    for (std::uint32_t index = 0; index < skinned.triangles.size(); ++index) {
        const Triangle& t = skinned.triangles[index];
        if (!excluded.empty() && (excluded[t.a] || excluded[t.b] || excluded[t.c])) continue;
        held.clear();
        for (const std::size_t point : {t.a, t.b, t.c}) {
            for (std::size_t slot = point * weights.influences, end = slot + weights.influences;
                 slot < end && weights.values[slot] > 0; ++slot) {
                if (std::ranges::find(held, weights.joints[slot]) == held.end()) held.push_back(weights.joints[slot]);
            }
        }
        const auto enter = [&](int joint) {
            if (joint >= 0 && stamps[joint] != index + 1) entries.emplace_back(joint, index);
            if (joint >= 0) stamps[joint] = index + 1;
        };
        const auto [first, last] = std::ranges::minmax(held, {}, [&](int joint) { return skinned.enter[joint]; });
        for (const int joint : held) {
            // Every joint on the way up to the one that carries them all.
            for (int at = joint; at >= 0 && !(skinned.carries(at, first) && skinned.carries(at, last));
                 at = rig.axes[at].carrier) {
                enter(at);
            }
            if (!rig.axes[joint].driven) continue;
            enter(skinned.source_joint(joint));
            enter(rig.axes[skinned.source_joint(joint)].next);
        }
    }
    return {rig.size(), [&](const auto& add) {
                for (const auto& [joint, index] : entries) add(joint, index);
            }};
}

JointRegion make_region(const SkinnedSurface& skinned, int joint, std::span<const std::uint32_t> triangles) {
    JointRegion region{.joint = joint};
    std::vector<std::uint32_t> local_indices(skinned.points.size(), 0);
    const auto local_index = [&](std::uint32_t point) {
        if (local_indices[point] == 0) {
            region.members.push_back(point);
            local_indices[point] = region.members.size();
        }
        return local_indices[point] - 1;
    };
    region.triangles.reserve(triangles.size());
    for (const std::uint32_t index : triangles) {
        const Triangle& t = skinned.triangles[index];
        region.triangles.push_back({local_index(t.a), local_index(t.b), local_index(t.c)});
    }
    for (const std::uint32_t point : region.members) {
        region.points.push_back(skinned.points[point]);
        region.subtree_weights.push_back(skinned.subtree_weight(joint, point));
    }
    region.weights = gather_rows(skinned.rig.weights, region.members);
    region.fold = fold_of(skinned, region);
    return region;
}

float weight_noise(const SkinnedSurface& skinned, const JointRegion& region) {
    constexpr float epsilon = 0.02F, reach = 3.5F;  // The latter in radii of the fold.
    constexpr int min_peaks = 3;
    std::vector<float> subtree_weights(skinned.points.size(), -1);
    for (std::size_t k = 0; k < region.members.size(); ++k)
        subtree_weights[region.members[k]] = region.subtree_weights[k];
    float sum = 0;
    int blended = 0, peaks = 0;
    for (std::size_t k = 0; k < region.members.size(); ++k) {
        const float own = region.subtree_weights[k];
        const std::span<const std::uint32_t> around = skinned.neighbours[region.members[k]];
        if (own < epsilon || own > 1 - epsilon || around.size() < 3) continue;
        if (region.fold.radius > 0 && distance(region.points[k], region.fold.centre) > reach * region.fold.radius)
            continue;
        float low = 1, high = 0;
        for (const std::uint32_t other : around) {
            const float neighbour_weight = subtree_weights[other] >= 0 ? subtree_weights[other] : own;
            low = std::min(low, neighbour_weight);
            high = std::max(high, neighbour_weight);
        }
        const float beyond = std::max(low - own, own - high);
        ++blended;
        if (beyond < epsilon) continue;
        sum += beyond;
        ++peaks;
    }
    return peaks < min_peaks ? 0 : sum / static_cast<float>(blended);
}

}  // namespace sinew
