// The table of symptoms: what each means, what causes and mends it, and when it counts.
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
std::optional<RigFinding> judged(const Thresholds& thresholds, const std::string& symptom, float value);

/// Sorts the findings, the worst first, and sets the verdict.
void settle_verdict(Diagnosis& diagnosis);

}  // namespace sinew
