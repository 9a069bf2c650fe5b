// How well a rig can follow skin that another skeleton moved.
#pragma once

#include <span>
#include <vector>

#include "core/weight_rows.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {

/// Points of a skin with a rig's weights, and the rig's joints. The model is about 1 long.
struct SampledRig {
    std::vector<Vec3> points;
    WeightRows weights;
    std::vector<Vec3> pivots;
    std::vector<int> parents;  ///< Each is an earlier joint, or -1.
};

/// Sums of distances to the targets.
struct PoseResidual {
    double posed = 0;  ///< With the joints turned, and the whole moved, as well as they can be.
    double rigid = 0;  ///< With only the whole moved and turned.
};

/// `targets` has a place for each point. Even points are fitted to, and odd ones measured.
PoseResidual fit_pose(const SampledRig& rig, std::span<const Vec3> targets);

}  // namespace sinew
