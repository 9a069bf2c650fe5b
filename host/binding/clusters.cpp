#include "clusters.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <unordered_map>

namespace sinew {
namespace {

constexpr std::uint32_t unclaimed = 0xFFFFFFFF;

/// Clustering pays only when it at least halves the points.
constexpr std::size_t least_reduction = 2;

/// Weights change over about the distance from skin to bone, so a cluster's radius follows that distance between
/// these bounds, in body lengths: a finger's radius and a thigh's.
constexpr float thinnest_limb = 0.008F, thickest_limb = 0.05F;

/// The area of a greedily grown cluster, over its squared radius, as measured on smooth meshes.
constexpr float packing = 1.3F;

constexpr std::size_t density_samples = 512;

float limb_radius(std::span<const Bone> bones, Vec3 point) {
    float least = thickest_limb * thickest_limb;
    for (const Bone& bone : bones) least = std::min(least, squared_length(bone.nearest(point) - point));
    return std::max(std::sqrt(least), thinnest_limb);
}

/// The ratio of a cluster's radius to its limb's that gives about `wanted` clusters.
float radius_ratio(const Surface& surface, const Fans& fans, std::span<const Bone> bones, std::size_t wanted) {
    std::vector<float> shares;  // Of a cluster of ratio 1, that each sampled point covers.
    for (std::size_t sample = 0; sample < density_samples; ++sample) {
        const std::size_t point = sample * 2654435761U % surface.points.size();
        float area = 0;
        for (const std::uint32_t index : fans[point]) {
            const Triangle& triangle = surface.triangles[index];
            const Vec3 a = surface.points[triangle.a];
            area += length(cross(surface.points[triangle.b] - a, surface.points[triangle.c] - a)) / 6;
        }
        const float radius = limb_radius(bones, surface.points[point]);
        shares.push_back(area / (packing * radius * radius));
    }
    const float goal = static_cast<float>(wanted * density_samples) / static_cast<float>(surface.points.size());
    float low = 0.05F, high = 4;
    for (int round = 0; round < 12; ++round) {
        const float ratio = std::sqrt(low * high);
        float count = 0;
        for (const float share : shares) count += std::min(1.0F, share / (ratio * ratio));
        (count > goal ? low : high) = ratio;
    }
    return high;
}

std::uint64_t place_key(Vec3 point, float side) {
    const auto along = [side](float value) {
        return static_cast<std::uint64_t>(std::clamp(value / side, -1e6F, 1e6F) + 1048576.0F);
    };
    return along(point.x) | along(point.y) << 21 | along(point.z) << 42;
}

}  // namespace

Clusters cluster_points(const Surface& surface, const Fans& fans, std::span<const Bone> bones, std::size_t wanted) {
    const std::size_t count = surface.points.size();
    Clusters clusters{{}, std::vector<std::uint32_t>(count, unclaimed)};
    if (count <= least_reduction * wanted) {
        std::iota(clusters.cluster_of.begin(), clusters.cluster_of.end(), 0U);
        clusters.seeds = clusters.cluster_of;
        return clusters;
    }

    const float ratio = radius_ratio(surface, fans, bones, wanted);
    const float speck = ratio * std::sqrt(thinnest_limb * thickest_limb);
    std::unordered_map<std::uint64_t, std::uint32_t> cluster_at;
    std::vector<float> squared_gaps(count, std::numeric_limits<float>::max());
    std::vector<std::uint32_t> front;
    for (std::uint32_t seed = 0; seed < count; ++seed) {
        if (clusters.cluster_of[seed] != unclaimed) continue;
        const Vec3 centre = surface.points[seed];
        const auto cluster = static_cast<std::uint32_t>(clusters.seeds.size());
        if (const Box& box = surface.shells[surface.shell_of[seed]].box; box.longest_side() < speck) {
            clusters.cluster_of[seed] = cluster_at.try_emplace(place_key(box.centre(), speck), cluster).first->second;
            if (clusters.cluster_of[seed] == cluster) clusters.seeds.push_back(seed);
            continue;
        }

        // The flood takes the points within its radius that are nearer to this seed than to their own.
        const float radius = ratio * limb_radius(bones, centre);
        clusters.seeds.push_back(seed);
        clusters.cluster_of[seed] = cluster;
        squared_gaps[seed] = 0;
        front.assign(1, seed);
        for (std::size_t done = 0; done < front.size(); ++done) {
            for (const std::uint32_t index : fans[front[done]]) {
                const Triangle& triangle = surface.triangles[index];
                for (const std::uint32_t point : {triangle.a, triangle.b, triangle.c}) {
                    const float squared_gap = squared_length(surface.points[point] - centre);
                    if (squared_gap >= std::min(squared_gaps[point], radius * radius)) continue;
                    squared_gaps[point] = squared_gap;
                    clusters.cluster_of[point] = cluster;
                    front.push_back(point);
                }
            }
        }
    }
    return clusters;
}

}  // namespace sinew
