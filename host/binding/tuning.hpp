// The fitted numbers of the default method. docs/methods.md says how they were fitted, and to whose models.
#pragma once

#include "contacts.hpp"
#include "cues.hpp"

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
    tuning.choice[cue_distance] = -3.001F;
    tuning.choice[cue_facing] = 6.201F;
    tuning.choice[cue_slant] = -2.936F;
    tuning.choice[cue_detour] = -5.000F;
    tuning.choice[cue_runner_up] = -2.513F;
    tuning.choice[cue_past_end] = -1.925F;
    tuning.choice[cue_behind] = -0.155F;
    tuning.choice[cue_tip] = -0.914F;
    tuning.choice[cue_outlier] = -4.055F;
    tuning.choice[cue_enclosed] = 10.916F;
    tuning.choice[cue_neck] = -2.774F;
    tuning.heat[cue_one] = 1.174F;
    tuning.heat[cue_distance] = -1.576F;
    tuning.heat[cue_facing] = 2.703F;
    tuning.heat[cue_beyond] = -0.986F;
    tuning.heat[cue_neck] = -5.000F;
    tuning.heat[cue_depth] = -0.345F;
    tuning.heat[cue_held] = 0.450F;
    tuning.heat[cue_hidden] = -0.845F;
    tuning.spring[contact_one] = 4.500F;
    tuning.spring[contact_gap] = -8.000F;
    tuning.spring[contact_slant] = -15.000F;
    tuning.spring[contact_discord] = -14.332F;
    tuning.floor = 0.023F;
    tuning.rigid_share = 0.652F;
    tuning.rigid_need = 0.119F;
    return tuning;
}

}  // namespace sinew
