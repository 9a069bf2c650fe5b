// The distortion of a joint's region under one rotation.
#pragma once

#include "quality/pose_test/joint_regions.hpp"
#include "rig/pose.hpp"

namespace sinew {

struct RegionDistortion {
    float volume_lost = 0;          ///< Over `Fold::volume`; 0 where the skin has no fold.
    float stretch = 1, squash = 1;  ///< As in `JointMeasures`.
    float strain = 0;               ///< The integral of the squared change of edge length, over the fold's area.
    std::size_t flipped = 0;
    float flipped_share = 0;  ///< Of the fold's area, which is the skin within a diameter of it.
};

/// The region's posed points, as rotations × points, with helpers and correctives applied.
std::vector<Vec3> pose_region(Backend& backend, const SkinnedSurface& skinned, const JointRegion& region,
                              std::span<const Quat> rotations);

std::vector<RegionDistortion> measure_rotations(Backend& backend, const SkinnedSurface& skinned,
                                                const JointRegion& region, std::span<const Quat> rotations);

/// The whole surface in a pose, with helpers and correctives following their rules.
std::vector<Vec3> pose_surface(Backend& backend, const StagedMesh& mesh, const SkinnedSurface& skinned,
                               const Pose& pose);

}  // namespace sinew
