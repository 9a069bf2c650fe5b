#include <cstring>

#include "kernels/bvh/device_bvh.hpp"
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/skin/intersections.hpp"
#include "kernels/skin/region_change.hpp"

namespace sinew::gpu {
namespace {

constexpr unsigned trial_warps = 4, trial_threads = trial_warps * warp_threads;

/// One call's weights and morphs.
struct StagedSkin {
    DeviceArray<Vec3> morph_offsets;
    SkinnedView view;

    StagedSkin(Session& session, const DeviceMesh& mesh, const Weights& weights, std::span<const Vec3> morphs)
        : morph_offsets(session, morphs),
          view{mesh.points.data(),   mesh.triangles.data(), resident_weights(session, mesh, weights),
               morph_offsets.data(), mesh.points.size(),    morphs.empty() ? 0 : morphs.size() / mesh.points.size()} {}
};

__device__ void skin_points(std::size_t count, const SkinnedView& skin, const Affine* poses, std::uint32_t joints,
                            Vec3* posed) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        const Affine* const pose = poses + k / skin.point_count * joints;
        posed[k] = pose_corner(skin.weights, skin.points, k % skin.point_count, pose).posed;
    }
}

/// The sum of a warp's sums, in its first lane.
__device__ DistortionSum warp_total(DistortionSum distortion_sum) {
    for (unsigned gap = warp_threads / 2; gap > 0; gap /= 2) {
        distortion_sum.add({__shfl_down_sync(whole_warp, distortion_sum.area, gap),
                            __shfl_down_sync(whole_warp, distortion_sum.strain_by_area, gap),
                            __shfl_down_sync(whole_warp, distortion_sum.most_stretch, gap),
                            __shfl_down_sync(whole_warp, distortion_sum.most_squash, gap),
                            __shfl_down_sync(whole_warp, distortion_sum.flipped, gap)});
    }
    return distortion_sum;
}

/// A block takes one slice of the triangles in one pose, and adds their sums in a fixed order. Corners are skinned
/// where they are needed, since hundreds of posed copies of a large mesh would not fit in memory.
__device__ void measure_slices(std::size_t count, std::size_t slices, std::size_t triangles, const SkinnedView& skin,
                               const Affine* poses, std::uint32_t joints, DistortionSum* sums) {
    __shared__ DistortionSum of_warp[trial_warps];
    for (std::size_t task = blockIdx.x; task < count; task += gridDim.x) {
        const auto corner = [&](std::uint32_t vertex) {
            return pose_corner(skin.weights, skin.points, vertex, poses + task / slices * joints);
        };
        const std::size_t slice = task % slices, end = triangles * (slice + 1) / slices;
        DistortionSum distortion_sum = DistortionSum::none();
        for (std::size_t k = triangles * slice / slices + threadIdx.x; k < end; k += trial_threads) {
            const Triangle triangle = skin.triangles[k];
            const RestTriangle rest(skin.points[triangle.a], skin.points[triangle.b], skin.points[triangle.c]);
            if (rest.area > 0)
                distortion_sum.add(measure_triangle(rest, corner(triangle.a), corner(triangle.b), corner(triangle.c)));
        }
        distortion_sum = warp_total(distortion_sum);
        if (threadIdx.x % warp_threads == 0) of_warp[threadIdx.x / warp_threads] = distortion_sum;
        __syncthreads();
        if (threadIdx.x == 0) {
            for (unsigned warp = 1; warp < trial_warps; ++warp) distortion_sum.add(of_warp[warp]);
            sums[task] = distortion_sum;
        }
        __syncthreads();
    }
}

__device__ float moved_share(const RegionView& view, const JointMove& move, std::size_t vertex) {
    const WeightsView& weights = view.skin.weights;
    float share = 0;
    for (std::size_t slot = vertex * weights.influences, end = slot + weights.influences; slot < end; ++slot)
        share += moved_weight(move, view.ranks[weights.joints[slot]], weights.values[slot]);
    return share;
}

