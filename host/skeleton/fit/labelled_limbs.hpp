// The network says which limb is which and about where its joints are. The solid says exactly where.
#pragma once

#include "skeleton/label/labels.hpp"
#include "skeleton/trace/trunk.hpp"

namespace sinew::skeleton {

/// Puts left on +X and forelegs ahead, whichever way the user said that the body faces, and gives the two sides of a
/// symmetric body the same joints.
Labels tidy_labels(Labels labels, const Surface& surface);

inline bool is_stated(const Labels& labels, LimbKind kind) {
    return labels.limb(kind, 0).stated || labels.limb(kind, 1).stated;
}

/// The traced limbs that run along the network's joints, cut short of anything that they hold. Where none does, because
/// the limb is fused, robed or hidden, one is made from the joints. A side is empty only if the body lacks that limb,
/// and neither its plan nor that limb was stated.
Pair labelled_pair(const SkeletonBuilder& builder, LimbKind kind);

/// Straight runs between corners, with the solid's depth along them.
Path measured_line(const Space& space, const std::vector<Vec3>& corners);

/// The trunk through `hips` and `chest`. If its line misses the labelled skull, because it
/// follows a horn, a jaw or an arm, it is led there instead.
Trunk labelled_trunk(const Figure& figure, const Labels& labels, Vec3 hips, Vec3 chest);

/// Where on the trunk's line the labelled head begins. Nothing if that is far from the line.
std::optional<float> labelled_head(const Labels& labels, const Trunk& trunk);

/// `point`, moved into the solid and across `axis` to the middle of the cross-section, wherever the skin is within
/// `reach` on both sides.
Vec3 centred(const Space& space, Vec3 point, Vec3 axis, float reach);

}  // namespace sinew::skeleton
