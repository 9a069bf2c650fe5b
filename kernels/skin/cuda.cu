#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/gpu/primitives.hpp"
#include "kernels/skin/deform.hpp"

namespace sinew::gpu {
namespace {

constexpr unsigned reduction_warps = 4, reduction_threads = reduction_warps * warp_threads;

struct Posing {
    const Vec3* points;
    const Triangle* triangles;
    WeightsView weights;
    const Affine* poses;
    std::uint32_t joints;
};

/// One call's weights and poses.
struct StagedPoses {
    DeviceArray<std::uint16_t> weight_joints;
    DeviceArray<float> weight_values;
    DeviceArray<Affine> transforms;
    Posing view;

    StagedPoses(Session& session, const DeviceMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                std::uint32_t joints)
        : weight_joints(session, weights.joints),
          weight_values(session, weights.values),
          transforms(session, poses),
          view{mesh.points.data(),
               mesh.triangles.data(),
               {weights.influences, weight_joints.data(), weight_values.data()},
               transforms.data(),
               joints} {}
};

__global__ void skin_points(std::size_t count, Posing posing, std::size_t points, Vec3* posed) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        const Affine* const pose = posing.poses + k / points * posing.joints;
        posed[k] = pose_corner(posing.weights, posing.points, k % points, pose).posed;
    }
}

__global__ void find_owners(std::size_t triangles, Posing posing, std::uint16_t* owners) {
    for (std::size_t t = first_item(); t < triangles; t += item_stride()) {
        owners[t] = triangle_owner(posing.weights, posing.triangles[t]);
    }
}

__global__ void find_starts(std::size_t count, const std::uint16_t* owners, std::size_t triangles,
                            std::uint32_t* starts) {
    for (std::size_t joint = first_item(); joint < count; joint += item_stride()) {
        starts[joint] = static_cast<std::uint32_t>(count_below(owners, triangles, joint));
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

/// A block takes one joint's triangles in one pose, and adds their sums in a fixed order. Corners are skinned where
/// they are needed, since hundreds of posed copies of a large mesh would not fit in memory.
__global__ void __launch_bounds__(reduction_threads)
    measure_poses(std::size_t count, Posing posing, const std::uint32_t* by_owner, const std::uint32_t* starts,
                  Distortion* results) {
    __shared__ DistortionSum of_warp[reduction_warps];
    const std::size_t poses = count / posing.joints;
    for (std::size_t task = blockIdx.x; task < count; task += gridDim.x) {
        // Poses run fastest, so that no block gets the largest joint every time.
        const std::size_t joint = task / poses, first = task % poses * posing.joints;
        const auto corner = [&](std::uint32_t vertex) {
            return pose_corner(posing.weights, posing.points, vertex, posing.poses + first);
        };
        DistortionSum distortion_sum = DistortionSum::none();
        for (std::uint32_t k = starts[joint] + threadIdx.x; k < starts[joint + 1]; k += reduction_threads) {
            const Triangle triangle = posing.triangles[by_owner[k]];
            const RestTriangle rest(posing.points[triangle.a], posing.points[triangle.b], posing.points[triangle.c]);
            if (rest.area > 0)
                distortion_sum.add(measure_triangle(rest, corner(triangle.a), corner(triangle.b), corner(triangle.c)));
        }
        distortion_sum = warp_total(distortion_sum);
        if (threadIdx.x % warp_threads == 0) of_warp[threadIdx.x / warp_threads] = distortion_sum;
        __syncthreads();
        if (threadIdx.x == 0) {
            for (unsigned warp = 1; warp < reduction_warps; ++warp) distortion_sum.add(of_warp[warp]);
            results[first + joint] = distortion_sum.result();
        }
        __syncthreads();
    }
}

}  // namespace

std::vector<Vec3> skin(Session& session, const DeviceMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                       std::uint32_t joints) {
    const StagedPoses staged(session, mesh, weights, poses, joints);
    const DeviceArray<Vec3> posed(session, poses.size() / joints * mesh.points.size());
    launch_each(session, skin_points, posed.size(), staged.view, mesh.points.size(), posed.data());
    return posed.download();
}

std::vector<Distortion> distortion(Session& session, const DeviceMesh& mesh, const Weights& weights,
                                   std::span<const Affine> poses, std::uint32_t joints) {
    const StagedPoses staged(session, mesh, weights, poses, joints);
    DeviceArray<std::uint16_t> owners(session, mesh.triangles.size());
    launch_each(session, find_owners, owners.size(), staged.view, owners.data());
    const DeviceArray<std::uint32_t> by_owner = sort_keys(session, owners), starts(session, joints + 1);
    launch_each(session, find_starts, starts.size(), owners.data(), owners.size(), starts.data());

    const DeviceArray<Distortion> results(session, poses.size());
    launch_blocks(session, measure_poses, results.size(), reduction_threads, results.size(), staged.view,
                  by_owner.data(), starts.data(), results.data());
    return results.download();
}

}  // namespace sinew::gpu
