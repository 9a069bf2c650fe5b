// Building a bounding-volume hierarchy on the device. Nothing here waits.
#pragma once

#include "kernels/bvh_view.hpp"
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/skin/deform.hpp"

namespace sinew::gpu {

/// The same tree as `cpu::build_bvh` makes. Its arrays may have unused room.
struct DeviceBvh {
    DeviceArray<BvhNode> nodes;
    DeviceArray<BvhFace> faces;

    /// `groups` labels each point. `node_count` is on the device, and is written unless there are no triangles.
    void build(Session& session, const DeviceMesh& mesh, const std::uint32_t* groups, std::uint32_t* node_count) const;

    DeviceBvh(Session& session, std::size_t triangles) : nodes(session, 2 * triangles), faces(session, triangles) {}
};

/// The triangles by the place of their first corner's strongest joint, and then along a Morton curve. `places` is on
/// the device.
DeviceArray<std::uint32_t> search_order(Session& session, const DeviceMesh& mesh, const WeightsView& weights,
                                        const std::uint32_t* places);

}  // namespace sinew::gpu
