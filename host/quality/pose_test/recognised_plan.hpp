// The body plan of a rig that does not tell its own.
#pragma once

#include "io/model.hpp"

namespace sinew {

/// If neither notes nor the bones' names give the rig's plan, the asset with notes of the plan and facing that its mesh
/// is recognised as. A guess from the skeleton would change with the weights.
Asset with_recognised_plan(Context& context, const Model& model);

}  // namespace sinew
