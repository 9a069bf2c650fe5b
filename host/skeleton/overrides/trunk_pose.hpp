// How far the trunk of a biped in action leans and twists.
#pragma once

#include <optional>

#include "rig/role.hpp"
#include "rig/t_pose.hpp"

namespace sinew {

/// Whether the limbs of the two sides are posed differently. A figure that merely stoops was modelled so.
bool is_in_action(const Skeleton& skeleton);

/// The rotations in the world that stand the trunk up and face it forward.
struct TrunkRotations {
    Quat pelvis, waist, chest;
    int spine_joints = 0;

    /// Nothing for a joint that is not of the trunk.
    [[nodiscard]] std::optional<Quat> of(Role role) const;
};

/// No rotations unless the figure is in action.
TrunkRotations straightening_rotations(const Skeleton& skeleton, const Stance& stance);

}  // namespace sinew
