// From any model to solids for a printer: in millimetres, with Z up, standing on z = 0.
#pragma once

#include "io/asset.hpp"
#include "sinew/print.hpp"

namespace sinew {

struct Print {
    Mesh solids;  ///< Closed shells, one after another.
    PrintMeasures measures;
    std::vector<std::string> changes;  ///< What was done to the model, in sentences.
};

/// Thin walls and joints that were left solid become warnings.
Print make_print(Context& context, const Asset& asset, const PrintOptions& options, bool articulated);

/// Binary STL.
std::string stl_file(const Mesh& solids);

/// All the solids are shells of one mesh. PrusaSlicer would lay separate objects out apart, even as components of one.
std::string three_mf_file(const Mesh& solids, const std::string& copyright);

}  // namespace sinew
