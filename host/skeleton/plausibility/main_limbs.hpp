// The arms and legs that a rig's plan calls for.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "rig/rig.hpp"
#include "skeleton/label/labels.hpp"

namespace sinew {

struct MainLimb {
    skeleton::LimbKind kind = skeleton::LimbKind::leg;
    std::size_t side = 0;         ///< 0 is the left.
    std::string name;             ///< Such as "left arm" or "right hind leg".
    std::array<Role, 3> roles;    ///< Hip, knee and ankle, or the same along an arm.
    std::array<int, 3> joints{};  ///< -1 for one that the rig lacks.

    /// An animal's leg need have no ankle.
    [[nodiscard]] bool present() const { return joints[0] >= 0 && joints[1] >= 0; }
};

/// Pair by pair, the left first. Plans without knees have none.
std::vector<MainLimb> main_limbs(const Rig& rig);

/// A straight piece of the skeleton. A joint with no child and no tip is a segment of no length.
struct BoneLine {
    int joint = 0;
    Vec3 from, to;
};

std::vector<BoneLine> bone_segments(const Rig& rig);

}  // namespace sinew
