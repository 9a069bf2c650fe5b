// What a user lays over any method's weights: parts that are rigid, and old weights that stay.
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
    /// If none is given, each shell's share of the points goes to the joint that holds most of it.
    std::optional<std::uint16_t> joint;
};

/// Puts each part wholly on one joint. Where a part is only some of a shell, the skin around it fades from that joint
/// to its own weights. Of two parts that overlap, the later wins. `weights` are the surface's.
void make_rigid(const Surface& surface, std::span<const RigidPoints> parts, Weights& weights);

/// What to keep of a model's old weights.
struct Repair {
    std::vector<std::uint16_t> only;           ///< If not empty, only skin that these held or now hold is changed.
    std::vector<std::uint16_t> locked_joints;  ///< Each keeps its weight on every vertex.
    std::vector<std::uint32_t> locked_points;  ///< Of the surface. Each keeps all its weights.
};

/// `old` with `fresh` faded in. Both have a row for each point of the mesh that the surface was welded from.
/// A row that is not changed is the same to the bit. One that is has at most as many weights as a fresh one, unless
/// its locked weights leave no slot for the rest.
Weights repair_weights(const Surface& surface, const Weights& old, const Weights& fresh, const Repair& repair);

}  // namespace sinew
