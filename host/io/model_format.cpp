#include "io/model_format.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/encodings.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

struct Signature {
    std::string_view start, meaning;
};

constexpr Signature model_signatures[] = {
    {"glTF", "gltf"}, {"{", "gltf"},    {"Kaydara FBX Binary", "fbx"},
    {"; FBX", "fbx"}, {"ply\n", "ply"}, {"ply\r", "ply"},
};

/// What arrives in a model's place when a download goes wrong, and what to do about it. In lower case.
struct OtherFileType {
    std::string_view start, what, remedy;
};
constexpr OtherFileType other_file_types[] = {
    {"version https://git-lfs", "a Git LFS pointer", "Run `git lfs pull` to fetch the model."},
    {"<!doctype html", "a web page", "Download the file itself, and not the page that shows it."},
    {"<html", "a web page", "Download the file itself, and not the page that shows it."},
    {"pk\3\4", "a ZIP archive", "Unpack it, and name the model inside."},
    {"\x1F\x8B", "a gzip archive", "Unpack it, and name the model inside."},
    {"blender-v", "a Blender project", "Export the model from Blender as GLB."},
};

constexpr std::string_view formats_by_extension[] = {"fbx", "obj", "stl", "ply", "dae", "3mf"};

}  // namespace

std::string model_format(const std::filesystem::path& file, const Bytes& content) {
    constexpr std::size_t head_size = 4096;  // Bytes.
    const Bytes head = without_byte_order_mark(content.slice(0, head_size));
    const std::string_view start = head.data.substr(std::min(head.data.find_first_not_of(" \t\r\n"), head.data.size()));
    if (start.empty() && content.data.size() <= head_size)
        refuse_model("the file is empty", "Download or export it again.");
    const std::string dotted = lower_case(file.extension().string());
    std::string extension = dotted.substr(dotted.empty() ? 0 : 1);
    // A binary STL's first 80 bytes are free text.
    if (extension == "stl" && !start.starts_with("glTF\2") && start.find('\0') != std::string_view::npos)
        return extension;
    if (extension == "3mf" && start.starts_with("PK")) return extension;
    for (const Signature& signature : model_signatures) {
        if (start.starts_with(signature.start)) return std::string(signature.meaning);
    }
    if (start.starts_with('<') && start.find("<COLLADA") != std::string_view::npos) return "dae";
    const std::string lower = lower_case(std::string(start));
    for (const OtherFileType& other : other_file_types) {
        if (!lower.starts_with(other.start)) continue;
        refuse_model(fmt::format("it is {}, not a model", other.what), std::string(other.remedy));
    }
    if (!image_media_type(content.data).empty()) refuse_model("it is an image, not a model", "Name the model's file.");
    if (std::ranges::count(formats_by_extension, extension) > 0) return extension;
    refuse_model("it is not a model in a format that sinew reads",
                 "Name a GLB, glTF, VRM, FBX, OBJ, STL, PLY, DAE or 3MF file.");
}

}  // namespace sinew
