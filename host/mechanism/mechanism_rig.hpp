// A mechanism's rig, test and clip, as the user's options direct.
#pragma once

#include "io/gltf/skin/mechanism_notes.hpp"
#include "io/model.hpp"
#include "sinew/check.hpp"
#include "sinew/rig.hpp"

namespace sinew {

/// Whether the options, or a profile that is for mechanisms, ask for one. Refuses a mix with a creature's options.
bool wants_mechanism(const Context& context, const RigOptions& options, bool profile_asks);

/// For a model that is no creature: its machine, if it evidently is one and no option is for a creature.
std::optional<Machine> evident_mechanism(Context& context, const Model& model, const RigOptions& options);

/// Finds the parts and their joints. Cutting a stated part free changes the model.
Machine fit_mechanism(Context& context, Model& model, const RigOptions& options);

/// Each point follows one joint.
Rig rig_of(const Machine& machine);

/// Takes each joint to each end of its range.
Diagnosis test_mechanism(Context& context, const Mesh& mesh, const Machine& machine, const ProofOptions& options);

/// The mechanism with the clip "operate".
Asset with_operation(Context& context, const Asset& asset, const Machine& machine, const ClipOptions& options);

/// For a model that is no creature: makes its plan mechanical if it evidently is, or if the options say so.
void suggest_mechanism(Context& context, const Model& model, const BodyOptions& options, Checkup& checkup);

}  // namespace sinew
