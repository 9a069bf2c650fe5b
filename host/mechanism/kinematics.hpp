// Forward kinematics of a mechanism.
#pragma once

#include "io/gltf/skin/mechanism_notes.hpp"

namespace sinew {

/// One joint's coordinates.
struct JointSetting {
    float value = 0;    ///< In the units of its range.
    float heading = 0;  ///< The direction in which a ball joint tilts, in degrees about its axis.
};

/// For each joint, its skinning matrix in world space. Pistons and driven joints follow their constraints, and ignore
/// their own settings.
std::vector<Affine> machine_skinning_matrices(const Machine& machine, std::span<const JointSetting> settings);

/// The joint at the start of this one's chain of drivers (itself if it has none), and the combined ratio.
std::pair<int, float> root_driver(const Machine& machine, int joint);

/// A looping clip in which the wheels spin and each other joint in turn visits both ends of its range.
struct Operation {
    std::vector<float> times;   ///< Seconds.
    std::vector<Affine> poses;  ///< times × joints
};
Operation operation_of(Machine machine, float frame_rate = 30, float speed = 1);

}  // namespace sinew
