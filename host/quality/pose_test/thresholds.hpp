// The table of symptoms: default thresholds, causes and remedies.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sinew/diagnosis.hpp"

namespace sinew {

std::vector<std::string> symptom_names();

/// `given`, with the presets of the symptoms that it leaves out.
Thresholds complete_thresholds(Thresholds given);

/// A finding with its severity, limit, cause and remedy, if `value` is above one of the symptom's thresholds.
/// Its severity is `pass` if it is only worth a note.
std::optional<RigFinding> threshold_finding(const Thresholds& thresholds, const std::string& symptom, float value);

/// Sorts the findings, the worst first, moves those that pass to the notes, and sets the verdict.
void set_verdict(Diagnosis& diagnosis);

}  // namespace sinew
