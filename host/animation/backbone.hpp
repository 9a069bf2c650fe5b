// The line of bones from a body's nose to the tip of its tail, wherever along it the hips are.
#pragma once

#include "animation/normalized_rig.hpp"

namespace sinew::animation {

struct BackboneSegment {
    int joint = 0;
    float along_body = 0;  ///< Of its middle, from 0 at the nose to 1 at the tip of the tail.
    float fraction = 0;    ///< Of the whole length.
    Vec3 headward;         ///< Along its bone, at rest.
};

struct Backbone {
    std::vector<BackboneSegment> bones;  ///< Each after its carrier.
    float length = 0;
};

Backbone backbone_of(const NormalizedRig& body);

/// The rotation that turns a bone of a coil to face forward, with its back up. With a `flatness` of 0 it keeps its
/// slope, and with 1 it is level.
Quat straightening(const BackboneSegment& bone, float flatness);

/// The middle of the posed backbone, by length.
Vec3 backbone_centre(const Rig& rig, const Backbone& backbone, const Pose& pose);

}  // namespace sinew::animation
