// The length of an arm. A figure's two arms are about alike, so each tells where the other ends.
#pragma once

#include <algorithm>
#include <optional>

#include "sinew/skeleton.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// In body lengths.
struct ArmSpan {
    Vec3 shoulder, elbow, wrist;
    Vec3 tip;  ///< The end of the hand or finger that is farthest from the wrist.

    [[nodiscard]] float to_wrist() const { return distance(shoulder, elbow) + distance(elbow, wrist); }
    /// A fist is fitted short, so this is at least a usual hand's length.
    [[nodiscard]] float hand() const { return std::max(distance(wrist, tip), 0.3F * to_wrist()); }
    [[nodiscard]] float whole() const { return to_wrist() + hand(); }
};

std::optional<ArmSpan> arm_span(const Skeleton& skeleton, int side);

/// If the arm is much longer than the other, it may have been fitted on into a blade or a barrel. This is then the
/// skeleton with that arm as long as the other. It has no fingers.
std::optional<Skeleton> with_arm_shortened(const Skeleton& skeleton, const Volume& volume, int side);

}  // namespace sinew
