// The table of the formats that sinew writes.
#include "delivery.hpp"
#include "gltf_file.hpp"

namespace sinew {
namespace {

std::vector<EncodedFile> as_glb(Context& /*context*/, const Asset& asset, const Delivery& delivery) {
    return {{delivery.output, encode_glb(*asset.document)}};
}

std::vector<EncodedFile> as_gltf(Context& /*context*/, const Asset& asset, const Delivery& delivery) {
    return {{delivery.output, encode_gltf(*asset.document)}};
}

}  // namespace

std::span<const OutputFormat> output_formats() {
    static const std::vector<OutputFormat> formats = {
        {".glb", as_glb},
        {".gltf", as_gltf},
        {".vrm", as_glb},
    };
    return formats;
}

}  // namespace sinew
