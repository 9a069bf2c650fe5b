// Rotations as Euler angles that can be interpolated.
#pragma once

#include <array>
#include <vector>

namespace sinew {

/// Degrees about X, then Y, then Z.
using EulerAngles = std::array<double, 3>;

/// Of all the angles that give the quaternion's rotation, those nearest to `near`.
EulerAngles euler_angles(const std::array<double, 4>& rotation, const EulerAngles& near);

struct EulerKey {
    double time = 0;
    EulerAngles angles{};
};

/// Keys for the rotation from `rest` to each of `rotations`, which never flip. Where a straight line between two keys'
/// angles would deviate from the arc between their rotations, as it does near gimbal lock, there are more keys.
std::vector<EulerKey> euler_keys(const std::array<double, 4>& rest, const std::vector<double>& times,
                                 const std::vector<std::array<double, 4>>& rotations);

}  // namespace sinew
