// The skinning stage of `rig`: solve, refine, interpolate and test.
#pragma once

#include "sinew/diagnosis.hpp"
#include "skinning/scene_weights.hpp"

namespace sinew {

struct SkinningResult {
    Weights weights;  ///< For each point of the model's mesh.
    /// Of those weights. Nothing where the coarse level cannot stand for the model: a method from outside has none,
    /// and other figures are not on it.
    std::optional<Diagnosis> diagnosis;
    std::vector<RepairOutcome> repairs;
};

/// `thresholds` are complete.
SkinningResult skin_model(Context& context, const FittedModel& fitted, const WeightOptions& options,
                          const Thresholds& thresholds, bool refine);

}  // namespace sinew
