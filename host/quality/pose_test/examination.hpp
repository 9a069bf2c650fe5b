// The pose tests: every measure of a rig, before any is judged.
#pragma once

#include <string>

#include "quality/pose_test/reach.hpp"
#include "quality/pose_test/turn_trials.hpp"
#include "rig/named_poses.hpp"
#include "sinew/diagnosis.hpp"

namespace sinew {

/// A measure at its worst, and the turn that took it there.
struct Peak {
    float value = 0;
    std::string pose;
    Quat turn;
};

struct JointReading {
    JointMeasures measures;
    Fold fold;
    /// The loss of volume. Beyond a right angle it is scaled back to one, as 1 - cos, so that a joint is not blamed
    /// for how far its rest pose lies from the test's.
    Peak collapse, wringing;
    Peak stretch, flips;
    Peak crossing;  ///< The share of all the skin that newly cuts other skin.
    float noise = 0;
};

enum class TestDepth {
    named_poses,
    sweeps,      ///< And each joint through its range.
    everything,  ///< And self-intersection.
};

struct Examination {
    TestDepth depth = TestDepth::named_poses;
    std::vector<NamedPose> poses;
    std::vector<PoseMeasures> pose_measures;
    std::vector<JointReading> joints;
    ReachSurvey reach;
};

Examination examine(Backend& backend, const Subject& subject, TestDepth depth);

/// The two halves of `examine`: each joint alone, and then whole poses.
Examination examine_joints(Backend& backend, const Subject& subject, TestDepth depth);
void examine_poses(Backend& backend, const Subject& subject, Examination& examination);

/// Surveys the reach again, after weights changed.
void examine_reach(const Subject& subject, Examination& examination);

/// Measures one joint again, after its weights changed. Self-intersection and far-off skin are left as they were.
void examine_joint(Backend& backend, const Subject& subject, const JointZone& zone, Examination& examination);

/// Marks the points with weight on a far-off joint, which would blur every other measure.
std::vector<bool> tainted_points(const Subject& subject, const ReachSurvey& reach);

}  // namespace sinew
