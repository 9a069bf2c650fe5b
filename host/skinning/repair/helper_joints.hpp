// Joints that take part of another's turn, so that no skin is blended between two that are turned far apart.
#pragma once

#include "quality/pose_test/checkup.hpp"

namespace sinew {

/// Marks the subject's points that lie in a rigid part. `rigid` is empty, or has a flag for each of `points`: the mesh
/// before any edge loops were cut in it.
std::vector<bool> rigid_points_of(const Specimen& specimen, std::span<const Vec3> points,
                                  const std::vector<bool>& rigid);

/// Each returns the joints that it served in `served`, by their places in the specimen. A joint that already has such
/// helpers, or holds no skin, is passed over.

/// Along forearms, upper arms and thighs. The `rigid` points keep their joint, and so does a shell that has only one.
Asset with_twist_joints(Context& context, const Specimen& specimen, const std::vector<bool>& rigid, int influences,
                        std::vector<int>& served);

/// At shoulders, hips, elbows and knees.
Asset with_half_angle_joints(Context& context, const Specimen& specimen, int influences, std::vector<int>& served);

/// For a rig whose helpers hold no skin, as after a new bind: they get their shares of it again.
Asset with_helpers_weighted(Context& context, const Specimen& specimen, const std::vector<bool>& rigid, int influences);

/// The least share of its cross-section that the bone keeps when it is twisted by 120°: a forearm by its hand.
float section_kept(Backend& backend, const Subject& subject, int bone);

}  // namespace sinew
