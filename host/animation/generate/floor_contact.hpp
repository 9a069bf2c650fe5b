// Keeping a pose's skin on or above the floor.
#pragma once

#include "animation/generate/pose_operations.hpp"

namespace sinew::animation {

/// Lifts each pose clear of the floor. With `grounded`, also lowers it until it touches.
void keep_to_floor(const NormalizedRig& body, PoseSequence& sequence, bool grounded);

/// Lifts all the poses alike, by the least that keeps every one `clearance` above the floor.
void hover_above_floor(const NormalizedRig& body, PoseSequence& sequence, float clearance);

/// Lifts each pose in which hair or cloth that cannot give way, as under a body that lies on it, is deep in the floor.
void lift_trapped_cloth(const NormalizedRig& body, PoseSequence& sequence);

/// A joint, and the skin that swings with it.
struct Appendage {
    int joint = 0;
    std::vector<SkinPoint> skin;
};

/// The first joint of each limb or chain of these parts, with all that it carries.
std::vector<Appendage> appendages_of(const NormalizedRig& body, BodyParts parts);

/// Swings it up until it is at the height `clearance`, or down to there by at most `most_droop` degrees.
void lay_on_floor(const NormalizedRig& body, Pose& pose, const Appendage& appendage, float most_droop,
                  float clearance = 0);

}  // namespace sinew::animation
