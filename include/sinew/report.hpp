#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "sinew/diagnosis.hpp"
#include "sinew/export.hpp"
#include "sinew/mechanism.hpp"
#include "sinew/print.hpp"
#include "sinew/skeleton.hpp"

namespace sinew {

struct StageTime {
    std::string name;
    double seconds = 0;
};

/// Another way to read the body, as the options that would ask for it.
struct Alternative {
    std::string plan, up, forward;
    float score = 0;  ///< The anatomy network's probability.
};

/// What a finished job did.
struct Report {
    std::string command;  ///< The job, such as "rig".
    std::filesystem::path input, output;
    std::vector<std::filesystem::path> sources;  ///< Every file that the job read. Not in the JSON.
    std::string plan;                            ///< The body plan; "other" for a skeleton that follows none.
    std::string backend;                         ///< The one that did the work: "cpu" or "cuda".
    std::string backend_note;                    ///< Why the CPU did work that was meant for a GPU. Otherwise empty.
    int threads = 0;

    std::size_t vertices = 0, triangles = 0;  ///< Of the input's scene, with every instance counted.
    std::string method;                       ///< How the weights were made.
    int influences = 0;                       ///< The limit on joints for one vertex.
    Skeleton skeleton;                        ///< In the output's world space.
    std::vector<Articulation> articulations;  ///< Of a mechanism: one for each joint.

    std::string profile;                 ///< The export profile; empty if there was none.
    std::vector<std::string> changes;    ///< What the profile and the placing changed, in whole sentences.
    std::optional<Diagnosis> diagnosis;  ///< Of a job that tests its rig.
    std::vector<RepairOutcome> repairs;
    std::string up, forward;  ///< Of `rig`: the axes of the input along which the creature stands and faces.
    std::vector<Alternative> alternatives;  ///< Of `rig`, the likeliest first.
    std::optional<PrintMeasures> print;     ///< Of the print profiles.

    std::vector<std::string> clips;      ///< The names of those that the job made.
    std::vector<std::string> one_shots;  ///< Those of `clips` that do not loop.

    std::vector<std::string> warnings;  ///< Whole sentences.
    std::vector<std::string> dropped;   ///< What went with a skin that was replaced.
    std::vector<StageTime> stages;      ///< In the order in which they began.
    double seconds = 0;                 ///< The whole job, by the wall clock.
};

/// The report as a JSON document in valid UTF-8, as docs/files.md describes it.
SINEW_API std::string to_json(const Report& report);

}  // namespace sinew
