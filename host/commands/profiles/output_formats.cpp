// The table of the formats that sinew writes.
#include <cctype>
#include "commands/profiles/delivery.hpp"
#include "io/encodings.hpp"
#include "io/export/losses.hpp"
#include "io/export/unique_names.hpp"
#include "io/export/writers.hpp"
#include "io/gltf/file/gltf_file.hpp"
#include "io/gltf/skin/mechanism_notes.hpp"
#include "print/printing.hpp"

namespace sinew {
namespace {

std::vector<EncodedFile> as_glb(Context& /*context*/, const Delivery& delivery, Export& model) {
    return {{delivery.output, delivery.is("web") ? encode_packed_glb(model.asset) : encode_glb(*model.asset.document)}};
}

std::vector<EncodedFile> as_gltf(Context& /*context*/, const Delivery& delivery, Export& model) {
    return {{delivery.output, encode_gltf(*model.asset.document)}};
}

std::vector<EncodedFile> as_fbx(Context& context, const Delivery& delivery, Export& model) {
    return {{delivery.output, {encode_fbx(context, model.asset, !delivery.is("game"), model.dropped)}}};
}

/// Without the characters that mean something in a USD asset path.
std::string usd_safe(std::string name) {
    std::ranges::replace_if(
        name, [](char c) { return std::string_view("@[]<>`\\").find(c) != std::string_view::npos; }, '_');
    return name_or(as_utf8(name), "model");
}

/// The file with no name is the output, and the others go beside it.
std::vector<EncodedFile> beside(const std::filesystem::path& output, const std::vector<NamedBytes>& named) {
    std::vector<EncodedFile> files;
    files.reserve(named.size());
    for (const auto& [name, content] : named)
        files.push_back({name.empty() ? output : output.parent_path() / name, {content}});
    return files;
}

std::vector<EncodedFile> as_usd(Context& context, const Delivery& delivery, Export& model) {
    const std::string prefix = usd_safe(delivery.output.stem().string()) + '.';
    return beside(delivery.output, encode_usd(context, model.asset, prefix, false, model.dropped));
}

std::vector<EncodedFile> as_usdz(Context& context, const Delivery& delivery, Export& model) {
    return {{delivery.output, encode_usdz(context, model.asset, !delivery.is("film"), model.dropped)}};
}

/// Letters beyond ASCII stay, or two models with names in another script would share their materials.
std::string obj_file_prefix(const std::filesystem::path& output) {
    std::string stem = output.stem().string();
    std::ranges::replace_if(stem, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0 && c != '-'; }, '_');
    return stem + '.';
}

std::vector<EncodedFile> as_obj(Context& context, const Delivery& delivery, Export& model) {
    const Machine machine = stored_machine(context, model.asset, flatten(context, model.asset));
    std::filesystem::path output = delivery.output;
    std::vector<EncodedFile> files =
        beside(output, encode_obj(context, model.asset, machine, obj_file_prefix(output), model.dropped));
    files.push_back({output.replace_extension(".pivots.json"), {bytes_of(encode_pivots(machine))}});
    return files;
}

std::vector<EncodedFile> as_print(Context& context, const Delivery& delivery, Export& model) {
    const Print print = make_print(context, model.asset, delivery.options.print, delivery.is("print-articulated"));
    model.print = print.measures;
    model.changes.insert(model.changes.end(), print.changes.begin(), print.changes.end());
    model.skeleton = {};
    model.articulations.clear();
    const std::string copyright = copyright_of(model.asset.document->json);
    if (delivery.format->extension == ".3mf")
        return {{delivery.output, {bytes_of(three_mf_file(print.solids, copyright))}}};
    if (!copyright.empty()) model.dropped.emplace_back("the copyright notice");
    return {{delivery.output, {bytes_of(stl_file(print.solids))}}};
}

}  // namespace

std::span<const OutputFormat> output_formats() {
    static const std::vector<OutputFormat> formats = {
        {".glb", as_glb},
        {".gltf", as_gltf},
        {".vrm", as_glb, "avatar"},
        {".fbx", as_fbx},
        {".usd", as_usd},
        {".usda", as_usd},
        {".usdz", as_usdz},
        {".obj", as_obj, "mechanism"},
        {".stl", as_print, "print"},
        {".3mf", as_print, "print"},
    };
    return formats;
}

}  // namespace sinew
