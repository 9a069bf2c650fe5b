#pragma once

#include "quality/pose_test/run_pose_tests.hpp"

namespace sinew {

/// Adds morph targets, and their rules, that give shoulders, hips, elbows and knees the shape of dual-quaternion
/// skinning. Existing ones are rebuilt. `changed` receives the joints that got some.
Asset with_correctives(Context& context, const TestModel& model, std::vector<int>& changed);

}  // namespace sinew
