#pragma once

#include "io/gltf/scene/scene.hpp"

namespace sinew {

/// Moves a primitive's positions, normals, tangents and morph targets through `maps`, into new accessors of
/// `document`. The order of its vertices is kept. A mirror reverses its triangles, so that they still face outward.
void bake_primitive(Document& document, Json& primitive, const VertexMaps& maps);

}  // namespace sinew
