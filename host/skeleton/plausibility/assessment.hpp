// All that is known against a skeleton, kept until its weights are there to be judged too.
#pragma once

#include "skeleton/plausibility/skeleton_doubts.hpp"
#include "skeleton/plausibility/skin_doubts.hpp"

namespace sinew {

struct Assessment {
    Doubts doubts;
    SkinSamples skin;
    Stated stated;
};

/// `body` is made of the points of `mesh` that `figure` marks, or of all if it is empty.
inline Assessment assess_skeleton(const Mesh& mesh, const std::vector<bool>& figure, const VoxelizedMesh& body,
                                  const Prediction& prediction, const Rig& rig, Stated stated) {
    const std::span<const skeleton::TokenLabel> tokens = prediction.tokens;
    return {skeleton_doubts(body, prediction, rig, stated),
            sample_skin(mesh, figure, stated.joints ? tokens.first(0) : tokens), stated};
}

}  // namespace sinew
