// The skinning stage of `rig`: solve, refine, interpolate and test.
#pragma once

#include <tuple>

#include "quality/pose_test/skinned_surface.hpp"
#include "skinning/repair/test_and_repair.hpp"
#include "skinning/scene_weights.hpp"

namespace sinew {

struct SkinningResult {
    Weights weights;  ///< For each point of the model's mesh.
    /// Of those weights. Nothing where the coarse level cannot stand for the model: a method from outside has none,
    /// and other figures are not on it.
    std::optional<Diagnosis> diagnosis;
    std::vector<RepairOutcome> repairs;
    std::optional<SkinnedSurface> tested;  ///< With a diagnosis: the coarse level, with those weights.
};

/// The failures, the findings, and how far they are above their limits: to compare in that order.
std::tuple<std::ptrdiff_t, std::size_t, float> badness(const Diagnosis& diagnosis);

/// `thresholds` are complete.
SkinningResult skin_model(Context& context, const FittedModel& fitted, const WeightOptions& options,
                          const Thresholds& thresholds, bool refine);

/// Tests and repairs `asset`, into which `rig` was written for `mesh`. The diagnosis of `skinning` serves, with the
/// checks of the stored skin, unless the options need the whole mesh. `rigid` is as for `test_and_repair`.
TestedAsset test_written_rig(Context& context, const Asset& asset, const Mesh& mesh, Rig rig, SkinningResult skinning,
                             const ProofOptions& options, const std::vector<bool>& rigid);

}  // namespace sinew
