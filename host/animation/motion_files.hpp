// The files in which a user states poses, and which bone follows which.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "animation/ik/ik_limbs.hpp"

namespace sinew {

struct PoseFile {
    std::string name;                      ///< For the clip.
    bool limits = true;                    ///< Whether joints stop at their limits.
    std::vector<animation::PoseKey> keys;  ///< At least one, with rising times.
};

/// `limbs` are the rig's `ik_limbs`.
PoseFile read_pose_file(const std::filesystem::path& file, const Rig& rig, const std::vector<animation::IkLimb>& limbs);

/// The role for each bone that the user's map names. A joint of the target that has no role is given one.
std::map<std::string, std::string> read_bone_map(const std::filesystem::path& file, Rig& target);

}  // namespace sinew
