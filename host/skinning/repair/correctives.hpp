#pragma once

#include "quality/pose_test/checkup.hpp"

namespace sinew {

/// Adds morph targets that give shoulders, hips, elbows and knees the shape that dual-quaternion skinning would, and
/// their rules. Those that the specimen already has are made anew. `served` gets the joints, by their places in it.
Asset with_correctives(Context& context, const Specimen& specimen, std::vector<int>& served);

}  // namespace sinew
