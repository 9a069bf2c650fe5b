#include "asset.hpp"

#include "draco_meshes.hpp"
#include "encodings.hpp"
#include "gltf_file.hpp"
#include "importer.hpp"
#include "model_format.hpp"
#include "naming_file.hpp"
#include "output_file.hpp"
#include "pruning.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

Document read_document(Resolver& resolver, std::vector<std::string>& warnings) {
    Bytes file = resolver.open(resolver.model());
    std::vector<fs::path> imported_sources;
    if (const std::string format = model_format(resolver.model(), file); format != "gltf") {
        const ImportLimits limits = import_limits(file.data.size());
        file = {};
        Imported imported = import_model(resolver, format, limits);
        file = imported.glb;
        imported_sources = std::move(imported.sources);
        warnings.insert(warnings.end(), imported.warnings.begin(), imported.warnings.end());
    }
    Document document = parse_gltf(file, resolver, warnings);
    const bool decoded = decode_draco_meshes(document);
    validate_document(document);
    if (decoded) remove_unused_data(document);
    document.sources = imported_sources.empty() ? resolver.opened() : imported_sources;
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
