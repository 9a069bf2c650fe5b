// Reading and assessing the anatomy of a rig that came in a file.
#pragma once

#include "io/model.hpp"
#include "skeleton/plausibility/assessment.hpp"
#include "skeleton/segmentation/scene_segmentation.hpp"

namespace sinew {

/// If neither notes nor the bones' names give the rig's plan, notes the plan and facing that its mesh is recognised as,
/// and returns the whole mesh's body and anatomy. A guess from the skeleton would change with the weights.
std::optional<SceneSegmentation> note_recognised_plan(Context& context, Model& model);

/// `rig` is `analysed`, with weights for `mesh`. `stated` is from its notes. `seen` is what `note_recognised_plan`
/// returned for this mesh, which then need not be recognised again.
Assessment assess_stored_rig(Context& context, const Mesh& mesh, const Rig& rig, Stated stated = {},
                             std::optional<SceneSegmentation> seen = {});

}  // namespace sinew
