// Walking and editing a skeleton's tree.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"

namespace sinew {

std::vector<std::string> joint_names(const Skeleton& skeleton);

/// For each name, the joint that has it, or -1. Of joints with one name, each is given out once, in order.
std::vector<int> joints_named(std::span<const std::string> names, const Skeleton& skeleton);

/// For each joint, the most weight that any point has on it.
std::vector<float> strongest_weights(const Skeleton& skeleton, const Weights& weights);

/// The indices of `parents`, in order, except that each comes after its parent.
std::vector<int> parents_first(std::span<const int> parents);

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
