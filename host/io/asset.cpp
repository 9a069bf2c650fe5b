#include "io/asset.hpp"

#include "io/encodings.hpp"
#include "io/gltf/file/gltf_file.hpp"
#include "io/import/importer.hpp"
#include "io/model_format.hpp"
#include "io/naming_file.hpp"
#include "io/output_file.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

Document imported_document(Resolver& resolver, const std::string& format, std::size_t size,
                           std::vector<std::string>& warnings) {
    Imported imported = import_model(resolver, format, import_limits(size));
    warnings = std::move(imported.warnings);
    std::vector<std::string> repeated;
    Document document = parse_gltf(imported.glb, resolver, repeated);
    document.sources = std::move(imported.sources);
    return document;
}

/// Plain glTF is parsed here. Whatever needs another library's parser, Draco included, goes to the importer.
Document parsed_document(Resolver& resolver, std::vector<std::string>& warnings) {
    constexpr std::size_t enough_to_tell = 8192;  // Bytes.
    const std::string format =
        model_format(resolver.model(), read_file(resolver.model(), limit::file_bytes, enough_to_tell));
    std::error_code error;
    std::size_t size = fs::file_size(resolver.model(), error);
    if (format == "gltf") {
        Document document = parse_gltf(resolver.open(resolver.model()), resolver, warnings);
        document.sources = resolver.opened();
        if (!has_draco_meshes(document.json)) return document;
        for (const Bytes& view : document.views) size += view.data.size();
    }
    return imported_document(resolver, format, size, warnings);
}

}  // namespace

Asset read_asset(Context& context, const fs::path& file, const std::vector<fs::path>& texture_folders) {
    return naming_file(file.string(), [&] {
        Resolver resolver(file, texture_folders);
        std::vector<std::string> warnings;
        Document document = parsed_document(resolver, warnings);
        validate_document(document);
        context.warnings.insert(context.warnings.end(), warnings.begin(), warnings.end());
        return Asset{std::make_shared<const Document>(std::move(document))};
    });
}

void check_model_output(const fs::path& file, std::span<const fs::path> inputs) {
    check_output(file, inputs);
    const std::string extension = lower_case(file.extension().string());
    if (extension == ".glb" || extension == ".gltf" || extension == ".vrm") return;
    refuse_input(file, "its extension names no format that sinew writes", "End the output's name in .glb or .gltf.");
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
