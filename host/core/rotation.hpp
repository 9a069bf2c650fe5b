// Rotations, and the affine maps built from them.
#pragma once

#include "kernels/vec_math.hpp"

namespace sinew {

inline constexpr float pi = 3.14159265358979F;

constexpr float radians(float degrees) {
    return degrees * pi / 180;
}

/// Applies `b` first.
Quat operator*(Quat a, Quat b);
Quat inverse(Quat q);
Vec3 rotate(Quat q, Vec3 v);

/// A rotation by `angle` radians about the unit vector `axis`.
Quat rotation_about(Vec3 axis, float angle);

/// The shortest-arc rotation from the direction `from` to the direction `to`.
Quat rotation_between(Vec3 from, Vec3 to);

/// The rotation that maps the coordinate axes to a right-handed orthonormal basis.
Quat rotation_to_axes(Vec3 x, Vec3 y, Vec3 z);

/// Applies `b` first.
Affine operator*(const Affine& a, const Affine& b);
Affine inverse(const Affine& m);

/// A rotation about the origin, followed by a translation to `position`.
Affine rigid_transform(Quat orientation, Vec3 position);

inline Affine rotation_about_point(Quat rotation, Vec3 pivot) {
    return rigid_transform(rotation, pivot - rotate(rotation, pivot));
}

}  // namespace sinew
