#include "quality/pose_test/joint_regions.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "core/box.hpp"
#include "core/rotation.hpp"

namespace sinew {
namespace {

/// A region's points, and for every point of the surface its subtree weight, or -1 if it is not one of them.
struct RegionWeights {
    std::vector<std::uint32_t> members;
    std::vector<float> of_point;
};

RegionWeights region_weights(const SkinnedSurface& skinned, int joint, std::span<const std::uint32_t> triangles) {
    RegionWeights region{.of_point = std::vector<float>(skinned.points.size(), -1)};
    // Whether a corner is new cannot be predicted, so it is always written, and kept only if it is.
    region.members.resize(std::min(3 * triangles.size(), skinned.points.size()) + 1);
    std::size_t count = 0;
    for (const std::uint32_t index : triangles) {
        const Triangle& t = skinned.triangles[index];
        for (const std::uint32_t point : {t.a, t.b, t.c}) {
            region.members[count] = point;
            count += std::exchange(region.of_point[point], 0.0F) < 0 ? 1 : 0;
        }
    }
    region.members.resize(count);
    std::vector<float> follows(skinned.rig.size());
    for (int held = 0; held < std::ssize(follows); ++held) follows[held] = skinned.follows(joint, held);
    const Weights& weights = skinned.rig.weights;
    for (const std::size_t point : region.members) {
        float sum = 0;
        for (std::size_t slot = point * weights.influences, end = slot + weights.influences; slot < end; ++slot)
            sum += weights.values[slot] * follows[weights.joints[slot]];
        region.of_point[point] = sum;
    }
    return region;
}

Fold fold_of(const SkinnedSurface& skinned, int joint, std::span<const std::uint32_t> triangles,
             std::span<const float> subtree_weights) {
    constexpr float half = 0.499F;  // Artists often give a ring exactly a half.
    const JointAxes& axes = skinned.rig.axes[joint];
    const std::span<const Vec3> points = skinned.points;
    std::vector<std::pair<Vec3, Vec3>> pieces;
    Fold fold;
    Vec3 moment, rising;
    float blended = 0;  // The area, weighted by 4 w (1 - w).
    for (const std::uint32_t index : triangles) {
        const Triangle& t = skinned.triangles[index];
        const float a = subtree_weights[t.a], b = subtree_weights[t.b], c = subtree_weights[t.c];
        const float mean = (a + b + c) * (1.0F / 3);
        blended += 4 * mean * (1 - mean) * skinned.triangle_areas[index];
        if (std::min({a, b, c}) >= half || std::max({a, b, c}) < half) continue;
        const std::array corners{t.a, t.b, t.c};
        std::array<Vec3, 2> ends;
        int found = 0;
        float reach = 0, gap = Box::far;
        for (int k = 0; k < 3; ++k) {
            const std::uint32_t from = corners[k], to = corners[(k + 1) % 3];
            const float before = subtree_weights[from] - half, after = subtree_weights[to] - half;
            if ((before < 0) == (after < 0)) continue;
            ends[found++] = lerp(points[from], points[to], before / (before - after));
            rising += normalized(points[to] - points[from]) * (before < 0 ? 1.0F : -1.0F);
            reach = std::max(reach, std::abs(dot(points[to] - points[from], axes.along)));
            for (const std::uint32_t end : {from, to})
                gap = std::min(gap, std::abs(dot(points[end] - skinned.rig.position(joint), axes.along)));
        }
        if (found < 2) continue;
        const float size = distance(ends[0], ends[1]);
        pieces.emplace_back(ends[0], ends[1]);
        fold.length += size;
        fold.span += size * reach;
        fold.gap += size * gap;
        moment += lerp(ends[0], ends[1], 0.5F) * size;
    }
    if (!(fold.length > 0)) return {};
    fold.centre = moment / fold.length;
    fold.span /= fold.length;
    fold.gap /= fold.length;
    // A ring has some length in nearly every direction from its centre.
    constexpr int sectors = 8;
    const Vec3 axis = fold.axis = length(rising) > 0 ? normalized(rising) : axes.along;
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

float noise_of(const SkinnedSurface& skinned, const RegionWeights& region, const Fold& fold) {
    constexpr float epsilon = 0.02F, reach = 3.5F;  // The latter in radii of the fold.
    constexpr int min_peaks = 3;
    const float within = fold.radius > 0 ? reach * fold.radius : Box::far;
    float sum = 0;
    int blended = 0, peaks = 0;
    for (const std::uint32_t point : region.members) {
        const float own = region.of_point[point];
        if (own < epsilon || own > 1 - epsilon) continue;
        const std::span<const std::uint32_t> around = skinned.neighbours[point];
        if (around.size() < 3 || distance(skinned.points[point], fold.centre) > within) continue;
        float low = 1, high = 0;
        for (const std::uint32_t other : around) {
            const float neighbour_weight = region.of_point[other] >= 0 ? region.of_point[other] : own;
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

/// Of 64 joints, a bit for each that carries some of what is held, and for each that carries all of it rigidly.
struct CarrierBits {
    std::uint64_t some = 0, all = ~std::uint64_t{0};
};

/// For each point, of the joints from `first` on.
std::vector<CarrierBits> carrier_bits(const SkinnedSurface& skinned, int first) {
    const Rig& rig = skinned.rig;
    const auto bit = [&](int joint) {
        return joint >= first && joint < first + 64 ? std::uint64_t{1} << (joint - first) : 0;
    };
    std::vector<std::uint64_t> carriers(rig.size());
    std::vector<CarrierBits> of_joint(rig.size()), of_point(skinned.points.size());
    for (const int joint : rig.order) {
        const JointAxes& axes = rig.axes[joint];
        carriers[joint] = bit(joint) | (axes.carrier < 0 ? 0 : carriers[axes.carrier]);
        const std::uint64_t drivers =
            axes.driven && axes.carrier >= 0 ? bit(axes.carrier) | bit(rig.axes[axes.carrier].next) : 0;
        of_joint[joint] = {carriers[joint] | drivers, carriers[joint] & ~drivers};
    }
    const std::size_t width = rig.weights.influences;
    for (std::size_t point = 0; point < of_point.size(); ++point) {
        for (std::size_t slot = point * width; slot < (point + 1) * width && rig.weights.values[slot] > 0; ++slot) {
            of_point[point].some |= of_joint[rig.weights.joints[slot]].some;
            of_point[point].all &= of_joint[rig.weights.joints[slot]].all;
        }
    }
    return of_point;
}

}  // namespace

Csr<std::uint32_t> region_triangles(const SkinnedSurface& skinned, const std::vector<bool>& excluded) {
    struct Entry {
        std::uint64_t joints;
        std::uint32_t first, triangle;
    };
    std::vector<Entry> entries;
    entries.reserve(skinned.triangles.size());
    for (std::uint32_t first = 0; first < skinned.rig.size(); first += 64) {
        const std::vector<CarrierBits> bits = carrier_bits(skinned, static_cast<int>(first));
        for (std::uint32_t index = 0; index < skinned.triangles.size(); ++index) {
            const auto [a, b, c] = skinned.triangles[index];
            const std::uint64_t joints =
                (bits[a].some | bits[b].some | bits[c].some) & ~(bits[a].all & bits[b].all & bits[c].all);
            if (joints != 0 && (excluded.empty() || !(excluded[a] || excluded[b] || excluded[c])))
                entries.push_back({joints, first, index});
        }
    }
    return {skinned.rig.size(), [&](const auto& add) {
                for (const Entry& entry : entries) {
                    for (std::uint64_t left = entry.joints; left != 0; left &= left - 1)
                        add(entry.first + std::countr_zero(left), entry.triangle);
                }
            }};
}

JointRegion make_region(const SkinnedSurface& skinned, int joint, std::span<const std::uint32_t> triangles) {
    RegionWeights weights = region_weights(skinned, joint, triangles);
    JointRegion region{.joint = joint, .fold = fold_of(skinned, joint, triangles, weights.of_point)};
    region.members = std::move(weights.members);
    std::vector<std::uint32_t> local(skinned.points.size());
    for (const std::uint32_t point : region.members) {
        local[point] = region.points.size();
        region.points.push_back(skinned.points[point]);
        region.subtree_weights.push_back(weights.of_point[point]);
    }
    region.triangles.reserve(triangles.size());
    for (const std::uint32_t index : triangles) {
        const Triangle& t = skinned.triangles[index];
        region.triangles.push_back({local[t.a], local[t.b], local[t.c]});
    }
    region.weights = gather_rows(skinned.rig.weights, region.members);
    return region;
}

float weight_noise(const SkinnedSurface& skinned, const JointRegion& region) {
    RegionWeights weights{region.members, std::vector<float>(skinned.points.size(), -1)};
    for (std::size_t k = 0; k < region.members.size(); ++k)
        weights.of_point[region.members[k]] = region.subtree_weights[k];
    return noise_of(skinned, weights, region.fold);
}

std::pair<Fold, float> fold_and_noise(const SkinnedSurface& skinned, int joint,
                                      std::span<const std::uint32_t> triangles) {
    if (triangles.empty()) return {};
    const RegionWeights weights = region_weights(skinned, joint, triangles);
    const Fold fold = fold_of(skinned, joint, triangles, weights.of_point);
    return {fold, noise_of(skinned, weights, fold)};
}

}  // namespace sinew
