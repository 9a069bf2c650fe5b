// Rotations, and the affine maps built from them.
#pragma once

#include "kernels/vec_math.hpp"

namespace sinew {

inline constexpr float pi = 3.14159265358979F;

constexpr float radians(float degrees) {
    return degrees * pi / 180;
}

/// `b`, then `a`.
Quat operator*(Quat a, Quat b);
Quat inverse(Quat q);
Vec3 rotate(Quat q, Vec3 v);

/// A turn of `angle` radians about the unit vector `axis`.
Quat rotation_about(Vec3 axis, float angle);

/// The shortest turn that takes the direction `from` to the direction `to`.
Quat rotation_between(Vec3 from, Vec3 to);

/// The turn that takes the coordinate axes to these, which are orthonormal and right-handed.
Quat rotation_to_axes(Vec3 x, Vec3 y, Vec3 z);

/// A unit vector at right angles to `v`.
Vec3 perpendicular(Vec3 v);

/// `b`, then `a`.
Affine operator*(const Affine& a, const Affine& b);
Affine inverse(const Affine& m);

/// A turn about the origin, then a move to `position`.
Affine placement(Quat orientation, Vec3 position);

}  // namespace sinew
