#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sinew {

/// What a rig must be like, beyond what its shape suggests. docs/control.md explains each.
struct ControlOptions {
    std::string names;                   ///< "mixamo", "unreal", "unity", "vrm", "godot", or a .json map's path.
    std::filesystem::path skeleton;      ///< A skinned model or a skeleton file, whose skeleton is fitted to the mesh.
    std::filesystem::path landmarks;     ///< A landmarks file or a skeleton file, whose joints are pinned.
    int max_joints = 0;                  ///< 0 sets no limit.
    std::vector<std::string> leave_out;  ///< Limbs that get no joints, such as "tail", "arm_l" or "fingers".
    std::vector<std::string> chains;     ///< Parts that get a chain each, as "PART" or "PART=JOINTS".
    std::string rest_pose;               ///< "t" or "a" moves a biped's mesh to that pose.
    bool separate = false;               ///< Cuts limbs free where they have grown onto the body or each other.
    std::vector<std::filesystem::path> briefs;  ///< Those that `apply_brief` read, so that no output replaces one.
    bool auto_chains = true;  ///< Finds long hair, capes, skirts and loose belts, and gives them chains.
};

}  // namespace sinew
