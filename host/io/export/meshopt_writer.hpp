#pragma once

#include <vector>

#include "io/asset.hpp"
#include "io/bytes.hpp"

namespace sinew {

/// A GLB file with KHR_mesh_quantization and EXT_meshopt_compression. Vertices and triangles are put in the order that
/// packs and draws best.
std::vector<Bytes> encode_packed_glb(const Asset& asset);

}  // namespace sinew
