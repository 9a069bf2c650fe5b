// From bones' names to their roles.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "rig/role.hpp"

namespace sinew {

/// The role of each bone of one skeleton, or an empty one: for a root, an IK bone, an end, or a name that is in no
/// standard. The names may be those of any built-in standard or sinew's own, in any case, with a prefix that they
/// share, such as "mixamorig1:" or "Armature|". The standard and prefix that explain the most names decide, since
/// standards disagree: LeftThumbProximal is Unity's first bone and Godot's second. No role is given twice.
std::vector<Role> roles_of_names(std::span<const std::string> names);

/// Each joint's role, from the anatomical words in names that follow no standard, such as "UpperArm_L", "Bip01 L Calf",
/// "LeftKnee" or "lfemur". The hierarchy settles the trunk and the ambiguous words. Empty unless there are two arms and
/// two legs. With `bipeds_only`, it must also stand upright at rest, with a head and no wings.
std::vector<Role> roles_of_anatomical_names(const Skeleton& skeleton, bool bipeds_only);

}  // namespace sinew
