// Estimates of the time and memory that `rig` will take.
#pragma once

#include <cstddef>

#include "core/context.hpp"
#include "io/gltf/scene/asset_summary.hpp"

namespace sinew {

struct RigCost {
    double seconds = 0;
    std::size_t bytes = 0;  ///< At the peak, for the whole process.
};

/// `context` has timed the stages that `rig` begins with, up to the skeleton, and no other.
RigCost estimate_rig(const Context& context, const Mesh& mesh, const AssetSummary& inventory, std::size_t joints);

}  // namespace sinew
