// From a fitted skeleton to the one that the user asked for.
#pragma once

#include <optional>

#include "face/head.hpp"
#include "io/json/control_files.hpp"
#include "sinew/control.hpp"
#include "skeleton/fitted_model.hpp"

namespace sinew {

/// `ControlOptions`, with the files that they name read.
struct SkeletonOverrides {
    ControlOptions options;
    std::optional<Standard> standard;
    std::optional<Skeleton> reference;  ///< A skeleton to fit in place of our own.
    Landmarks landmarks;
    std::optional<FaceMarkers> face;       ///< If a face is wanted. It may mark nothing.
    bool ensemble = false;                 ///< Take the consensus of many fits, for `--quality best`.
    std::vector<std::string> rigid_parts;  ///< Their selectors. No chain is found on them.
};

/// Gives `fitted` its stance and its rig. `skeleton` is in the body's space. Cutting limbs free changes the mesh.
void apply_overrides(Context& context, FittedModel& fitted, const Skeleton& skeleton,
                     const SkeletonOverrides& overrides);

}  // namespace sinew
