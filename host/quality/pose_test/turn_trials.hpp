// What one turn of one joint does to its zone.
#pragma once

#include "quality/pose_test/zones.hpp"
#include "rig/pose.hpp"

namespace sinew {

struct TrialResult {
    float volume_lost = 0;          ///< Over `Fold::volume`; 0 where the skin has no fold.
    float stretch = 1, squash = 1;  ///< As in `JointMeasures`.
    float strain = 0;               ///< The integral of the squared change of edge length, over the fold's area.
    std::size_t flipped = 0;
    float flipped_share = 0;  ///< Of the fold's area, which is the skin within a diameter of it.
};

/// The zone's points for each turn, as turns × points, with helpers and correctives following their rules.
std::vector<Vec3> pose_zone(Backend& backend, const Subject& subject, const JointZone& zone,
                            std::span<const Quat> turns);

std::vector<TrialResult> try_turns(Backend& backend, const Subject& subject, const JointZone& zone,
                                   std::span<const Quat> turns);

/// The whole subject in a pose, with helpers and correctives following their rules.
std::vector<Vec3> pose_subject(Backend& backend, const StagedMesh& mesh, const Subject& subject, const Pose& pose);

}  // namespace sinew
