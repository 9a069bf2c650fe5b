#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "sinew/export.hpp"
#include "sinew/geometry.hpp"
#include "sinew/options.hpp"

namespace sinew {

struct CheckOptions {
    RunOptions run;
    std::vector<std::filesystem::path> texture_folders;  ///< Searched for textures that are not beside the model.
    BodyOptions body;
};

enum class Severity {
    note,     ///< Worth knowing; the rig will be sound.
    warning,  ///< The rig will be worse for it, or `rig` needs an option.
    error,    ///< There is nothing to rig.
};

struct Finding {
    std::string kind;  ///< A fixed word, such as "holes". docs/check.md lists them.
    Severity severity = Severity::note;
    std::string place;            ///< In words, such as "left elbow" or "the whole model".
    Vec3 position;                ///< In world space. Where there are several such faults, the greatest or the first.
    std::string message, remedy;  ///< Whole sentences.
};

struct PlanFit {
    std::string plan;
    float score = 0;     ///< From 0 to 1.
    std::string reason;  ///< What speaks most against it, as a clause. May be empty.
};

/// Whether a model can be rigged, as what, and at what cost.
struct Checkup {
    std::filesystem::path input;
    std::string backend;
    std::string plan;            ///< "none" if there is nothing to rig.
    float confidence = 0;        ///< From 0 to 1.
    std::string reason;          ///< For the plan, as a clause.
    std::vector<PlanFit> plans;  ///< The best first.

    Vec3 up, forward;    ///< The creature's own, as unit vectors of the world.
    Vec3 size;           ///< Its width, height and depth, in the file's units.
    float symmetry = 0;  ///< The share of its skin that mirrors the other side.
    std::string pose;    ///< "t", "a", "arms_down" or "other".
    std::size_t vertices = 0, triangles = 0, shells = 0;
    std::size_t joints = 0;              ///< How many `rig` would make.
    std::vector<std::string> materials;  ///< One for each slot. A name may be empty.
    std::vector<Finding> findings;       ///< The gravest first.

    double rig_seconds = 0;     ///< An estimate for `rig` with these options, on this machine as busy as it is now.
    std::size_t rig_bytes = 0;  ///< Likewise, of its peak memory.
};

/// Audits the model in `input` and writes nothing. A thing that is no creature is an answer, not a failure. Throws
/// `Error` if the model cannot be read.
SINEW_API Checkup check(const std::filesystem::path& input, const CheckOptions& options = {});

/// As a JSON document in valid UTF-8, which docs/check.md describes.
SINEW_API std::string to_json(const Checkup& checkup);

/// "note", "warning" or "error".
SINEW_API const char* name_of(Severity severity);

}  // namespace sinew