/// A block takes one trial.
__device__ void measure_regions(std::size_t count, const RegionView& view, const RegionTrial* trials,
                                const float* morph_weights, RegionChange* results) {
    __shared__ RegionSums sums;
    const SkinnedView& skin = view.skin;
    for (std::size_t task = blockIdx.x; task < count; task += gridDim.x) {
        if (threadIdx.x == 0) sums.totals = {};
        for (unsigned bin = threadIdx.x; bin < ratio_bins; bin += trial_threads)
            sums.stretched[bin] = sums.squashed[bin] = 0;
        __syncthreads();
        const RegionTrial trial = trials[task];
        const float* const amounts = morph_weights + task * skin.morph_count;
        RegionTotals own{};
        for (std::size_t k = trial.first_triangle + threadIdx.x; k < trial.end_triangle; k += trial_threads) {
            const Triangle t = skin.triangles[view.triangles[k]];
            const Vec3 a = skin.points[t.a], b = skin.points[t.b], c = skin.points[t.c];
            const TrialFacet rest{a, b, c, cross(b - a, c - a)};
            const TrialFacet morphed{morphed_point(skin, amounts, t.a), morphed_point(skin, amounts, t.b),
                                     morphed_point(skin, amounts, t.c), rest.normal};
            TrialFacet posed = morphed;
            for (std::uint32_t index = trial.first_move; index < trial.end_move; ++index) {
                const JointMove& move = view.moves[index];
                posed = add_move(
                    posed, morphed, move.transform,
                    {moved_share(view, move, t.a), moved_share(view, move, t.b), moved_share(view, move, t.c)});
            }
            const RestSize size = rest_size(rest);
            const FacetChange change = facet_change(rest, size, posed, trial.pivot);
            own.add(change, to_fixed(size.area));
            atomicAdd(&sums.stretched[change.stretch_bin], to_fixed(size.area));
            atomicAdd(&sums.squashed[change.squash_bin], to_fixed(size.area));
        }
        atomicAdd(&sums.totals.cones, own.cones);
        atomicAdd(&sums.totals.strain, own.strain);
        atomicAdd(&sums.totals.area, own.area);
        atomicAdd(&sums.totals.flipped_area, own.flipped_area);
        atomicAdd(&sums.totals.flipped, own.flipped);
        __syncthreads();
        if (threadIdx.x == 0) results[task] = sums.result();
        __syncthreads();
    }
}

/// The trees of as many poses as are searched at once.
struct PosedForest {
    PosedTree first;
    std::size_t points;
    BoxLevels levels;

    [[nodiscard]] __device__ PosedTree tree(std::size_t pose) const {
        return {first.triangles, first.order, first.points + pose * points, first.boxes + pose * levels.boxes()};
    }
};

__device__ void place_points(std::size_t count, const SkinnedView& skin, const Affine* poses,
                             const std::uint16_t* bodies, const float* morph_weights, std::uint32_t joints,
                             BodyPoint* points) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        const std::size_t pose = k / skin.point_count;
        points[k] = body_point(skin, poses + pose * joints, bodies + pose * joints,
                               morph_weights + pose * skin.morph_count, k % skin.point_count);
    }
}

__device__ void fit_level(std::size_t count, const PosedForest& forest, int level) {
    const std::uint32_t size = forest.levels.size(level);
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        if (level == 0) fit_triangle_box(forest.tree(k / size), k % size);
        if (level > 0) fit_parent_box(forest.tree(k / size), forest.levels, level, k % size);
    }
}

__device__ void search_leaves(std::size_t count, const PosedForest& forest, std::size_t words, std::uint32_t* bits) {
    const std::uint32_t leaves = forest.levels.size(1);
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        std::uint32_t* const own = bits + k / leaves * words;
        search_from_leaf(forest.tree(k / leaves), forest.levels, k % leaves,
                         [own](std::uint32_t triangle) { atomicOr(own + triangle / 32, 1U << triangle % 32); });
    }
}

void find_intersections(Session& session, const DeviceMesh& mesh, const SkinnedView& skin, const PoseTrials& trials,
                        std::size_t words, std::uint32_t* bits) {
    constexpr std::size_t most_boxes = std::size_t{1} << 23;  // At once: 235 MB.
    const IntersectionSearch& search = trials.search;
    const std::size_t count = search.poses.size() / trials.joints;
    session.fill(bits, 0, count * words * sizeof(std::uint32_t));
    const DeviceArray<Affine> poses(session, search.poses);
    const DeviceArray<std::uint16_t> bodies(session, search.bodies);
    const DeviceArray<std::uint32_t> places(session, search.order);
    const DeviceArray<std::uint32_t> order = search_order(session, mesh, skin.weights, places.data());
    const DeviceArray<float> morph_weights(session, search.morph_weights);
    const BoxLevels levels(order.size());
    const std::size_t batch = std::clamp<std::size_t>(most_boxes / (levels.boxes() + skin.point_count), 1, count);
    const DeviceArray<BodyPoint> points(session, batch * skin.point_count);
    const DeviceArray<BodyBox> boxes(session, batch * levels.boxes());
    const PosedForest forest{{skin.triangles, order.data(), points.data(), boxes.data()}, skin.point_count, levels};
    for (std::size_t first = 0; first < count; first += batch) {
        const std::size_t some = std::min(batch, count - first);
        launch_each<place_points>(session, some * skin.point_count, skin, poses.data() + first * trials.joints,
                                  bodies.data() + first * trials.joints,
                                  morph_weights.data() + first * skin.morph_count, trials.joints, points.data());
        for (int level = 0; level <= levels.top; ++level)
            launch_each<fit_level>(session, some * levels.size(level), forest, level);
        launch_each<search_leaves>(session, some * levels.size(1), forest, words, bits + first * words);
    }
}

