// Every contender of a comparison on one model.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "commands/job.hpp"
#include "sinew/compare.hpp"

namespace sinew {

/// The trials of one model, one for each contender. There are none if it has no skin.
struct ModelTrials {
    std::vector<Trial> trials;
    std::map<std::size_t, std::string> heat_maps;  ///< A PNG for each trial that finished, if they were asked for.
};

/// `options` holds complete contenders, and `model` is relative to the job's input. Whatever goes wrong with the model
/// or a method is recorded in the trials. `on_trial` is called before each, and may throw to end the comparison.
ModelTrials try_model(Job& job, const std::filesystem::path& model, const CompareOptions& options, bool with_heat_maps,
                      const std::function<void()>& on_trial);

}  // namespace sinew
