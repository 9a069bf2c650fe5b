// The measurements of the pose tests, before any threshold is applied.
#pragma once

#include <string>

#include "quality/pose_test/joint_distortion.hpp"
#include "quality/pose_test/weight_bleeding.hpp"
#include "rig/named_poses.hpp"
#include "sinew/diagnosis.hpp"

namespace sinew {

/// A measure's worst value, and the rotation that caused it.
struct Peak {
    float value = 0;
    std::string pose;
    Quat rotation;
};

struct JointMetrics {
    JointMeasures measures;
    Fold fold;
    /// Volume loss. Beyond 90° it is divided by 1 - cos, so that it does not depend on how far the rest pose is from
    /// the test pose.
    Peak collapse, candy_wrapper;
    Peak stretch, flips;
    Peak crossing;  ///< The fraction of the skin that intersects other skin, and did not at rest.
    float noise = 0;
};

enum class TestDepth {
    named_poses,
    sweeps,      ///< And each joint through its range.
    everything,  ///< And self-intersection.
};

struct PoseMetrics {
    TestDepth depth = TestDepth::named_poses;
    std::vector<NamedPose> poses;
    std::vector<PoseMeasures> pose_measures;
    std::vector<JointMetrics> joints;
    WeightBleeding bleeding;
};

/// Waits for the backend twice.
PoseMetrics measure_rig(Backend& backend, const SkinnedSurface& skinned, TestDepth depth);

/// Marks the points with weight on a distant joint, which would distort every other measure.
std::vector<bool> bleeding_points(const SkinnedSurface& skinned, const WeightBleeding& bleeding);

}  // namespace sinew
