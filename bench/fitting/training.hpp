#pragma once

#include <span>
#include <string>

#include "bench/fitting/sample.hpp"

namespace sinew::fitting {

/// Fits to every sample that is not by the author `left_out`. It starts from plain bone heat, not from the shipped
/// tuning, which has seen every author.
Tuning fit_tuning(Backend& backend, std::span<const Sample> samples, const std::string& left_out);

/// The statements of `fitted_tuning`.
std::string source_of(Tuning tuning);

}  // namespace sinew::fitting
