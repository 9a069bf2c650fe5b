// Other formats, and glTF with Draco meshes, become plain GLB in the program sinew-import, so that a fault in their
// parsers cannot reach the caller.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/resolver.hpp"

namespace sinew {

/// How the program is called: `sinew-import FORMAT SECONDS BYTES MODEL [TEXTURE_FOLDER...]`, with two files open.
/// It writes the GLB to the first. To the second it writes notes: each a letter, a text and a zero byte.
/// `sinew-import image SECONDS BYTES CHANNEL SCALE BIAS` replaces an image in the first file by a PNG.
/// `sinew-import pixels SECONDS BYTES` replaces it by its width and height, of 4 bytes each, and then its pixels.
namespace import_call {
inline constexpr int model_descriptor = 3, notes_descriptor = 4;
inline constexpr char warning = 'w', source = 's', cause = 'c', remedy = 'r', done = 'd';
}  // namespace import_call

struct ImportLimits {
    std::size_t seconds = 0;  ///< Of processor time.
    std::size_t bytes = 0;    ///< Of address space.
};

ImportLimits import_limits(std::size_t file_size);

struct Imported {
    Bytes glb;
    std::vector<std::filesystem::path> sources;
    std::vector<std::string> warnings;
};

/// `format` is the format's usual extension, such as "fbx".
Imported import_model(const Resolver& resolver, std::string_view format, ImportLimits limits);

/// One channel of an image, as `scale` times its value from 0 to 1, plus `bias`.
struct ImageChannel {
    int index = -1;  ///< 0 for red, up to 3 for alpha. -1 is the whole image, as it is.
    float scale = 1, bias = 0;
};

/// The image as a PNG, or one channel of it as a grey one. Empty if it cannot be decoded.
Bytes as_png(const Bytes& image, ImageChannel channel = {});

struct RgbaImage {
    std::uint32_t width = 0, height = 0;  ///< Both 0 if it could not be decoded.
    Bytes rows;                           ///< From the top down, with four bytes a pixel.
};

RgbaImage as_rgba(const Bytes& image);

}  // namespace sinew
