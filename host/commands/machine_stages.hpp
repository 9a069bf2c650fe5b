// What jobs do with a mechanism in place of a creature.
#pragma once

#include "commands/job.hpp"
#include "io/gltf/skin/mechanism_notes.hpp"
#include "sinew/check.hpp"
#include "sinew/rig.hpp"

namespace sinew {

/// Whether the options ask for a mechanism. Refuses those that mix a mechanism's with a creature's.
bool wants_mechanism(const Job& job, const RigOptions& options);

/// The rest of `rig`, once the input is read.
void rig_mechanism(Job& job, Model model, const RigOptions& options);

/// The rest of `test`.
void test_mechanism(Job& job, const Model& model, const ProofOptions& options);

/// The mechanism with the clip "operate".
Asset with_operation(Job& job, const Model& model, const ClipOptions& options);

/// For a model that is no creature: makes its plan "mechanical" if it has moving parts, or if that was `stated`.
void suggest_mechanism(Job& job, const Model& model, bool stated, Checkup& checkup);

}  // namespace sinew
