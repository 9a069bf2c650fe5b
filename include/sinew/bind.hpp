#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sinew/export.hpp"
#include "sinew/options.hpp"
#include "sinew/report.hpp"

namespace sinew {

struct BindOptions {
    RunOptions run;
    FileOptions files;
    DeliveryOptions delivery;
    WeightOptions weights;
    std::filesystem::path skeleton;   ///< A skinned model or a skeleton file. If empty, the input's own skeleton.
    bool replace = false;             ///< With `skeleton`: discard a skin that the input has, rather than refuse it.
    std::filesystem::path landmarks;  ///< Without `skeleton`: new places for the input's own joints. Its clips stay.

    // Any of these keeps the input's own weights, and changes only some. In a joint's name, * stands for any text.
    bool local = false;             ///< Change only the skin near the joints in `landmarks`, and the rigid parts.
    std::vector<std::string> only;  ///< Change only the skin that these joints held or should hold.
    std::vector<std::string> locked_joints;  ///< Each keeps its weight on every vertex.
    std::vector<std::string> locked_parts;   ///< Named as in `RigidPart`. Their vertices keep all their weights.
};

/// Finds skin weights for the model in `input` on a skeleton that exists already, and writes the skinned model to
/// `output`, whose extension picks the format. Throws `Error`. Several jobs may run at once.
/// Call it as `sinew::bind`: without the namespace, its arguments lead the compiler to `std::bind`.
SINEW_API Report bind(const std::filesystem::path& input, const std::filesystem::path& output,
                      const BindOptions& options = {});

}  // namespace sinew
