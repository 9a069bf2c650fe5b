// Joints, limbs and chains that landmarks add to a fitted skeleton. All is in the body's space.
#pragma once

#include <span>

#include "rig/role.hpp"
#include "rig/t_pose.hpp"
#include "surface/volume.hpp"

namespace sinew {

struct RolePin {
    Role role;
    Vec3 position;
};

/// Adds each pinned role that `skeleton` lacks, with the rest of its arm or leg, or the earlier links of its chain.
/// Those are spaced between the pins. A new limb hangs from its usual parent, or else from the nearest bone.
Skeleton with_added_joints(Skeleton skeleton, std::span<const RolePin> pins, const Stance& stance,
                           const Volume& volume);

/// Without the links of a numbered chain that come after `last`.
Skeleton with_chain_ended(const Skeleton& skeleton, Role last);

/// Hangs `joint` from `parent`, which must not be below it.
Skeleton with_parent(Skeleton skeleton, int joint, int parent);

}  // namespace sinew
