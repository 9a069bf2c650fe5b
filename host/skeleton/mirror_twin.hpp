// Which joints of a fitted skeleton are exactly symmetric.
#pragma once

#include "rig/role.hpp"
#include "skeleton/trace/path.hpp"

namespace sinew {

/// In body lengths: what a position may have been rounded by, on its way through the world's space.
inline constexpr float position_rounding = 1e-4F;

/// The joint whose position is this one's mirror image, which on the midline is itself; or -1. In the body's space.
inline int mirror_twin(const Skeleton& skeleton, int joint) {
    const Joint& own = skeleton.joints[joint];
    const int twin = own.role.empty() ? -1 : find_joint(skeleton, role_of(own).mirrored());
    const bool matches =
        twin >= 0 && distance(mirrored(own.position), skeleton.joints[twin].position) < position_rounding;
    return matches ? twin : -1;
}

}  // namespace sinew
