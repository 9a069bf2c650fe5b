#pragma once

#include <vector>

#include "rig/role.hpp"

namespace sinew {

/// Each joint's role, from the anatomical words in names that follow no standard, such as "UpperArm_L", "Bip01 L Calf",
/// "LeftKnee" or "lfemur". The hierarchy settles the trunk and the ambiguous words. Empty unless there are two arms and
/// two legs. With `bipeds_only`, it must also stand upright at rest, with a head and no wings.
std::vector<Role> roles_of_anatomical_names(const Skeleton& skeleton, bool bipeds_only);

}  // namespace sinew
