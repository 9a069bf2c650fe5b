// The GPU's implementations of the calls of backend.hpp that work on a welded surface. Their arguments have been
// checked.
#pragma once

#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/surface_arguments.hpp"

namespace sinew::gpu {

struct DeviceUpsampling final : Upsampling {
    std::uint32_t nodes = 0;
    DeviceArray<Blend> blends;
    DeviceArray<std::uint32_t> copied_from;  ///< Empty, or for each point the one whose weights it may take.

    DeviceUpsampling(Session& session, std::size_t points, bool mirrored)
        : blends(session, points), copied_from(session, mirrored ? points : 0) {}
};

WeldedShells weld(Session& session, std::span<const Vec3> points, std::span<const Triangle> triangles);

BodySurface place_body(Session& session, DeviceMesh& mesh, const BodyQuery& query);

PathTree deepest_paths(Session& session, const DeviceSolid& solid, std::uint32_t root);

/// Its last part. `parents` and `reach` are on the device, and give each voxel's next toward the root and its distance.
PathTree trace_branches(Session& session, const DeviceSolid& solid, const std::uint32_t* parents,
                        const std::uint32_t* reach);

Inference infer(Session& session, const PointNetwork& net, const DeviceMesh& mesh, std::span<const NetworkView> views);

CoarseGraph coarsen(Session& session, const DeviceMesh& mesh, const DeviceSolid& solid, const CoarseningQuery& query);

Weights carry_up(Session& session, const DeviceTable& table, const DeviceUpsampling& upsampling, int influences,
                 const JointTable& joints);

// The parts of `coarsen`, none of which waits. `shell_sizes` is on the device.

/// For each triangle, 1 if it is wound anticlockwise as seen from outside, and -1 if not.
DeviceArray<std::int8_t> outward_signs(Session& session, const DeviceMesh& mesh, const DeviceSolid& solid,
                                       const std::uint32_t* shell_sizes);

/// For each point, the seed of its cluster.
DeviceArray<std::uint32_t> cluster_seeds(Session& session, const DeviceMesh& mesh, const CoarseningQuery& query);

/// For each point, its mirror image or `no_index`. Also writes the upsampling's `copied_from`.
DeviceArray<std::uint32_t> mirror_points(Session& session, const DeviceMesh& mesh, const std::uint32_t* shell_sizes,
                                         const DeviceUpsampling& upsampling);

}  // namespace sinew::gpu
