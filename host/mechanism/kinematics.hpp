// Putting a mechanism in a pose.
#pragma once

#include "io/gltf/machine_notes.hpp"

namespace sinew {

/// Where one joint stands.
struct JointSetting {
    float value = 0;    ///< In the units of its range.
    float heading = 0;  ///< Which way a ball leans, in degrees about its axis.
};

/// For each joint, the map from the world at rest to the posed world. Pistons and driven joints follow their rules,
/// whatever their own settings.
std::vector<Affine> machine_motions(const Machine& machine, std::span<const JointSetting> settings);

/// The joint that drives this one through any others, which is itself if none does, and the ratio between them.
std::pair<int, float> prime_mover(const Machine& machine, int joint);

/// A loop in which the wheels turn and each other joint, one after another, goes to both ends of its range.
struct Operation {
    std::vector<float> times;   ///< Seconds.
    std::vector<Affine> poses;  ///< times × joints
};
Operation operation_of(Machine machine, float frame_rate = 30, float speed = 1);

}  // namespace sinew
