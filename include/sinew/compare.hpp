// Weighting methods side by side, over a folder of artists' rigs.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "sinew/evaluate.hpp"

namespace sinew {

/// A method to run, or a folder of weights that another tool made. Give `method` or `weights`, not both.
struct Contender {
    std::string method;
    std::map<std::string, double> parameters;  ///< Of the method. In a result, those left at their presets too.
    std::filesystem::path weights;
    std::string label;  ///< If empty, it is made from the rest.
};

struct CompareOptions {
    RunOptions run;                     ///< Each stage of its progress is a model's name.
    std::vector<Contender> contenders;  ///< If empty, every method with its presets.
    PoseOptions poses;
    int influences = 4;  ///< For the methods. Other tools' weights are measured as they come.
    int repeats = 1;     ///< A method's time is the best of this many runs.
    int heat_maps = 12;  ///< The most models that the page pictures.
};

/// One contender on one model.
struct Trial {
    std::string model;      ///< Relative to the folder.
    std::string contender;  ///< Its label.
    std::size_t vertices = 0, joints = 0;
    bool random_poses = false;
    std::string backend;  ///< Empty for another tool's weights.
    Measures measures;    ///< With "seconds" where that is known.
    std::string failure;  ///< Why there are no measures.
};

/// One contender on all the models.
struct Standing {
    Contender contender;
    std::size_t finished = 0, failed = 0;
    Measures means;  ///< Of the measures that every finished trial has.
};

struct Comparison {
    std::filesystem::path folder;
    std::string engine, hardware;  ///< The library's version; the processor, and any GPU that was used.
    int threads = 0, influences = 0, repeats = 0;
    PoseOptions poses;
    std::vector<Standing> standings;
    std::vector<Trial> trials;         ///< models × contenders
    std::vector<std::string> skipped;  ///< Models with no skin.
    std::vector<std::string> warnings;
};

/// Runs each contender on each rigged model in `folder` and its subfolders, and writes results.csv, results.json and
/// index.html into the folder `output`. A model or method that fails is counted, and the rest go on. Throws `Error`.
SINEW_API Comparison compare(const std::filesystem::path& folder, const std::filesystem::path& output,
                             const CompareOptions& options = {});

SINEW_API std::string to_json(const Comparison& comparison);

}  // namespace sinew
