// Assessing a rig that came in a file.
#pragma once

#include "core/context.hpp"
#include "skeleton/plausibility/assessment.hpp"

namespace sinew {

/// `rig` is `analysed`, with weights for `mesh`.
Assessment assess_stored_rig(Context& context, const Mesh& mesh, const Rig& rig);

}  // namespace sinew
