// From the names that the standards give bones back to their roles.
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

}  // namespace sinew
