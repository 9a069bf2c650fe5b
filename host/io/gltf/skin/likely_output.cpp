#include "io/gltf/skin/likely_output.hpp"

#include <algorithm>

#include "io/gltf/file/gltf_file.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/skin/skin_data.hpp"

namespace sinew {

std::vector<Bytes> likely_glb_parts(const Asset& asset, std::size_t most_bytes) {
    const auto is_large = [](const Document& document) {
        std::size_t bytes = 0;
        for (const Bytes& view : document.views) bytes += view.data.size();
        return bytes >= large_glb_bytes;
    };
    if (!is_large(*asset.document)) return {};
    // New data is appended, so what stays keeps its order.
    Document kept = *asset.document;
    visit(kept.json, "meshes/*/primitives/*", remove_skin_attributes);
    remove_unused_data(kept);
    if (!is_large(kept)) return {};
    std::vector<Bytes> parts = encode_glb(kept);
    std::size_t bytes = 0;
    const auto past =
        std::ranges::find_if(parts, [&](const Bytes& part) { return (bytes += part.data.size()) > most_bytes; });
    parts.erase(past, parts.end());
    return parts;
}

}  // namespace sinew
