// Walking and editing a skeleton's tree.
#pragma once

#include <optional>
#include <vector>

#include "sinew/skeleton.hpp"

namespace sinew {

std::vector<int> children_of(const Skeleton& skeleton, int joint);

/// Marks `top` and all that hangs from it.
std::vector<bool> joints_below(const Skeleton& skeleton, int top);

/// The child that carries on the joint's own limb or trunk, or -1: a hand has none among its fingers.
int next_in_line(const Skeleton& skeleton, int joint);

/// Where a joint's own bone ends: at the next in line, or its tip, or amid its children, or else at the joint itself.
Vec3 bone_end(const Skeleton& skeleton, int joint);

/// Children go to the nearest ancestor that stays. A joint that is left with no child reaches as far as they did.
Skeleton without_joints(const Skeleton& skeleton, const std::vector<bool>& unwanted);

/// Depth first, with siblings in their order. `parent` may be any joint of `joints`, so long as they form trees.
Skeleton in_tree_order(const std::vector<Joint>& joints);

}  // namespace sinew
