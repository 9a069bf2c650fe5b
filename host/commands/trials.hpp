// Every contender of a comparison on every model.
#pragma once

#include <map>
#include <string>

#include "commands/job.hpp"
#include "sinew/compare.hpp"

namespace sinew {

/// Fills in the trials and the skipped models, and returns a PNG for some of the trials, by their place. `options`
/// holds complete contenders. Whatever goes wrong with a model or a method is recorded in its trial.
std::map<std::size_t, std::string> try_all_models(Job& job, const CompareOptions& options, Comparison& comparison);

}  // namespace sinew
