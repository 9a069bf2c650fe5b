// The pose tests and the repairs, as jobs run them. Results go in the job's report.
#pragma once

#include "commands/stages.hpp"
#include "io/gltf/rig_notes.hpp"

namespace sinew {

/// Refuses options that no model could satisfy, and names the preview as an output.
void check_options(Job& job, const ProofOptions& options);

/// From now on, `weigh` tests its weights on their coarse level, and with `refine` mends them there.
void test_while_weighing(Job& job, const RigNotes& notes, const ProofOptions& options, bool refine);

/// Repairs the skinned asset, runs all the tests on its whole mesh, draws the preview and adds the test clip, as the
/// options ask. `mesh` is the asset flattened.
Asset prove_fully(Job& job, Asset asset, const Mesh& mesh, const ProofOptions& options,
                  const std::vector<bool>& rigid = {});

/// For an asset that was just rigged: likewise if the options need the whole mesh. If not, only the structure checks
/// are added to what `test_while_weighing` found.
Asset prove_new_rig(Job& job, const Asset& asset, const Mesh& mesh, const Body& body, const Weights& weights,
                    const ProofOptions& options, const std::vector<bool>& rigid);

}  // namespace sinew
