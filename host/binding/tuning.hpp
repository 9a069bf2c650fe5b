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
    tuning.choice[cue_distance] = -3.0F;
    tuning.choice[cue_facing] = 5.8F;
    tuning.choice[cue_slant] = -2.3F;
    tuning.choice[cue_detour] = -4.0F;
    tuning.choice[cue_runner_up] = -2.5F;
    tuning.choice[cue_past_end] = -1.3F;
    tuning.choice[cue_behind] = 0.45F;
    tuning.choice[cue_tip] = -5.0F;
    tuning.choice[cue_outlier] = -2.4F;
    tuning.choice[cue_enclosed] = 5.4F;
    tuning.choice[cue_neck] = -1.8F;
    tuning.heat[cue_one] = 1.2F;
    tuning.heat[cue_distance] = -1.77F;
    tuning.heat[cue_facing] = 2.0F;
    tuning.heat[cue_beyond] = -0.85F;
    tuning.heat[cue_neck] = -2.3F;
    tuning.heat[cue_depth] = -0.3F;
    tuning.heat[cue_held] = 1.2F;
    tuning.heat[cue_hidden] = -1.7F;
    tuning.spring = {2.0F, -7.4F, -8.7F, -4.7F};
    tuning.floor = 0.024F;
    tuning.rigid_share = 0.7F;
    tuning.rigid_need = 0.3F;
    return tuning;
}

}  // namespace sinew
