// What the skeleton stage builds up, and the skinning stage works on.
#pragma once

#include <map>

#include "io/model.hpp"
#include "skeleton/chains/part_chain.hpp"
#include "skeleton/equipment/held_things.hpp"
#include "skeleton/plausibility/hypotheses.hpp"
#include "skeleton/segmentation/scene_segmentation.hpp"

namespace sinew {

/// A model with the figure that was found in it, and that figure's rig, which has no weights yet.
struct FittedModel : SkinnedModel, SceneSegmentation {
    Stance stance;  ///< In the world.

    std::vector<std::string> required;  ///< The roles that the naming standard wants skin on.
    std::vector<HeldThing> held;
    std::vector<PartChain> chains;
    bool cut = false;  ///< Fused limbs were cut free.
    /// The points of each rigid part, once the model has moved from where its selector finds it.
    std::map<std::string, std::vector<std::uint32_t>> moved_parts;

    Assessment assessment;  ///< Of the skeleton, in the pose in which the model came.
    std::vector<Hypothesis> rivals;

    std::vector<bool> movable;  ///< For each joint: no landmark, given skeleton or rest pose has placed it.
};

/// Edits the mesh and makes the body anew. `skeleton` and the anatomy are in the body's space, and follow it.
void edit_figure(Context& context, FittedModel& fitted, std::span<const PieceEdit> edits, Skeleton& skeleton);

}  // namespace sinew
