// The line of a level body, from rump to snout, and the bones along it.
#pragma once

#include <optional>

#include "skeleton/fit/skeleton_builder.hpp"

namespace sinew::skeleton {

struct Trunk {
    Path line;                  ///< From the tip of the tail to the snout.
    float hips = 0;             ///< Arc lengths: where the hind limbs hang,
    float chest = 0;            ///< and the fore limbs.
    std::optional<float> head;  ///< Where the head begins, if that is known.

    [[nodiscard]] Path front() const { return line.between(chest, line.length()); }
    [[nodiscard]] Path rear() const { return line.between(hips, 0); }
};

/// The trunk through two of its points, run out to its farthest ends.
Trunk find_trunk(const Figure& figure, Vec3 hips, Vec3 chest);

/// The arc length at which the head begins on a line that ends at the snout, no earlier than `earliest`.
float head_start(const Path& line, float earliest);

struct TrunkStyle {
    int spine_bones = 3;      ///< After the hips.
    float neck_bone = 0.08F;  ///< The length of one; 0 for a body with no neck.
    float tail_bone = 0.08F;
    float lift = 0;  ///< How far the backbone lies above the middle of the body, as a share of the way to the skin.
};

/// Draws hips, spine, neck, head and tail.
void draw_trunk(SkeletonBuilder& builder, const Trunk& trunk, const TrunkStyle& style);

/// Draws a tail along what sticks out of the body on `rear`, which begins at the hips.
void draw_tail(SkeletonBuilder& builder, const Path& rear, float bone_length);

}  // namespace sinew::skeleton
