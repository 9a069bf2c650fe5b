// Helper joints and correctives, for jobs that give their rig new weights or a new mesh.
#pragma once

#include "commands/stages.hpp"
#include "io/gltf/rig_notes.hpp"

namespace sinew {

/// As `weigh`, but helpers get no weight: they lie on other bones, and would pull the solve apart.
Weights weigh_without_helpers(Job& job, const Mesh& mesh, const Body& body, const Skeleton& skeleton,
                              const RigNotes& notes, const WeightOptions& options);

/// For an asset with such weights: its helpers take their shares of the skin.
Asset weigh_helpers(Job& job, const Asset& asset, const Mesh& mesh, const std::vector<bool>& rigid, int influences);

/// The asset with correctives made for its present skin, and their keys in its clips.
Asset remake_correctives(Job& job, const Asset& asset);

}  // namespace sinew
