// Documents from and to glTF's two containers.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/gltf/document.hpp"
#include "io/resolver.hpp"

namespace sinew {

inline constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";
inline constexpr std::string_view meshopt_extension = "EXT_meshopt_compression";
inline constexpr std::uint32_t glb_version = 2;
inline constexpr std::size_t glb_header_size = 12, glb_chunk_header_size = 8;

/// A buffer of this size or more begins at a multiple of the step. So it seldom moves when a rig is added to the JSON
/// before it, and can be written ahead.
inline constexpr std::size_t large_glb_bytes = 2 << 20, large_glb_step = 64 << 10;

/// Loads a .glb or .gltf file's buffers and images, and decodes meshopt data. Draco data is left as it is.
Document parse_gltf(const Bytes& file, Resolver& resolver, std::vector<std::string>& warnings);

/// Refuses a document whose counts are past the limits. It needs valid references and a scene, and none of the data.
void check_declared_sizes(const Document& document);

/// The part of that which counts what the default scene shows.
void check_shown_sizes(const Document& document);

bool has_draco_meshes(Json& json);

/// Checks every index between the document's arrays.
void validate_references(Json& json);

/// Gives the document a default scene if it has none, and makes each scene list its roots once.
void ensure_scene(Json& json);

/// Checks everything but the values inside accessors, and gives the document a default scene if it has none.
void validate_document(Document& document);

/// The file, in parts that share the document's data. A view that has the meshopt extension holds the packed bytes.
std::vector<Bytes> encode_glb(const Document& document);

/// Likewise, as one JSON file with its buffer embedded.
std::vector<Bytes> encode_gltf(const Document& document);

}  // namespace sinew
