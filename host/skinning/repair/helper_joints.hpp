// Twist and half-angle joints, which reduce the angle between the joints that any vertex blends.
#pragma once

#include "quality/pose_test/run_pose_tests.hpp"

namespace sinew {

/// Marks the welded points that lie in a rigid part. `rigid` is empty, or has a flag for each of `points`: the mesh
/// before any edge loops were cut in it.
std::vector<bool> rigid_points_of(const TestModel& model, std::span<const Vec3> points, const std::vector<bool>& rigid);

/// Each function lists the joints that got helpers in `changed`. It skips joints that have no weights or already have
/// such helpers.

/// Along forearms, upper arms and thighs. The `rigid` points keep their joint, and so does a shell that has only one.
Asset with_twist_joints(Context& context, const TestModel& model, const std::vector<bool>& rigid, int influences,
                        std::vector<int>& changed);

/// At shoulders, hips, elbows and knees.
Asset with_half_angle_joints(Context& context, const TestModel& model, int influences, std::vector<int>& changed);

/// For a rig whose helpers hold no skin, as after a new bind: they get their shares of it again.
Asset with_helpers_weighted(Context& context, const TestModel& model, const std::vector<bool>& rigid, int influences);

/// The least fraction of its cross-section that the bone keeps when it is twisted by 120°: a forearm by its hand.
float section_kept(Backend& backend, const SkinnedSurface& skinned, int bone);

}  // namespace sinew
