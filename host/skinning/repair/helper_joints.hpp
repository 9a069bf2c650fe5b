// Joints that take part of another's turn, so that no skin is blended between two that are turned far apart.
#pragma once

#include "quality/pose_test/checkup.hpp"

namespace sinew {

/// Each returns the joints that it served in `served`, by their places in the specimen. A joint that already has such
/// helpers, or holds no skin, is passed over.

/// Along forearms, upper arms and thighs.
Asset with_twist_joints(Context& context, const Specimen& specimen, int influences, std::vector<int>& served);

/// At shoulders, hips, elbows and knees.
Asset with_half_angle_joints(Context& context, const Specimen& specimen, int influences, std::vector<int>& served);

/// For a rig whose helpers hold no skin, as after a new bind: they get their shares of it again.
Asset with_helpers_weighted(Context& context, const Specimen& specimen, int influences);

/// The least share of its cross-section that the bone keeps when it is twisted by 120°: a forearm by its hand.
float section_kept(Backend& backend, const Subject& subject, int bone);

}  // namespace sinew
