// How well a rig can follow skin that another skeleton moved.
#pragma once

#include <span>

#include "quality/compare/rigged_model.hpp"

namespace sinew {

/// `Backend::skin` does not take rows of any length.
Vec3 skinned_point(Vec3 point, const WeightRow& row, std::span<const Affine> pose);

/// Sums of distances to the targets.
struct PoseResidual {
    double posed = 0;  ///< With the joints turned, and the whole moved, as well as they can be.
    double rigid = 0;  ///< With only the whole moved and turned.
};

/// `rig` is about 1 long, and `targets` has a place for each of its points. Even points are fitted to, and odd ones
/// measured.
PoseResidual fit_pose(const MeasuredModel& rig, std::span<const Vec3> targets);

}  // namespace sinew
