// The pose operations that generated clips are made of. Angles are in degrees, as (pitch, yaw, roll) about body space's
// X, Y and Z: a positive pitch bows, a positive yaw faces left, and a positive roll lifts the left side. `phase` runs
// from 0 to 1.
#pragma once

#include <functional>
#include <initializer_list>

#include "animation/normalized_rig.hpp"
#include "core/smoothstep.hpp"

namespace sinew::motion {

/// The sine and cosine of a phase, in cycles.
float sin_cycle(float phase);
float cos_cycle(float phase);

/// Eases through these (phase, value) keys, and holds still beyond them.
float ease_keys(float phase, std::initializer_list<std::pair<float, float>> keys);

Quat euler_rotation(Vec3 degrees);

/// Rotates a joint further, in its carrier's axes. A joint of -1 is passed over.
void rotate_joint(Pose& pose, int joint, Vec3 degrees);

/// Shares the rotation evenly along a chain.
void bend_chain(Pose& pose, std::span<const int> chain, Vec3 degrees);

/// A wave that runs down a chain and swings it by about `degrees` in all. Its tip lags by `lag` of a cycle.
void wave_chain(Pose& pose, std::span<const int> chain, Vec3 degrees, float phase, float lag = 0.35F);

/// Rotates the neck and the head, to give the head these angles in the world whatever the trunk does.
void steady_head(const NormalizedRig& body, Pose& pose, Vec3 degrees);

/// Every numbered chain of one of `parts`.
struct SidedChain {
    std::vector<int> joints;
    float side = 1;  ///< -1 on the right.
    int pair = 0;
};
std::vector<SidedChain> chains_of(const Rig& rig, BodyParts parts);

/// From the chain's first joint to the end of its last bone, at rest.
Vec3 span_of(const Rig& rig, std::span<const int> chain);

/// How a clip is to be played.
struct Timing {
    float speed = 1;  ///< Times the natural pace.
    float frame_rate = 30;
};

/// One loop, with a whole number of frames, that lasts about `seconds` at the natural pace. It still lacks its last
/// pose, which `close_loop` adds.
PoseSequence open_loop(const NormalizedRig& body, const Timing& timing, float seconds,
                       const std::function<void(Pose&, float phase)>& pose_at);

/// Lets chains of these parts trail behind what carries them, and swing on when it stops.
void follow_through(const NormalizedRig& body, PoseSequence& loop, BodyParts parts);

/// Lifts each pose clear of the floor. With `grounded`, also lowers it until it touches.
void keep_to_floor(const NormalizedRig& body, PoseSequence& loop, bool grounded);

/// Repeats the first pose at the end. `travel` is how far forward one loop goes, at a steady speed.
void close_loop(PoseSequence& loop, float travel);

}  // namespace sinew::motion
