// The pose tests and the repairs on a whole mesh, as the user's options direct.
#pragma once

#include "io/model.hpp"
#include "sinew/diagnosis.hpp"
#include "sinew/options.hpp"

namespace sinew {

/// Refuses options that no model could satisfy.
void check_options(const Context& context, const ProofOptions& options);

struct TestedAsset {
    Asset asset;  ///< Repaired.
    Rig rig;      ///< If its skin is too broken to pose, only the skeleton.
    Diagnosis diagnosis;
    std::vector<RepairOutcome> repairs;
    std::string preview;  ///< A PNG, if one was asked for.
};

/// `earlier` are repairs that have been made already. `rigid` is empty, or marks the points that must not twist.
/// `posed_as` is as for `make_test_model`.
TestedAsset test_and_repair(Context& context, const Model& model, int influences, const ProofOptions& options,
                            std::vector<RepairOutcome> earlier = {}, const std::vector<bool>& rigid = {},
                            const Rig* posed_as = nullptr);

/// The asset with a clip that takes each joint of its `analysed` rig through its range.
Asset with_test_clip(Context& context, const Asset& asset, const Rig& rig);

}  // namespace sinew
