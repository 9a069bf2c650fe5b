// What a file may ask of us. Each is far above real use.
#pragma once

#include <cstddef>

namespace sinew::limit {

inline constexpr std::size_t file_bytes = std::size_t{2} << 30;
inline constexpr std::size_t data_bytes = std::size_t{3} << 30;  ///< All of a model's data, decompressed.
inline constexpr std::size_t json_values = 20'000'000;
inline constexpr std::size_t json_depth = 128;
inline constexpr std::size_t triangles = 30'000'000;         ///< As shown, so each instance counts.
inline constexpr std::size_t vertices = 60'000'000;          ///< Likewise.
inline constexpr std::size_t pieces = 200'000;               ///< Likewise.
inline constexpr std::size_t morph_offsets = 1'000'000'000;  ///< Likewise: vertices × their morph targets.
inline constexpr std::size_t clip_numbers = 500'000'000;     ///< Times and values, for each channel that uses them.
inline constexpr std::size_t bind_matrices = 2'000'000;      ///< Over all skins.
inline constexpr std::size_t scenes = 1'000;
inline constexpr std::size_t nodes = 200'000;
inline constexpr std::size_t node_depth = 2'000;
inline constexpr std::size_t joints = 10'000;
inline constexpr std::size_t images = 10'000;
inline constexpr int image_side = 16'384;  ///< Pixels, for an image that must be converted.

// Our own JSON files, such as a skeleton or a brief.
inline constexpr std::size_t own_json_bytes = std::size_t{64} << 20, own_json_values = 1'000'000, own_json_depth = 32;

// What sinew-import may spend on parsing a file: so much, or in proportion to its size if that is more.
inline constexpr std::size_t import_seconds = 9, import_seconds_per_mebibyte = 1;
inline constexpr std::size_t import_bytes = 2'000'000'000, import_bytes_per_byte = 64;
/// Once the file is parsed, both grow by this much: a small model may have many large textures to convert.
inline constexpr std::size_t conversion_factor = 4;

}  // namespace sinew::limit
