// What the automatic backend has found on this machine, kept in the user's cache with a line for each rig.
#pragma once

#include <optional>
#include <string>

#include "sinew/devices.hpp"

namespace sinew {

/// The rigs so far for a card, as `card_key` names it, with the choice that follows from them.
std::optional<BackendTrial> recorded_trial(const std::string& card, bool many_jobs);

/// Whether a finding would be remembered. If not, no trial is worth its time.
bool can_record_trials();

/// Adds one rig. Several processes may do so at once.
void record_trial(const std::string& card, const BackendTrial& rig);

}  // namespace sinew
