#include <algorithm>
#include <array>

#include "kernels/bvh/build.hpp"
#include "kernels/cpu_kernels.hpp"
#include "kernels/parallel.hpp"
#include "kernels/skin/intersections.hpp"
#include "kernels/working_array.hpp"

namespace sinew::cpu {
namespace {

constexpr std::size_t vertices_per_task = 8192;

/// Each task spreads every pose over the lanes again, so there are few.
constexpr std::size_t least_task_triangles = 4096, max_tasks = 64;

WeightsView view_of(const Weights& weights) {
    return {weights.influences, weights.joints.data(), weights.values.data()};
}

std::vector<Patch> cut_into_patches(std::span<const Vec3> points, std::span<const Triangle> triangles) {
    std::vector<Patch> patches;
    // Where the patch last put a point with these low bits. Two that clash only cost skinning one of them again.
    std::array<std::uint16_t, 2048> places{};
    for (const Triangle& triangle : triangles) {
        const RestTriangle rest(points[triangle.a], points[triangle.b], points[triangle.c]);
        if (rest.area == 0) continue;
        if (patches.empty() || patches.back().triangles.size() == Patch::max_triangles) {
            patches.emplace_back().points.reserve(Patch::max_triangles);
            patches.back().triangles.reserve(Patch::max_triangles);
            patches.back().rests.reserve(Patch::max_triangles);
        }
        Patch& patch = patches.back();
        const auto offset_of = [&](std::uint32_t point) -> std::uint32_t {
            std::uint16_t& place = places[point % places.size()];
            if (place < patch.points.size() && patch.points[place] == point) return place;
            patch.points.push_back(point);
            return place = static_cast<std::uint16_t>(patch.points.size() - 1);
        };
        patch.triangles.push_back({offset_of(triangle.a), offset_of(triangle.b), offset_of(triangle.c)});
        patch.rests.push_back(rest);
    }
    return patches;
}

std::vector<Distortion> measure_whole_poses(const SimdLoops& loops, const SkinnedView& skin,
                                            std::span<const Triangle> triangles, const PoseTrials& trials) {
    std::vector<Distortion> results(trials.poses.size() / trials.joints);
    if (results.empty()) return results;
    const std::size_t grain = std::max(least_task_triangles, triangles.size() / max_tasks + 1);
    std::vector<std::vector<DistortionSum>> of_task((triangles.size() + grain - 1) / grain);
    parallel_ranges(triangles.size(), grain, [&](std::size_t begin, std::size_t end) {
        std::vector<DistortionSum>& distortion_sums = of_task[begin / grain];
        distortion_sums.resize(results.size());
        loops.measure(cut_into_patches({skin.points, skin.point_count}, triangles.subspan(begin, end - begin)),
                      skin.points, skin.weights, trials.poses, trials.joints, distortion_sums.data());
    });
    for (std::size_t k = 0; k < results.size(); ++k) {
        DistortionSum total = DistortionSum::none();
        for (const std::vector<DistortionSum>& distortion_sums : of_task) total.add(distortion_sums[k]);
        results[k] = total.result();
    }
    return results;
}

std::vector<RegionChange> measure_regions(const SimdLoops& loops, const SkinnedView& skin,
                                          const RegionTrials& regions) {
    const std::span<const RegionTrial> trials = regions.trials;
    std::vector<std::size_t> starts;  // Of each run of trials that share their triangles.
    for (std::size_t k = 0; k < trials.size(); ++k) {
        if (k == 0 || trials[k].first_triangle != trials[k - 1].first_triangle ||
            trials[k].end_triangle != trials[k - 1].end_triangle)
            starts.push_back(k);
    }
    starts.push_back(trials.size());
    const RegionView view{skin, regions.triangles.data(), regions.moves.data(), regions.ranks.data()};
    std::vector<RegionChange> results(trials.size());
    parallel_each(starts.size() - 1, 1, [&](std::size_t run) {
        const std::size_t first = starts[run];
        std::vector<RegionSums> sums(starts[run + 1] - first);
        loops.try_region(view, trials.subspan(first, sums.size()),
                         regions.morph_weights.data() + first * skin.morph_count, sums.data());
        for (std::size_t k = 0; k < sums.size(); ++k) results[first + k] = sums[k].result();
    });
    return results;
}

/// Joint by joint, so that neighbours move together, and along a space-filling curve within each.
Csr<std::uint32_t> search_order(const SkinnedView& skin, std::size_t triangles, std::span<const std::uint32_t> places) {
    const std::vector<std::uint64_t> keys = morton_keys({skin.points, skin.point_count}, {skin.triangles, triangles});
    return {places.size(), [&](const auto& add) {
                for (const std::uint64_t key : keys) {
                    const auto index = static_cast<std::uint32_t>(key);
                    const std::size_t corner = skin.triangles[index].a;
                    add(places[skin.weights.joints[corner * skin.weights.influences]], index);
                }
            }};
}

std::vector<std::uint32_t> find_intersections(const SkinnedView& skin, std::size_t triangles,
                                              const PoseTrials& trials) {
    const IntersectionSearch& search = trials.search;
    const std::size_t poses = search.poses.size() / trials.joints, words = intersection_words(triangles);
    std::vector<std::uint32_t> bits(poses * words);
    if (bits.empty()) return bits;
    const Csr<std::uint32_t> order = search_order(skin, triangles, search.order);
    const BoxLevels levels(triangles);
    // A task reuses its arrays for several poses.
    parallel_ranges(poses, poses / (4 * thread_count()) + 1, [&](std::size_t begin, std::size_t end) {
        const WorkingArray<BodyPoint> points(skin.point_count);
        const WorkingArray<BodyBox> boxes(levels.boxes());
        const PosedTree tree{skin.triangles, order.items().data(), points.data(), boxes.data()};
        for (std::size_t pose = begin; pose < end; ++pose) {
            for (std::size_t vertex = 0; vertex < skin.point_count; ++vertex) {
                points.data()[vertex] =
                    body_point(skin, &search.poses[pose * trials.joints], &search.bodies[pose * trials.joints],
                               search.morph_weights.data() + pose * skin.morph_count, vertex);
            }
            for (std::uint32_t index = 0; index < levels.size(0); ++index) fit_triangle_box(tree, index);
            for (int level = 1; level <= levels.top; ++level) {
                for (std::uint32_t index = 0; index < levels.size(level); ++index)
                    fit_parent_box(tree, levels, level, index);
            }
            const auto mark = [&](std::uint32_t triangle) {
                bits[pose * words + triangle / 32] |= 1U << triangle % 32;
            };
            for (std::uint32_t leaf = 0; leaf < levels.size(1); ++leaf) search_from_leaf(tree, levels, leaf, mark);
        }
    });
    return bits;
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

TrialResults try_poses(const SimdLoops& loops, std::span<const Vec3> points, std::span<const Triangle> triangles,
                       const Weights& weights, const PoseTrials& trials) {
    const SkinnedView skin{points.data(),    triangles.data(),
                           view_of(weights), trials.morphs.data(),
                           points.size(),    points.empty() ? 0 : trials.morphs.size() / points.size()};
    TrialResults results;
    parallel_both([&] { results.poses = measure_whole_poses(loops, skin, triangles, trials); },
                  [&] { results.regions = measure_regions(loops, skin, trials.regions); });
    results.folds = measure_folds(skin, trials);
    results.intersecting = find_intersections(skin, triangles.size(), trials);
    return results;
}

}  // namespace sinew::cpu
