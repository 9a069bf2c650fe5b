// What game engines want of a skeleton: one root, scales of 1, and no joint that does nothing.
#pragma once

#include "io/export/skeleton_rebuild.hpp"

namespace sinew {

/// A joint with no weight stays if a naming standard has it, or if it is the root or a part of the body and has
/// weighted joints below it.
Skeleton without_unused_joints(const SkinnedModel& skinned);

/// Adds a root on the floor to `skeleton`, which has some of the rig's joints, and returns true; unless one joint with
/// no weight and no role is above all the rest.
bool add_root(const SkinnedModel& skinned, Skeleton& skeleton);

bool has_scaled_nodes(const Asset& asset);

/// Whether a node with children is scaled more along one axis than along another.
bool has_uneven_scales(const Asset& asset);

}  // namespace sinew
