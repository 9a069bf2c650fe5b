#pragma once

#include <span>

#include "datasets/creature.hpp"
#include "datasets/field.hpp"

namespace sinew::datasets {

/// Meshes the field with about this many triangles, and fills in `creature`'s points, triangles, normals, colours and
/// weights.
void mesh_field(std::span<const Shape> shapes, int triangles, Creature& creature);

}  // namespace sinew::datasets
