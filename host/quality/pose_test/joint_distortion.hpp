// Posing a skinned surface, and the distortion of a joint's region under one rotation.
#pragma once

#include "kernels/skin/trials.hpp"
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

RegionDistortion region_distortion(const RegionChange& change, const Fold& fold);

/// The rig's joints and correctives, with no trial yet.
PoseTrials empty_trials(const SkinnedSurface& skinned);

/// Turns one joint, with its helpers and correctives, and measures [first, end) of `regions.triangles`.
void add_region_trial(const SkinnedSurface& skinned, int joint, Quat rotation, std::size_t first, std::size_t end,
                      RegionTrials& regions);

/// The weight of each corrective in the pose.
void add_morph_weights(const Rig& rig, const Pose& pose, std::vector<float>& weights);

/// Each region under its own rotation and with its own weights, in one call of the backend.
std::vector<RegionDistortion> measure_regions(Backend& backend, const SkinnedSurface& skinned,
                                              std::span<const JointRegion> regions, std::span<const Quat> rotations);

/// The region's posed points, as rotations × points, with helpers and correctives applied.
std::vector<Vec3> pose_region(Backend& backend, const SkinnedSurface& skinned, const JointRegion& region,
                              std::span<const Quat> rotations);

/// The whole surface in a pose, with helpers and correctives following their rules.
std::vector<Vec3> pose_surface(Backend& backend, const StagedMesh& mesh, const SkinnedSurface& skinned,
                               const Pose& pose);

}  // namespace sinew
