// A nameless skeleton, taken apart into a trunk and limbs, and the roles of the joints of one limb.
#pragma once

#include <vector>

#include "rig/roles/skin_bounds.hpp"

namespace sinew {

/// Whatever hangs on one side of the trunk.
struct Branch {
    std::vector<int> joints;  ///< Its longest chain, outward.
    Vec3 tip;                 ///< Where that chain ends.
    float length = 0;         ///< Along the chain.
    float share = 0;          ///< Of the skin.
    float lowest = 0;         ///< The least height that the chain reaches.
    int side = 0;             ///< 1 toward `LimbLayout::across`, and -1 away.
    int twin = -1;            ///< Its mirror image among the branches.
};

struct LimbLayout {
    Vec3 across;                             ///< The normal of the mirror plane: level, and of either sign.
    std::vector<std::vector<int>> children;  ///< For each joint, those that carry skin.
    std::vector<float> reaches;              ///< For each joint, the length of the longest chain from it.
    std::vector<bool> central;               ///< For each joint, whether it carries skin and is in no branch.
    std::vector<Branch> branches;

    /// From `joint`, through the child with the longest reach each time.
    [[nodiscard]] std::vector<int> longest_chain(const Rig& rig, int joint) const;
};

/// Up is +Y.
LimbLayout find_limbs(const Rig& rig, const SkinBounds& bounds);

/// A foreleg is an arm.
void name_arm(Rig& rig, const LimbLayout& layout, const Branch& arm, int side);
void name_leg(Rig& rig, const Branch& leg, int side);

/// As the links of one chain. A joint that has a role keeps it, and is not counted.
void number_joints(Rig& rig, std::span<const int> joints, Role chain);

}  // namespace sinew
