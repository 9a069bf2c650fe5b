#include <fmt/core.h>
#include <meshoptimizer.h>

#include "io/encodings.hpp"
#include "io/gltf/file/gltf_file.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/io_limits.hpp"
#include "io/json/json_parser.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

/// Its newer streams are beyond Debian's meshoptimizer. A file that only uses it has plain data too.
constexpr std::string_view later_meshopt_extension = "KHR_meshopt_compression";

struct Chunks {
    Bytes json, binary;
};

[[noreturn]] void refuse_version(const std::string& version) {
    refuse_model(fmt::format("it is glTF version {}, and only version 2 can be read", version),
                 "Export it again as glTF 2.0.");
}

Chunks split_glb(const Bytes& file) {
    const std::size_t size = file.data.size();
    if (size < glb_header_size + glb_chunk_header_size) {
        refuse_cut_short(fmt::format("the file ends at byte {}, inside its header", size));
    }
    const auto word_at = [&](std::size_t offset) { return number_at<std::uint32_t>(file.data, offset); };
    if (word_at(4) != glb_version) refuse_version(std::to_string(word_at(4)));
    const std::size_t end = word_at(8);
    if (end > size) refuse_cut_short(fmt::format("the file ends at byte {} of the {} that it should have", size, end));
    Chunks chunks;
    for (std::size_t at = glb_header_size; at + glb_chunk_header_size <= end && !chunks.binary.owner;) {
        const std::size_t length = word_at(at), start = at + glb_chunk_header_size;
        if (length > end - start) refuse_damaged(fmt::format("the chunk at byte {} runs past the file's end", at));
        const std::string_view type = file.data.substr(at + 4, 4);
        if (at == glb_header_size && type == "JSON") chunks.json = file.slice(start, length);
        if (type.starts_with("BIN")) chunks.binary = file.slice(start, length);
        at = start + length;
    }
    if (chunks.json.data.empty()) refuse_damaged("it has no JSON chunk");
    return chunks;
}

Json parse_gltf_json(const Bytes& content) {
    Json json = parse_json(without_byte_order_mark(content).data, {limit::json_values, limit::json_depth});
    if (!member(json, "asset").is_object()) {
        refuse_model("it is JSON, but not a glTF model", "Name a model, such as a .glb, .gltf, .fbx or .obj file.");
    }
    const std::string version = text_member(json["asset"], "version");
    if (!version.empty() && !version.starts_with('2')) refuse_version(version);
    if (const std::string least = text_member(json["asset"], "minVersion"); !least.empty() && least != "2.0") {
        refuse_model(fmt::format("it needs a reader of glTF {}, and sinew reads 2.0", least),
                     "Export it again as glTF 2.0.");
    }
    if (std::ranges::count(list(json, "extensionsRequired"), Json(later_meshopt_extension)) > 0) {
        refuse_model(fmt::format("it is compressed with {}, which sinew cannot decode", later_meshopt_extension),
                     fmt::format("Export it again without compression, or with {}.", meshopt_extension));
    }
    return json;
}

/// Nothing if the URI names a file that cannot be found.
std::optional<Bytes> load_uri(const std::string& uri, Resolver& resolver, Resolver::Kind kind) {
    if (!uri.starts_with("data:")) {
        const auto found = resolver.find(percent_decoded(uri), kind);
        return found ? std::optional(resolver.open(*found)) : std::nullopt;
    }
    const std::size_t comma = uri.find(',');
    if (comma == std::string::npos) refuse_damaged("a data URI in it has no data");
    const bool base64 = uri.substr(0, comma).ends_with(";base64");
    auto data = base64 ? from_base64(uri.substr(comma + 1)) : percent_decoded(uri.substr(comma + 1));
    if (!data) refuse_damaged("its embedded data is not valid base64");
    return bytes_of(std::move(*data));
}

void count_data(std::size_t& total, std::size_t size) {
    total += size;
    check_limit(total, limit::data_bytes, "bytes of decompressed data");
}

std::vector<Bytes> load_buffers(const Json& json, const Bytes& binary, Resolver& resolver) {
    std::vector<Bytes> buffers;
    std::size_t total = 0;
    for (const Json& buffer : list(json, "buffers")) {
        const Json& uri = member(buffer, "uri");
        const bool fallback = member(extension_of(buffer, meshopt_extension), "fallback") == Json(true);
        if (fallback || !uri.is_string()) {
            buffers.push_back(buffers.empty() && !fallback ? binary : Bytes{});
            continue;
        }
        const auto& name = uri.get_ref<const std::string&>();
        const std::size_t claimed = size_member(buffer, "byteLength");
        const std::optional<Bytes> content = load_uri(name, resolver, Resolver::Kind::data);
        if (!content) {
            refuse_model(fmt::format("its data file \"{}\" was not found", name),
                         "Put that file in the model's folder, or in a folder named with --textures.");
        }
        if (content->data.size() < claimed) {
            refuse_cut_short(fmt::format("its data{} ends at byte {} of the {} that it should have",
                                         name.starts_with("data:") ? "" : " file \"" + name + '"', content->data.size(),
                                         claimed));
        }
        count_data(total, content->data.size());
        buffers.push_back(*content);
    }
    return buffers;
}

