// From any model to solids for a printer: in millimetres, with Z up, standing on z = 0.
#pragma once

#include "io/asset.hpp"
#include "sinew/print.hpp"
#include "sinew/report.hpp"

namespace sinew {

/// A piece for each solid. The measures go in `report.print`, and thin walls and tight gaps become warnings.
Mesh printable_solids(Context& context, const Asset& asset, const PrintOptions& options, bool articulated,
                      Report& report);

/// Binary STL.
std::string stl_file(const Mesh& solids);

/// All the solids are shells of one mesh. PrusaSlicer would lay separate objects out apart, even as components of one.
std::string three_mf_file(const Mesh& solids, const std::string& copyright);

}  // namespace sinew
