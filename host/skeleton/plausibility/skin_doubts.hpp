// Whether each limb's skin follows that limb's bones.
#pragma once

#include <vector>

#include "rig/rig.hpp"
#include "skeleton/plausibility/doubts.hpp"
#include "skeleton/plausibility/prediction.hpp"

namespace sinew {

/// Points spread evenly over a mesh, held by their triangles, so that they outlast a change of its rest pose.
struct SkinSamples {
    struct Sample {
        Triangle triangle;
        Vec3 barycentric;
    };
    /// A sample that the network takes for a shin, a forearm or what lies beyond.
    struct OnLimb {
        std::size_t sample = 0;
        skeleton::LimbKind kind = skeleton::LimbKind::leg;
        std::size_t side = 0;
    };

    std::vector<Sample> samples;
    std::vector<OnLimb> on_limbs;
};

/// `figure` marks the points to sample, and is empty for all.
SkinSamples sample_skin(const Mesh& mesh, const std::vector<bool>& figure,
                        std::span<const skeleton::TokenLabel> tokens);

/// The rig's weights are for the mesh that was sampled.
void add_skin_doubts(const SkinSamples& skin, const Rig& rig, Doubts& doubts);

}  // namespace sinew
