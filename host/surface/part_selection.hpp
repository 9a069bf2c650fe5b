// Part selectors: how a user names a part of a model.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/mesh.hpp"
#include "surface/surface.hpp"

namespace sinew {

/// The surface's points in a part, ascending. Refuses a selector that is malformed or that selects nothing.
///
///     NAME                      every node, mesh or material of that name; * stands for any text
///     node:NAME, mesh:NAME, material:NAME
///     shell:N                   the Nth largest connected piece, by area, from 1
///     shell:X,Y,Z               the connected piece with the vertex nearest to a point
///     box:X0,Y0,Z0,X1,Y1,Z1     the vertices between two corners
///     sphere:X,Y,Z,RADIUS       the vertices in a ball
///
/// Coordinates are in the world's space and units.
std::vector<std::uint32_t> select_part(const Context& context, const Mesh& mesh, const Surface& surface,
                                       const std::string& selector);

/// Whether `name` is `pattern`, in which * stands for any text.
bool matches_pattern(const std::string& pattern, const std::string& name);

}  // namespace sinew
