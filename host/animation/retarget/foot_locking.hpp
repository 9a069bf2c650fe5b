// Keeps a retargeted clip's feet where the source's are planted.
#pragma once

#include "animation/generate/actor.hpp"

namespace sinew::motion {

/// What one of the source's feet does, at the target's scale. Each array has an item for each frame.
struct FootTrack {
    const Leg* leg = nullptr;  ///< The target's.
    std::vector<Vec3> ankles;
    std::vector<float> heights;  ///< Of its sole.
};

/// 1 for a foot on the floor, falling to 0 as it leaves.
float contact_of(const Actor& actor, float height);

/// How far the target's sole is above where it belongs.
float height_error(const Actor& actor, const Pose& pose, const FootTrack& track, std::size_t frame);

/// Sets the body's height by its planted feet, and then mends each leg by IK, within a few degrees. If the clip
/// `loops`, it still does afterwards.
void plant_feet(const Actor& actor, std::span<const FootTrack> tracks, bool loops, Performance& performance);

}  // namespace sinew::motion
