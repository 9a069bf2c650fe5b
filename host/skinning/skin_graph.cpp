#include "skinning/skin_graph.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "kernels/backend.hpp"
#include "kernels/coarsen/clusters.hpp"
#include "surface/staged_surface.hpp"

namespace sinew {
namespace {

/// The ratio of a cluster's radius to its limb's that gives about `wanted` clusters.
float radius_ratio(const Surface& surface, std::span<const SegmentEnds> bones, std::size_t wanted) {
    // The area of a greedily grown cluster, over its squared radius, as measured on smooth meshes.
    constexpr float packing = 1.3F;
    constexpr std::size_t density_samples = 512;
    const float triangles_per_point =
        static_cast<float>(surface.triangles.size()) / static_cast<float>(surface.points.size());
    std::vector<float> coverages;  // The fraction of a ratio-1 cluster that one vertex covers.
    for (std::size_t sample = 0; sample < density_samples; ++sample) {
        const Triangle& triangle = surface.triangles[sample * 2654435761U % surface.triangles.size()];
        float least = Box::far;
        for (const SegmentEnds& bone : bones) least = std::min(least, squared_gap_to(bone, surface.points[triangle.a]));
        const float area = length(area_normal(surface.points, triangle)) / 2, radius = bounded_limb_radius(least);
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

/// Clusters grow along edges, so shells much smaller than a cluster are grouped by position instead.
std::vector<std::uint32_t> tiny_shell_leaders(const Surface& surface, float ratio) {
    const float side = ratio * std::sqrt(min_limb_radius * max_limb_radius);
    const auto along = [side](float value) {
        return static_cast<std::uint64_t>(std::clamp(value / side, -1e6F, 1e6F) + 1048576.0F);
    };
    std::unordered_map<std::uint64_t, std::uint32_t> leader_at;
    std::vector<std::uint32_t> leaders;
    for (std::uint32_t shell = 0; shell < surface.shells.size(); ++shell) {
        const Box& box = surface.shells[shell].box;
        if (!(box.longest_side() < side)) continue;
        const Vec3 at = box.centre();
        leaders.resize(surface.shells.size(), no_index);
        leaders[shell] =
            leader_at.try_emplace(along(at.x) | along(at.y) << 21 | along(at.z) << 42, shell).first->second;
    }
    return leaders;
}

CoarseGraph coarse_graph(Backend& backend, const Surface& surface, const Volume& volume, std::span<const Bone> bones,
                         std::size_t wanted) {
    std::vector<SegmentEnds> segments;
    for (const Bone& bone : bones) {
        for (const auto& [head, tail] : bone.segments) segments.push_back({head, tail});
    }
    // Clustering pays only when it at least halves the points.
    const float ratio = surface.points.size() > 2 * wanted ? radius_ratio(surface, segments, wanted) : 0;
    return backend.coarsen(
        *staged_surface(backend, surface), *volume.solid,
        {shell_sizes(surface), ratio, segments, tiny_shell_leaders(surface, ratio), is_symmetric(surface)});
}

}  // namespace

SkinGraph make_skin_graph(Backend& backend, const Surface& surface, const Volume& volume, std::span<const Bone> bones,
                          std::size_t wanted) {
    CoarseGraph coarse = coarse_graph(backend, surface, volume, bones, wanted);
    SkinGraph graph;
    graph.points = std::move(coarse.points);
    graph.positions.reserve(graph.points.size());
    graph.shells.reserve(graph.points.size());
    graph.voxels.reserve(graph.points.size());
    for (const std::uint32_t point : graph.points) {
        graph.positions.push_back(surface.points[point]);
        graph.shells.push_back(surface.shell_of[point]);
        graph.voxels.push_back(volume.nearest_voxel(surface.points[point]));
    }
    graph.links = Csr<Link>(std::move(coarse.link_starts), std::move(coarse.links));
    graph.normals = std::move(coarse.normals);
    graph.areas = std::move(coarse.areas);
    graph.triangles = std::move(coarse.triangles);
    graph.blends = std::move(coarse.blends);
    graph.mirrors = std::move(coarse.mirrors);
    graph.upsampling = std::move(coarse.upsampling);
    graph.mesh = std::move(coarse.mesh);
    return graph;
}

}  // namespace sinew
