// The formats besides plain glTF. docs/export.md says what each holds. Each adds to `dropped` what it has no place for.
#pragma once

#include <string>
#include <vector>

#include "io/asset.hpp"
#include "io/zip_archive.hpp"

namespace sinew {

struct Machine;

/// Binary FBX 7.4, in centimetres. Some engines take an end marker for a bone, so those can be left out.
Bytes encode_fbx(Context& context, const Asset& asset, bool end_markers, std::vector<std::string>& dropped);

/// A USD layer in text, with no name, and then the images that it expects beside it. Their names start with `prefix`.
/// With `back_faces`, a two-sided face becomes two faces.
std::vector<NamedBytes> encode_usd(Context& context, const Asset& asset, const std::string& prefix, bool back_faces,
                                   std::vector<std::string>& dropped);

/// An OBJ in world space, with no name, and then its images and materials, whose names start with `prefix`. Each joint
/// of the mechanism is an object.
std::vector<NamedBytes> encode_obj(Context& context, const Asset& asset, const Machine& machine,
                                   const std::string& prefix, std::vector<std::string>& dropped);

/// The file "sinew-pivots/1", which says how the objects of an OBJ move.
std::string encode_pivots(const Machine& machine);

std::vector<Bytes> encode_usdz(Context& context, const Asset& asset, bool back_faces,
                               std::vector<std::string>& dropped);

/// A GLB file with KHR_mesh_quantization and EXT_meshopt_compression. Vertices and triangles are put in the order that
/// packs and draws best.
std::vector<Bytes> encode_packed_glb(const Asset& asset);

}  // namespace sinew