template <typename Value>
std::vector<Value> values_at(const std::vector<std::byte>& bytes, std::size_t offset, std::size_t count) {
    std::vector<Value> values(count);
    if (count > 0) std::memcpy(values.data(), &bytes[offset], count * sizeof(Value));
    return values;
}

}  // namespace

WeightsView resident_weights(Session& session, const DeviceMesh& mesh, const Weights& weights) {
    std::unique_ptr<SentWeights>& last = mesh.last_weights;
    if (!last || last->sent.joints != weights.joints || last->sent.values != weights.values) {
        last.reset();
        last = std::make_unique<SentWeights>(session, weights);
    }
    return {weights.influences, last->joints.data(), last->values.data()};
}

std::vector<Vec3> skin(Session& session, const DeviceMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                       std::uint32_t joints) {
    const StagedSkin staged(session, mesh, weights, {});
    const DeviceArray<Affine> transforms(session, poses);
    const DeviceArray<Vec3> posed(session, poses.size() / joints * mesh.points.size());
    launch_each<skin_points>(session, posed.size(), staged.view, transforms.data(), joints, posed.data());
    return posed.download();
}

TrialResults try_poses(Session& session, const DeviceMesh& mesh, const Weights& weights, const PoseTrials& trials) {
    constexpr std::size_t slice_triangles = 1024, most_slices = 128;
    const RegionTrials& regions = trials.regions;
    const std::size_t triangles = mesh.triangles.size(), words = intersection_words(triangles);
    const std::size_t slices = std::min(triangles / slice_triangles + 1, most_slices);
    const std::size_t poses = trials.poses.size() / trials.joints, count = regions.trials.size();
    const std::size_t all_words = trials.search.poses.size() / trials.joints * words;
    // The three kinds of result share an array, and so a copy.
    const std::size_t regions_at = poses * slices * sizeof(DistortionSum);
    const std::size_t bits_at = regions_at + count * sizeof(RegionChange);
    const DeviceArray<std::byte> output(session, bits_at + all_words * sizeof(std::uint32_t));

    const StagedSkin staged(session, mesh, weights, trials.morphs);
    const DeviceArray<Affine> transforms(session, trials.poses);
    launch_blocks<measure_slices, trial_threads>(session, poses * slices, poses * slices, slices, triangles,
                                                 staged.view, transforms.data(), trials.joints,
                                                 reinterpret_cast<DistortionSum*>(output.data()));
    const DeviceArray<RegionTrial> tried(session, regions.trials);
    const DeviceArray<std::uint32_t> members(session, regions.triangles);
    const DeviceArray<JointMove> moves(session, regions.moves);
    const DeviceArray<std::uint16_t> ranks(session, regions.ranks);
    const DeviceArray<float> morph_weights(session, regions.morph_weights);
    const RegionView view{staged.view, members.data(), moves.data(), ranks.data()};
    const DeviceArray<MeasuredFold> folds = measure_folds(session, view, trials.folds);
    launch_blocks<measure_regions, trial_threads>(session, count, count, view, tried.data(), morph_weights.data(),
                                                  reinterpret_cast<RegionChange*>(output.data() + regions_at));
    if (all_words > 0)
        find_intersections(session, mesh, staged.view, trials, words,
                           reinterpret_cast<std::uint32_t*>(&output.data()[bits_at]));

    TrialResults results;
    std::vector<std::byte> bytes;
    folds.fetch(results.folds);
    output.fetch(bytes);
    if (!results.folds.empty() || !bytes.empty()) session.wait();
    const std::vector<DistortionSum> sums = values_at<DistortionSum>(bytes, 0, poses * slices);
    for (std::size_t pose = 0; pose < poses; ++pose) {
        DistortionSum total = DistortionSum::none();
        for (std::size_t slice = 0; slice < slices; ++slice) total.add(sums[pose * slices + slice]);
        results.poses.push_back(total.result());
    }
    results.regions = values_at<RegionChange>(bytes, regions_at, count);
    results.intersecting = values_at<std::uint32_t>(bytes, bits_at, all_words);
    return results;
}

}  // namespace sinew::gpu
