// The table of the formats that sinew writes.
#include "commands/profiles/delivery.hpp"
#include "commands/profiles/rigid_profiles.hpp"
#include "io/encodings.hpp"
#include "io/export/unique_names.hpp"
#include "io/export/meshopt_writer.hpp"
#include "io/export/writers.hpp"
#include "io/gltf/gltf_file.hpp"

namespace sinew {
namespace {

std::vector<EncodedFile> as_glb(Context& /*context*/, const Asset& asset, const Delivery& delivery,
                                std::vector<std::string>& /*dropped*/) {
    return {{delivery.output, delivery.is("web") ? encode_packed_glb(asset) : encode_glb(*asset.document)}};
}

std::vector<EncodedFile> as_gltf(Context& /*context*/, const Asset& asset, const Delivery& delivery,
                                 std::vector<std::string>& /*dropped*/) {
    return {{delivery.output, encode_gltf(*asset.document)}};
}

std::vector<EncodedFile> as_fbx(Context& context, const Asset& asset, const Delivery& delivery,
                                std::vector<std::string>& dropped) {
    return {{delivery.output, {encode_fbx(context, asset, !delivery.is("game"), dropped)}}};
}

/// Without the characters that mean something in a USD asset path.
std::string usd_safe(std::string name) {
    std::ranges::replace_if(
        name, [](char c) { return std::string_view("@[]<>`\\").find(c) != std::string_view::npos; }, '_');
    return name_or(as_utf8(name), "model");
}

std::vector<EncodedFile> as_usd(Context& context, const Asset& asset, const Delivery& delivery,
                                std::vector<std::string>& dropped) {
    const std::filesystem::path& output = delivery.output;
    std::vector<EncodedFile> files;
    for (const auto& [name, content] : encode_usd(context, asset, usd_safe(output.stem().string()) + '.', dropped)) {
        files.push_back({name.empty() ? output : output.parent_path() / name, {content}});
    }
    return files;
}

std::vector<EncodedFile> as_usdz(Context& context, const Asset& asset, const Delivery& delivery,
                                 std::vector<std::string>& dropped) {
    return {{delivery.output, encode_usdz(context, asset, dropped)}};
}

}  // namespace

std::span<const OutputFormat> output_formats() {
    static const std::vector<OutputFormat> formats = {
        {".glb", as_glb},          {".gltf", as_gltf},        {".vrm", as_glb, "avatar"}, {".fbx", as_fbx},
        {".usd", as_usd},          {".usda", as_usd},         {".usdz", as_usdz},         {".obj", as_obj, "mechanism"},
        {".stl", as_stl, "print"}, {".3mf", as_3mf, "print"},
    };
    return formats;
}

}  // namespace sinew
