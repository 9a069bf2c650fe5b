#pragma once

#include <filesystem>
#include <optional>

#include "sinew/animate.hpp"
#include "sinew/control.hpp"
#include "sinew/export.hpp"
#include "sinew/options.hpp"
#include "sinew/report.hpp"

namespace sinew {

struct RigOptions {
    RunOptions run;
    FileOptions files;
    DeliveryOptions delivery;
    BodyOptions body;
    ControlOptions control;
    WeightOptions weights;
    ProofOptions proof;
    bool refine = true;               ///< Refine the weights where the pose tests find fault.
    std::vector<StatedJoint> joints;  ///< Of a mechanism.
    ClipOptions motion;
    bool controls = false;                ///< Add IK targets and poles, as nodes that carry no weight.
    bool replace = false;                 ///< Discard a skin that the input already has, rather than refuse it.
    bool force = false;                   ///< Rig the model even if it does not look like a creature.
    std::filesystem::path save_skeleton;  ///< If not empty, the skeleton is also written here, as editable JSON.
    /// Add a jaw, eyes and face shapes, as docs/faces.md describes. Unset, the film and avatar profiles do.
    std::optional<bool> face;
};

/// Sets the options that a brief file states, adds to the lists that it has items for, and leaves the rest alone.
/// docs/control.md gives the format. Throws `Error`.
SINEW_API void apply_brief(const std::filesystem::path& file, RigOptions& options);

/// Finds a skeleton and skin weights for the model in `input`, and writes the skinned model to `output`, whose
/// extension picks the format. Throws `Error`. Several jobs may run at once.
SINEW_API Report rig(const std::filesystem::path& input, const std::filesystem::path& output,
                     const RigOptions& options = {});

}  // namespace sinew
