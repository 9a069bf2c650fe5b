// Checks of a model before rigging.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/gltf/scene/asset_summary.hpp"
#include "rig/t_pose.hpp"
#include "sinew/check.hpp"
#include "skeleton/anatomy.hpp"

namespace sinew {

/// The results of the stages before binding.
struct CheckInputs {
    const Mesh& mesh;
    const AssetSummary& inventory;
    std::optional<Skeleton> old_rig;  ///< In the world.
    const Surface& surface;
    const Volume& volume;
    const Anatomy& anatomy;
    const Skeleton& skeleton;  ///< As fitted, in body space. Empty for a non-creature.
    Stance stance;             ///< In the world.
    const std::vector<std::string>& warnings;
    /// Of the stages that `rig` begins with, up to the skeleton.
    std::vector<std::pair<std::string, double>> stage_seconds;
    std::vector<Finding> scene_findings;  ///< Of scenery and other figures, which `surface` leaves out.
};

/// Fills all but the input and the backend.
Checkup check_model(const CheckInputs& inputs);

}  // namespace sinew
