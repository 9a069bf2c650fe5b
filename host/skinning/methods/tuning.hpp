// The fitted parameters of the default method. docs/benchmarks.md gives the procedure and the training rigs.
#pragma once

#include "skinning/methods/features.hpp"
#include "skinning/methods/shell_contacts.hpp"

namespace sinew {

struct Tuning {
    Features choice{};         ///< A node's heat is divided among its bones by softmax(choice · features).
    Features heat{};           ///< The heat is exp(heat · features) per `typical_radius` squared of area.
    ContactFeatures spring{};  ///< The stiffness is exp(spring · features) × area / radius².
    float floor = 0;           ///< Subtracted from every weight, which gives each bone compact support.
    /// A shell is half rigid when one bone's mean weight on it is `rigid_threshold` + `rigid_need` ×
    /// `ShellVote::needed`.
    float rigid_threshold = 0, rigid_need = 0;
};

/// As sinew-fit-weights prints it.
constexpr Tuning fitted_tuning() {
    Tuning tuning;
    tuning.choice[feature_distance] = -3.000F;
    tuning.choice[feature_facing] = 6.666F;
    tuning.choice[feature_slant] = -3.362F;
    tuning.choice[feature_detour] = -5.000F;
    tuning.choice[feature_runner_up] = -2.516F;
    tuning.choice[feature_past_end] = -1.535F;
    tuning.choice[feature_tip] = -1.500F;
    tuning.choice[feature_outlier] = -3.273F;
    tuning.choice[feature_enclosed] = 8.000F;
    tuning.heat[feature_bias] = 1.107F;
    tuning.heat[feature_distance] = -1.561F;
    tuning.heat[feature_facing] = 2.581F;
    tuning.heat[feature_beyond] = -0.870F;
    tuning.heat[feature_narrowing] = -5.000F;
    tuning.heat[feature_depth] = -0.429F;
    tuning.heat[feature_shell_fraction] = 0.589F;
    tuning.heat[feature_occluded] = -1.183F;
    tuning.spring[contact_bias] = 4.500F;
    tuning.spring[contact_gap] = -8.000F;
    tuning.spring[contact_slant] = -15.000F;
    tuning.spring[contact_disagreement] = -15.000F;
    tuning.floor = 0.026F;
    tuning.rigid_threshold = 0.661F;
    tuning.rigid_need = 0.100F;
    return tuning;
}

}  // namespace sinew
