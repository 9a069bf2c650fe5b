// The pose operations that generated clips are made of. Angles are in degrees, as (pitch, yaw, roll) about body space's
// X, Y and Z: a positive pitch bows, a positive yaw faces left, and a positive roll lifts the left side. `phase` runs
// from 0 to 1.
#pragma once

#include <functional>
#include <initializer_list>

#include "animation/normalized_rig.hpp"
#include "core/smoothstep.hpp"

namespace sinew::animation {

/// The sine and cosine of a phase, in cycles.
float sin_cycle(float phase);
float cos_cycle(float phase);

/// Eases through these (phase, value) keys, and holds still beyond them.
float ease_keys(float phase, std::initializer_list<std::pair<float, float>> keys);

Quat euler_rotation(Vec3 degrees);

/// Rotates a joint further, in its carrier's axes. A joint of -1 is passed over.
void rotate_joint(Pose& pose, int joint, Vec3 degrees);

/// Rotates the whole posed body about a point.
void rotate_body(const NormalizedRig& body, Pose& pose, Quat rotation, Vec3 pivot);

/// The pose that lies `fraction` of the way from one to the other.
Pose mix_poses(const Pose& from, const Pose& to, float fraction);

/// Shares the rotation evenly along a chain.
void bend_chain(Pose& pose, std::span<const int> chain, Vec3 degrees);

/// A wave that runs down a chain and swings it by about `degrees` in all. Its tip lags by `lag` of a cycle.
void wave_chain(Pose& pose, std::span<const int> chain, Vec3 degrees, float phase, float lag = 0.35F);

/// Rotates the neck and the head, to give the head these angles in the world whatever the trunk does.
void steady_head(const NormalizedRig& body, Pose& pose, Vec3 degrees);

/// Opens the jaw, if there is one.
void open_jaw(const Rig& rig, Pose& pose, float degrees);

/// Every numbered chain of one of `parts`.
struct SidedChain {
    std::vector<int> joints;
    float side = 1;  ///< -1 on the right.
    int pair = 0;
};
std::vector<SidedChain> chains_of(const Rig& rig, BodyParts parts);

/// Swings the chains of these parts about their own hinges, each a little out of step with the last.
void swing_chains(const Rig& rig, Pose& pose, BodyParts parts, float degrees, float phase);

/// From the chain's first joint to the end of its last bone, at rest.
Vec3 span_of(const Rig& rig, std::span<const int> chain);

/// How a clip is to be played.
struct Timing {
    float speed = 1;  ///< Times the natural pace.
    float frame_rate = 30;
};

/// Changes a pose to suit a phase.
using PoseAtPhase = std::function<void(Pose&, float phase)>;

/// One loop, with a whole number of frames, that lasts about `seconds` at the natural pace. Each pose begins as
/// `start`. It still lacks its last pose, which `close_loop` adds.
PoseSequence open_loop(const Pose& start, const Timing& timing, float seconds, const PoseAtPhase& pose_at);

/// Likewise, but whole: its last pose is at phase 1.
PoseSequence one_shot(const Pose& start, const Timing& timing, float seconds, const PoseAtPhase& pose_at);

/// Lets chains of these parts trail behind what carries them, and swing on when it stops.
void follow_through(const NormalizedRig& body, PoseSequence& loop, BodyParts parts);

/// Repeats the first pose at the end. `travel` is how far forward one loop goes, at a steady speed.
void close_loop(PoseSequence& loop, float travel);

/// Makes a closed loop in place turn once to the left about `centre`.
void spin(const NormalizedRig& body, PoseSequence& loop, Vec3 centre);

}  // namespace sinew::animation
