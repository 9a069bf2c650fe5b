// From a fitted skeleton to the one that the user asked for.
#pragma once

#include <map>
#include <optional>

#include "io/json/control_files.hpp"
#include "io/model.hpp"
#include "sinew/control.hpp"
#include "skeleton/chains/part_chain.hpp"
#include "skeleton/plausibility/assessment.hpp"
#include "skeleton/plausibility/hypotheses.hpp"
#include "skeleton/segmentation/scene_segmentation.hpp"

namespace sinew {

/// `ControlOptions`, with the files that they name read.
struct SkeletonOverrides {
    ControlOptions options;
    std::optional<Standard> standard;
    std::optional<Skeleton> reference;  ///< A skeleton to fit in place of our own.
    Landmarks landmarks;
    std::vector<std::string> rigid_parts;  ///< Their selectors. No chain is found on them.
};

/// A model with its skeleton: all that skinning needs.
struct FittedModel {
    Model model;
    VoxelizedMesh body;  ///< The lead figure's.
    SceneParts parts;
    Rig rig;        ///< It has no weights yet.
    Stance stance;  ///< In the world.

    std::vector<std::string> required;  ///< The roles that the naming standard wants skin on.
    std::vector<PartChain> chains;
    bool cut = false;  ///< Fused limbs were cut free.
    /// The points of each rigid part, once the model has moved from where its selector finds it.
    std::map<std::string, std::vector<std::uint32_t>> moved_parts;

    Assessment assessment;  ///< Of the skeleton, in the pose in which the model came.
    std::vector<Hypothesis> rivals;
};

/// `fitted` is in the body's space. Cutting limbs free replaces the model and the body.
FittedModel apply_overrides(Context& context, Model model, SceneSegmentation scene, const Skeleton& fitted,
                            const SkeletonOverrides& overrides);

}  // namespace sinew
