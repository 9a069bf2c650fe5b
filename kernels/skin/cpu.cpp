#include <algorithm>

#include "cpu_kernels.hpp"
#include "parallel.hpp"
#include "skin/deform.hpp"

namespace sinew::cpu {
namespace {

constexpr std::size_t vertices_per_task = 8192, owners_per_task = 8192;

WeightsView view_of(const Weights& weights) {
    return {weights.influences, weights.joints.data(), weights.values.data()};
}

}  // namespace

std::vector<Vec3> skin(std::span<const Vec3> points, const Weights& weights, std::span<const Affine> poses,
                       std::uint32_t joints) {
    const WeightsView view = view_of(weights);
    std::vector<Vec3> posed(poses.size() / joints * points.size());
    parallel_ranges(posed.size(), vertices_per_task, [&](std::size_t begin, std::size_t end) {
        const Affine* pose = &poses[begin / points.size() * joints];
        for (std::size_t index = begin, vertex = begin % points.size(); index < end; ++index) {
            posed[index] = map_point(blend_pose(view, vertex, pose), points[vertex]);
            if (++vertex < points.size()) continue;
            vertex = 0;
            pose += joints;
        }
    });
    return posed;
}

std::vector<Distortion> distortion(std::span<const Vec3> points, std::span<const Triangle> triangles,
                                   const Weights& weights, std::span<const Affine> poses, std::uint32_t joints) {
    const WeightsView view = view_of(weights);
    std::vector<std::uint16_t> owners(triangles.size());
    parallel_each(triangles.size(), owners_per_task,
                  [&](std::size_t t) { owners[t] = triangle_owner(view, triangles[t]); });

    std::vector<Distortion> results(poses.size());
    const std::size_t count = poses.size() / joints, threads = thread_count();
    parallel_ranges(count, (count + threads - 1) / threads, [&](std::size_t begin, std::size_t end) {
        std::vector<Corner> corners(points.size());
        for (std::size_t pose = begin; pose < end; ++pose) {
            for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
                corners[vertex] = pose_corner(view, points.data(), vertex, &poses[pose * joints]);
            }
            std::vector<Tally> tallies(joints, Tally::none());
            for (std::size_t t = 0; t < triangles.size(); ++t) {
                const Triangle& triangle = triangles[t];
                tallies[owners[t]].add(measure_triangle(corners[triangle.a], corners[triangle.b], corners[triangle.c]));
            }
            for (std::size_t joint = 0; joint < joints; ++joint)
                results[pose * joints + joint] = tallies[joint].result();
        }
    });
    return results;
}

}  // namespace sinew::cpu
