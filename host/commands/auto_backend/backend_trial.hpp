// `BackendChoice::automatic`: a card is used only once it has made the CPU's rigs on this machine, and faster.
#pragma once

#include <memory>

#include "io/model.hpp"
#include "sinew/rig.hpp"

namespace sinew {

/// A backend on the job's GPU, if the choice is automatic and a trial found the GPU better for such work. Otherwise,
/// or if it cannot start, null.
std::unique_ptr<Backend> trusted_card(const RunOptions& run, std::size_t triangles);

/// If the choice is automatic and a trial needs such work, fits and skins the model on both backends and records what
/// it finds. It throws only if the job is cancelled.
void try_card_if_due(Context& context, const Model& model, const RigOptions& options);

}  // namespace sinew
