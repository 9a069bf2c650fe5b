#include "asset.hpp"

#include <fmt/core.h>

#include "draco_meshes.hpp"
#include "encodings.hpp"
#include "gltf_file.hpp"
#include "naming_file.hpp"
#include "output_file.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

bool looks_like_gltf(const Bytes& file) {
    constexpr std::size_t glance = 4096;  // Bytes.
    const Bytes start = without_byte_order_mark(file.slice(0, glance));
    const std::size_t first = start.data.find_first_not_of(" \t\r\n");
    return file.data.starts_with("glTF") || (first != std::string_view::npos && start.data[first] == '{');
}

Document read_document(Resolver& resolver, std::vector<std::string>& warnings) {
    const Bytes file = resolver.open(resolver.model());
    if (file.data.empty()) refuse_model("the file is empty", "Download or export it again.");
    if (!looks_like_gltf(file)) {
        refuse_model("it is not a model in a format that sinew reads", "Export it as glTF or GLB.");
    }
    Document document = parse_gltf(file, resolver, warnings);
    decode_draco_meshes(document);
    validate_document(document);
    document.sources = resolver.opened();
    return document;
}

}  // namespace

Asset read_asset(Context& context, const fs::path& file, const std::vector<fs::path>& texture_folders) {
    return naming_file(file.string(), [&] {
        Resolver resolver(file, texture_folders);
        return Asset{std::make_shared<const Document>(read_document(resolver, context.warnings))};
    });
}

void check_model_output(const fs::path& file, std::span<const fs::path> inputs) {
    check_output(file, inputs);
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".glb" || extension == ".gltf" || extension == ".vrm") return;
    throw Error(ErrorKind::bad_input, file.string(), "its extension names no format that sinew writes",
                "End the output's name in .glb or .gltf.");
}

std::vector<fs::path> source_files(const Asset& asset) {
    return asset.document->sources;
}

void write_asset(Context& /*context*/, const Asset& asset, const fs::path& file) {
    check_model_output(file, asset.document->sources);
    naming_file(file.string(), [&] {
        const bool text = lower_case(file.extension().string()) == ".gltf";
        const std::vector<Bytes> parts = text ? encode_gltf(*asset.document) : encode_glb(*asset.document);
        std::vector<std::string_view> views(parts.size());
        std::ranges::transform(parts, views.begin(), &Bytes::data);
        write_file(file, views);
    });
}

}  // namespace sinew
