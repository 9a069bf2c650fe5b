#include "skinning/clusters.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <unordered_map>

namespace sinew {
namespace {

constexpr std::uint32_t unclaimed = 0xFFFFFFFF;

/// Clustering pays only when it at least halves the points.
constexpr std::size_t min_reduction = 2;

/// Weights change over about the distance from skin to bone, so a cluster's radius follows that distance between
/// these bounds, in body lengths: a finger's radius and a thigh's.
constexpr float min_limb_radius = 0.008F, max_limb_radius = 0.05F;

/// The area of a greedily grown cluster, over its squared radius, as measured on smooth meshes.
constexpr float packing = 1.3F;

constexpr std::size_t density_samples = 512;

float limb_radius(std::span<const Bone> bones, Vec3 point) {
    float min_squared = max_limb_radius * max_limb_radius;
    for (const Bone& bone : bones) min_squared = std::min(min_squared, squared_length(bone.nearest(point) - point));
    return std::max(std::sqrt(min_squared), min_limb_radius);
}

/// The ratio of a cluster's radius to its limb's that gives about `wanted` clusters.
float radius_ratio(const Surface& surface, std::span<const Bone> bones, std::size_t wanted) {
    const float triangles_per_point =
        static_cast<float>(surface.triangles.size()) / static_cast<float>(surface.points.size());
    std::vector<float> coverages;  // The fraction of a ratio-1 cluster that one vertex covers.
    for (std::size_t sample = 0; sample < density_samples; ++sample) {
        const Triangle& triangle = surface.triangles[sample * 2654435761U % surface.triangles.size()];
        const Vec3 a = surface.points[triangle.a];
        const float area = length(cross(surface.points[triangle.b] - a, surface.points[triangle.c] - a)) / 2;
        const float radius = limb_radius(bones, a);
        coverages.push_back(area * triangles_per_point / (packing * radius * radius));
    }
    const float goal = static_cast<float>(wanted * density_samples) / static_cast<float>(surface.points.size());
    float low = 0.05F, high = 4;
    for (int round = 0; round < 12; ++round) {
        const float ratio = std::sqrt(low * high);
        float count = 0;
        for (const float coverage : coverages) count += std::min(1.0F, coverage / (ratio * ratio));
        (count > goal ? low : high) = ratio;
    }
    return high;
}

std::uint64_t cell_key(Vec3 point, float side) {
    const auto along = [side](float value) {
        return static_cast<std::uint64_t>(std::clamp(value / side, -1e6F, 1e6F) + 1048576.0F);
    };
    return along(point.x) | along(point.y) << 21 | along(point.z) << 42;
}

}  // namespace

Clusters cluster_points(const Surface& surface, std::span<const Bone> bones, std::size_t wanted) {
    const std::size_t count = surface.points.size();
    Clusters clusters{{}, std::vector<std::uint32_t>(count, unclaimed)};
    if (count <= min_reduction * wanted) {
        std::iota(clusters.cluster_of.begin(), clusters.cluster_of.end(), 0U);
        clusters.seeds = clusters.cluster_of;
        return clusters;
    }

    const float ratio = radius_ratio(surface, bones, wanted);
    const float tiny_size = ratio * std::sqrt(min_limb_radius * max_limb_radius);
    std::unordered_map<std::uint64_t, std::uint32_t> cluster_at;
    // Each triangle is a cycle, so following its edges one way reaches all that both ways would.
    const Csr<std::uint32_t> out_edges(count, [&](const auto& add) {
        for (const auto [a, b, c] : surface.triangles) {
            add(a, b);
            add(b, c);
            add(c, a);
        }
    });
    struct Claim {
        Vec3 point;
        float squared_gap;  ///< To its seed.
    };
    std::vector<Claim> claims;
    claims.reserve(count);
    for (const Vec3 point : surface.points) claims.push_back({point, std::numeric_limits<float>::max()});
    std::vector<std::uint32_t> front(count + 1);
    for (std::uint32_t seed = 0; seed < count; ++seed) {
        if (clusters.cluster_of[seed] != unclaimed) continue;
        const Vec3 centre = surface.points[seed];
        const auto cluster = static_cast<std::uint32_t>(clusters.seeds.size());
        if (const Box& box = surface.shells[surface.shell_of[seed]].box; box.longest_side() < tiny_size) {
            clusters.cluster_of[seed] =
                cluster_at.try_emplace(cell_key(box.centre(), tiny_size), cluster).first->second;
            if (clusters.cluster_of[seed] == cluster) clusters.seeds.push_back(seed);
            continue;
        }

        // Flood-fill the points within the radius that are nearer to this seed than to their current one.
        const float radius = ratio * limb_radius(bones, centre);
        clusters.seeds.push_back(seed);
        claims[seed].squared_gap = 0;
        front[0] = seed;
        for (std::size_t done = 0, end = 1; done < end; ++done) {
            // The fill is bound by memory latency, so prefetch each of its three dependent loads.
            if (done + 12 < end) out_edges.prefetch_offset(front[done + 12]);
            if (done + 8 < end) out_edges.prefetch_items(front[done + 8]);
            if (done + 4 < end) {
                for (const std::uint32_t point : out_edges[front[done + 4]]) __builtin_prefetch(&claims[point]);
            }
            clusters.cluster_of[front[done]] = cluster;
            for (const std::uint32_t point : out_edges[front[done]]) {
                // Branchless, because the outcome is unpredictable.
                Claim& claim = claims[point];
                const float squared_gap = squared_length(claim.point - centre);
                const bool taken = squared_gap < std::min(claim.squared_gap, radius * radius);
                const float gaps[] = {claim.squared_gap, squared_gap};
                claim.squared_gap = gaps[taken ? 1 : 0];
                front[end] = point;
                end += taken ? 1 : 0;
            }
        }
    }
    return clusters;
}

}  // namespace sinew
