// Correctives that show the body beneath a biped's skin.
#pragma once

#include "quality/pose_test/run_pose_tests.hpp"

namespace sinew {

bool is_muscle(const Corrective& corrective);

/// Adds morph targets, and their rules, that bulge the biceps, thighs and calves as they flex, and slide each shoulder
/// blade as its arm rises. Existing ones are rebuilt. `changed` receives the joints that drive some.
Asset with_muscles(Context& context, const TestModel& model, std::vector<int>& changed);

/// How far the muscles that a joint drives move the skin at most, in percent of the body's length.
float muscle_travel(const SkinnedSurface& skinned, int joint);

}  // namespace sinew
