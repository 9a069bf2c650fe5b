// The fitted numbers of the default method. docs/methods.md says how they were fitted, and to whose models.
#pragma once

#include "skinning/methods/features.hpp"
#include "skinning/methods/shell_contacts.hpp"

namespace sinew {

struct Tuning {
    Cues choice{};         ///< A node's heat is shared between its bones as exp(choice · cues).
    Cues heat{};           ///< A bone gives its share of exp(heat · cues) for each `typical_radius` squared of area.
    ContactCues spring{};  ///< A contact's stiffness is exp(spring · cues) times its area over its radius squared.
    float floor = 0;       ///< Taken from every weight, so that a bone's reach ends.
    /// A shell is half rigid when one bone's mean weight on it is `rigid_share` + `rigid_need` × `ShellVote::needed`.
    float rigid_share = 0, rigid_need = 0;
};

/// As sinew-fit-weights prints it.
constexpr Tuning fitted_tuning() {
    Tuning tuning;
    tuning.choice[cue_distance] = -3.000F;
    tuning.choice[cue_facing] = 6.666F;
    tuning.choice[cue_slant] = -3.362F;
    tuning.choice[cue_detour] = -5.000F;
    tuning.choice[cue_runner_up] = -2.516F;
    tuning.choice[cue_past_end] = -1.535F;
    tuning.choice[cue_tip] = -1.500F;
    tuning.choice[cue_outlier] = -3.273F;
    tuning.choice[cue_enclosed] = 8.000F;
    tuning.heat[cue_one] = 1.107F;
    tuning.heat[cue_distance] = -1.561F;
    tuning.heat[cue_facing] = 2.581F;
    tuning.heat[cue_beyond] = -0.870F;
    tuning.heat[cue_neck] = -5.000F;
    tuning.heat[cue_depth] = -0.429F;
    tuning.heat[cue_held] = 0.589F;
    tuning.heat[cue_hidden] = -1.183F;
    tuning.spring[contact_one] = 4.500F;
    tuning.spring[contact_gap] = -8.000F;
    tuning.spring[contact_slant] = -15.000F;
    tuning.spring[contact_discord] = -15.000F;
    tuning.floor = 0.026F;
    tuning.rigid_share = 0.661F;
    tuning.rigid_need = 0.100F;
    return tuning;
}

}  // namespace sinew
