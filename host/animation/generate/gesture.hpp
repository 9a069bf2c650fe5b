// The small moves that clips are made of. Angles are in degrees, as (pitch, yaw, roll) about the stage's X, Y and Z:
// a positive pitch bows, a positive yaw faces left, and a positive roll lifts the left side. `phase` runs from 0 to 1.
#pragma once

#include <functional>
#include <initializer_list>

#include "animation/generate/actor.hpp"
#include "core/smoothstep.hpp"

namespace sinew::motion {

/// The sine and cosine of whole turns.
float rise(float phase);
float crest(float phase);

/// Eases through these (phase, value) keys, and holds still beyond them.
float keyed(float phase, std::initializer_list<std::pair<float, float>> keys);

Quat tilt(Vec3 degrees);

/// Turns a joint further, in its carrier's axes. A joint of -1 is passed over.
void nudge(Pose& pose, int joint, Vec3 degrees);

/// Shares the turn evenly along a chain.
void curve(Pose& pose, std::span<const int> chain, Vec3 degrees);

/// A wave that runs down a chain and swings it by about `degrees` in all. Its tip lags by `lag` of a cycle.
void ripple(Pose& pose, std::span<const int> chain, Vec3 degrees, float phase, float lag = 0.35F);

/// Turns the neck and the head, so that the head is turned thus in the world whatever the trunk does.
void steady_head(const Actor& actor, Pose& pose, Vec3 degrees);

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
struct Tempo {
    float speed = 1;  ///< Times the natural pace.
    float frame_rate = 30;
};

/// One loop, with a whole number of frames, that lasts about `seconds` at the natural pace. It still lacks its last
/// pose, which `close_loop` adds.
Performance open_loop(const Actor& actor, const Tempo& tempo, float seconds,
                      const std::function<void(Pose&, float phase)>& strike);

/// Lets chains of these parts trail behind what carries them, and swing on when it stops.
void follow_through(const Actor& actor, Performance& loop, BodyParts parts);

/// Lifts each pose clear of the floor. With `grounded`, also lowers it until it touches.
void keep_to_floor(const Actor& actor, Performance& loop, bool grounded);

/// Repeats the first pose at the end. `travel` is how far forward one loop goes, at a steady speed.
void close_loop(Performance& loop, float travel);

}  // namespace sinew::motion
