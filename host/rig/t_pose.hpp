// How a biped's pose differs from the T pose: upright, arms straight out, palms down, legs straight down.
#pragma once

#include <vector>

#include "core/rotation.hpp"
#include "sinew/skeleton.hpp"

namespace sinew {

/// How a creature stands in some space.
struct Stance {
    Vec3 up{0, 1, 0}, forward{0, 0, 1};  ///< Unit vectors at right angles.
    float floor = 0;                     ///< The least of dot(point, up) over its skin.

    [[nodiscard]] Vec3 left() const { return cross(up, forward); }
    /// Takes +X to its left, +Y to its up and +Z to its forward.
    [[nodiscard]] Quat turn() const { return rotation_to_axes(left(), up, forward); }
};

/// Directions within a few degrees of a coordinate axis are taken to be that axis, as the modeller meant.
Stance squared_stance(Vec3 up, Vec3 forward);

/// Where a root belongs: at the origin, or on the floor below the first joint if the model was made far from there.
Vec3 floor_point(const Skeleton& skeleton, const Stance& stance);

/// For each joint, the turn that takes its part of a T-posed body that faces +Z, with +Y up, to where that part is.
/// Arms, fingers, thighs and shins are aimed along their bones. All else, such as a hunched back or a foot on the
/// floor, counts as being at rest already. `thumb` is the way that the left thumb points in the T pose.
std::vector<Quat> rotations_from_t_pose(const Skeleton& skeleton, const Stance& stance, Vec3 thumb = {1, 0, 1});

}  // namespace sinew
