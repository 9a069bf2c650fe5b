#include <limits>

#include "io/encodings.hpp"
#include "io/gltf/file/gltf_file.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

/// A document with its views laid end to end in one buffer.
struct Packed {
    Json json;
    std::vector<Bytes> buffer;
    std::size_t size = 0;
};

std::size_t padding_after(std::size_t size) {
    return (4 - size % 4) % 4;
}

void set_range(Json& view, int buffer, std::size_t offset, std::size_t size) {
    view["buffer"] = buffer;
    view["byteOffset"] = offset;
    view["byteLength"] = size;
}

Packed pack(const Document& document) {
    Packed packed{.json = document.json};
    std::size_t unpacked = 0;  // The size of a second buffer, with no data, which compressed views decode into.
    for (std::size_t index = 0; index < document.views.size(); ++index) {
        const Bytes& content = document.views[index];
        Json& view = packed.json["bufferViews"][index];
        const bool compressed = member(view, "extensions").contains(meshopt_extension);
        Json& stored = compressed ? view["extensions"][meshopt_extension] : view;
        set_range(stored, 0, packed.size, content.data.size());
        if (compressed) {
            const std::size_t size = size_member(stored, "count") * size_member(stored, "byteStride");
            set_range(view, 1, unpacked, size);
            unpacked += size + padding_after(size);
        }
        packed.buffer.push_back(content);
        const std::size_t padding = padding_after(content.data.size());
        if (padding > 0) packed.buffer.push_back({.data = {"\0\0\0", padding}});
        packed.size += content.data.size() + padding;
    }
    if (packed.size > 0) append(packed.json, "buffers", {{"byteLength", packed.size}});
    if (unpacked > 0) {
        append(packed.json, "buffers", {{"byteLength", unpacked}});
        packed.json["buffers"][1]["extensions"][meshopt_extension]["fallback"] = true;
    }
    packed.json["asset"]["version"] = "2.0";
    return packed;
}

std::string joined(const std::vector<Bytes>& parts, std::size_t size) {
    std::string whole;
    whole.reserve(size);
    for (const Bytes& part : parts) whole += part.data;
    return whole;
}

}  // namespace

std::vector<Bytes> encode_glb(const Document& document) {
    Packed packed = pack(document);
    std::string text = packed.json.dump(-1, ' ', false, Json::error_handler_t::replace);
    const std::size_t step = packed.size >= large_glb_bytes ? large_glb_step : 4;
    text.append((step - (glb_header_size + 2 * glb_chunk_header_size + text.size()) % step) % step, ' ');
    const std::string binary_header = packed.size > 0 ? raw_bytes<std::uint32_t>(packed.size) + "BIN" + '\0' : "";
    const std::size_t size = glb_header_size + glb_chunk_header_size + text.size() + binary_header.size() + packed.size;
    check_limit(size, std::numeric_limits<std::uint32_t>::max(), "bytes to write in one GLB file");
    const std::string header = "glTF" + raw_bytes<std::uint32_t>(glb_version) + raw_bytes<std::uint32_t>(size);
    packed.buffer.insert(packed.buffer.begin(),
                         bytes_of(header + raw_bytes<std::uint32_t>(text.size()) + "JSON" + text + binary_header));
    return std::move(packed.buffer);
}

std::vector<Bytes> encode_gltf(const Document& document) {
    Packed packed = pack(document);
    if (packed.size > 0) {
        packed.json["buffers"][0]["uri"] =
            "data:application/octet-stream;base64," + to_base64(joined(packed.buffer, packed.size));
    }
    return {bytes_of(packed.json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n')};
}

}  // namespace sinew
