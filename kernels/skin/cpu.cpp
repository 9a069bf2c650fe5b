#include <algorithm>
#include <array>

#include "kernels/cpu_kernels.hpp"
#include "kernels/parallel.hpp"
#include "kernels/skin/deform.hpp"

namespace sinew::cpu {
namespace {

constexpr std::size_t vertices_per_task = 8192;

/// Each task keeps a sum for every joint in every pose, so there are few.
constexpr std::size_t least_task_triangles = 4096, max_tasks = 64;

WeightsView view_of(const Weights& weights) {
    return {weights.influences, weights.joints.data(), weights.values.data()};
}

std::vector<Patch> cut_into_patches(std::span<const Vec3> points, std::span<const Triangle> triangles,
                                    const WeightsView& weights) {
    std::vector<Patch> patches;
    // Where the patch last put a point with these low bits. Two that clash only cost skinning one of them again.
    std::array<std::uint16_t, 2048> places{};
    for (const Triangle& triangle : triangles) {
        const RestTriangle rest(points[triangle.a], points[triangle.b], points[triangle.c]);
        if (rest.area == 0) continue;
        if (patches.empty() || patches.back().triangles.size() == Patch::max_triangles) patches.emplace_back();
        Patch& patch = patches.back();
        const auto offset_of = [&](std::uint32_t point) -> std::uint32_t {
            std::uint16_t& place = places[point % places.size()];
            if (place < patch.points.size() && patch.points[place] == point) return place;
            patch.points.push_back(point);
            return place = static_cast<std::uint16_t>(patch.points.size() - 1);
        };
        patch.triangles.push_back({offset_of(triangle.a), offset_of(triangle.b), offset_of(triangle.c)});
        patch.rests.push_back(rest);
        patch.owners.push_back(triangle_owner(weights, triangle));
    }
    return patches;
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

std::vector<Distortion> distortion(const SimdLoops& loops, std::span<const Vec3> points,
                                   std::span<const Triangle> triangles, const Weights& weights,
                                   std::span<const Affine> poses, std::uint32_t joints) {
    const WeightsView view = view_of(weights);
    const std::size_t grain = std::max(least_task_triangles, triangles.size() / max_tasks + 1);
    std::vector<std::vector<DistortionSum>> of_task((triangles.size() + grain - 1) / grain);
    parallel_ranges(triangles.size(), grain, [&](std::size_t begin, std::size_t end) {
        std::vector<DistortionSum>& distortion_sums = of_task[begin / grain];
        distortion_sums.resize(poses.size());
        loops.measure(cut_into_patches(points, triangles.subspan(begin, end - begin), view), points.data(), view, poses,
                      joints, distortion_sums.data());
    });
    std::vector<Distortion> results(poses.size());
    for (std::size_t k = 0; k < results.size(); ++k) {
        DistortionSum total = DistortionSum::none();
        for (const std::vector<DistortionSum>& distortion_sums : of_task) total.add(distortion_sums[k]);
        results[k] = total.result();
    }
    return results;
}

}  // namespace sinew::cpu
