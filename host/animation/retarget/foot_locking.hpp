// Keeps a retargeted clip's feet where the source's are planted.
#pragma once

#include "animation/normalized_rig.hpp"

namespace sinew::animation {

/// What one of the source's feet does, at the target's scale. Each array has an item for each frame.
struct FootTrack {
    const Leg* leg = nullptr;  ///< The target's.
    std::vector<Vec3> ankles;
    std::vector<float> heights;  ///< Of its sole.
};

/// 1 for a foot on the floor, falling to 0 as it leaves.
float contact_of(const NormalizedRig& body, float height);

/// How far the target's sole is above where it belongs.
float height_error(const NormalizedRig& body, const Pose& pose, const FootTrack& track, std::size_t frame);

/// Sets the body's height by its planted feet, and then corrects each leg by IK, within a few degrees. If the clip
/// `loops`, it still does afterwards.
void lock_feet(const NormalizedRig& body, std::span<const FootTrack> tracks, bool loops, PoseSequence& sequence);

}  // namespace sinew::animation
