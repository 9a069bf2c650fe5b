// Assessing a rig that came in a file.
#pragma once

#include "core/context.hpp"
#include "skeleton/plausibility/assessment.hpp"

namespace sinew {

/// `rig` is `analysed`, with weights for `mesh`. `stated` is from its notes.
Assessment assess_stored_rig(Context& context, const Mesh& mesh, const Rig& rig, Stated stated = {});

}  // namespace sinew
