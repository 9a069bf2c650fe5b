// A studio's own skeleton, moved into a new mesh.
#pragma once

#include "core/context.hpp"
#include "rig/plan.hpp"
#include "rig/t_pose.hpp"
#include "sinew/skeleton.hpp"

namespace sinew {

/// `reference` with every name, parent and convention of axes kept, and each joint where the joint of `fitted` with its
/// role is. Joints with no such twin, such as twist bones, sockets and IK bones, keep their place beside those that
/// have one. `fitted`, `stance` and the result share one space; the reference's may have any scale and facing.
/// Refuses a reference with too few roles to go by.
Skeleton fit_reference(const Context& context, const Skeleton& reference, const Skeleton& fitted, Plan plan,
                       const Stance& stance);

}  // namespace sinew