Bytes buffer_range(const std::vector<Bytes>& buffers, const Json& range, std::size_t view) {
    const std::size_t buffer = size_member(range, "buffer", buffers.size());
    const std::size_t offset = size_member(range, "byteOffset"), length = size_member(range, "byteLength");
    if (buffer >= buffers.size() || offset + length > buffers[buffer].data.size()) {
        refuse_damaged(fmt::format("buffer view {} lies outside the file's data", view));
    }
    return buffers[buffer].slice(offset, length);
}

/// The library checks the stream itself, but only asserts on its other arguments.
Bytes decode_meshopt(const Json& compression, const Bytes& packed, std::size_t view) {
    constexpr std::size_t best_ratio = 128;  // The vertex codec spends two bits or more on every 16 bytes.
    const std::size_t count = size_member(compression, "count"), stride = size_member(compression, "byteStride");
    const std::string mode = text_member(compression, "mode"), filter = text_member(compression, "filter");
    const bool indices = stride == 2 || stride == 4;
    int (*decode)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t) = nullptr;
    if (mode == "ATTRIBUTES" && stride % 4 == 0) decode = meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES" && indices && count % 3 == 0) decode = meshopt_decodeIndexBuffer;
    if (mode == "INDICES" && indices) decode = meshopt_decodeIndexSequence;
    const auto unfilter = filter == "OCTAHEDRAL" && (stride == 4 || stride == 8) ? meshopt_decodeFilterOct
                          : filter == "QUATERNION" && stride == 8                ? meshopt_decodeFilterQuat
                          : filter == "EXPONENTIAL" && stride % 4 == 0           ? meshopt_decodeFilterExp
                                                                                 : nullptr;
    const std::string failure = fmt::format("the meshopt data of buffer view {} cannot be decoded", view);
    const bool filtered = !filter.empty() && filter != "NONE";
    if (!decode || (filtered && !unfilter) || count == 0 || count * stride / best_ratio > packed.data.size()) {
        refuse_damaged(failure);
    }
    std::vector<char> plain(count * stride);
    const auto* stream = reinterpret_cast<const unsigned char*>(packed.data.data());
    if (decode(plain.data(), count, stride, stream, packed.data.size()) != 0) refuse_damaged(failure);
    if (unfilter) unfilter(plain.data(), count, stride);
    return bytes_of(std::move(plain));
}

/// Returns the bytes in all of them.
std::size_t load_views(Document& document, const std::vector<Bytes>& buffers) {
    std::size_t total = 0;
    visit(document.json, "bufferViews/*", [&](Json& view) {
        const std::size_t index = document.views.size();
        const Json& compression = extension_of(view, meshopt_extension);
        const Bytes stored = buffer_range(buffers, compression.is_null() ? view : compression, index);
        document.views.push_back(compression.is_null() ? stored : decode_meshopt(compression, stored, index));
        total += document.views.back().data.size();
        remove_extension(view, meshopt_extension);
        remove_extension(view, later_meshopt_extension);
        for (const char* key : {"buffer", "byteOffset", "byteLength"}) view.erase(key);
    });
    document.json.erase("buffers");
    undeclare_extension(document.json, meshopt_extension);
    undeclare_extension(document.json, later_meshopt_extension);
    return total;
}

/// Images move into the document, so that the output finds them wherever it is written.
void embed_images(Document& document, std::size_t total, Resolver& resolver, std::vector<std::string>& warnings) {
    visit(document.json, "images/*", [&](Json& image) {
        const std::string uri = text_member(image, "uri");
        if (uri.empty()) return;
        const std::optional<Bytes> content = load_uri(uri, resolver, Resolver::Kind::image);
        const std::string type = content ? image_media_type(content->data) : "";
        if (type.empty()) {
            if (uri.starts_with("data:")) return;
            warnings.push_back(content ? fmt::format("The texture \"{}\" is not an image that glTF allows.", uri)
                                       : "The texture " + not_found_message(percent_decoded(uri)));
            return;
        }
        count_data(total, content->data.size());
        if (!image.contains("name") && !uri.starts_with("data:")) {
            image["name"] = as_utf8(std::filesystem::path(percent_decoded(uri)).stem().string());
        }
        image.erase("uri");
        image["mimeType"] = type;
        image["bufferView"] = add_view(document, *content);
    });
}

}  // namespace

bool has_draco_meshes(Json& json) {
    bool found = false;
    visit(json, fmt::format("meshes/*/primitives/*/extensions/{}", draco_extension),
          [&](const Json&) { found = true; });
    return found;
}

Document parse_gltf(const Bytes& file, Resolver& resolver, std::vector<std::string>& warnings) {
    const Chunks chunks = file.data.starts_with("glTF") ? split_glb(file) : Chunks{.json = file};
    Document document{.json = parse_gltf_json(chunks.json)};
    validate_references(document.json);
    ensure_scene(document.json);
    check_declared_sizes(document);
    const std::size_t total = load_views(document, load_buffers(document.json, chunks.binary, resolver));
    embed_images(document, total, resolver, warnings);
    return document;
}

}  // namespace sinew
