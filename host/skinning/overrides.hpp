// User overrides on any method's weights: rigid parts and locked weights.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"
#include "surface/surface.hpp"

namespace sinew {

struct RigidPoints {
    std::vector<std::uint32_t> points;  ///< Of the surface.
    /// By default, the points of each shell go to their dominant joint.
    std::optional<std::uint16_t> joint;
};

/// Binds each part to one joint. If a part covers only some of a shell, the weights around it fade back to their own.
/// Where parts overlap, the later wins. `weights` are the surface's.
void make_rigid(const Surface& surface, std::span<const RigidPoints> parts, Weights& weights);

/// What to keep of a model's old weights.
struct Repair {
    std::vector<std::uint16_t> only;           ///< If not empty, only vertices with old or new weight on these change.
    std::vector<std::uint16_t> locked_joints;  ///< Each keeps its weight on every vertex.
    std::vector<std::uint32_t> locked_points;  ///< Of the surface. Each keeps all its weights.
};

/// Blends `fresh` into `old`. Both have a row for each point of the unwelded mesh. Unchanged rows are bit-identical. A
/// changed row has at most `fresh.influences` weights, unless its locked weights leave no slot for the rest.
Weights repair_weights(const Surface& surface, const Weights& old, const Weights& fresh, const Repair& repair);

/// `fresh` on the surface's points in `part`, fading to `old` around them. Rows are as for `repair_weights`.
Weights with_part_renewed(const Surface& surface, const Weights& old, const Weights& fresh,
                          std::span<const std::uint32_t> part);

}  // namespace sinew
