#include "io/export/losses.hpp"

#include <algorithm>

#include "io/gltf/clips/clip_channels.hpp"
#include "io/gltf/lenient_json.hpp"

namespace sinew {
namespace {

/// Beginnings of the names of extensions whose content is written, or is reported in other words.
constexpr std::string_view handled_extensions[] = {
    "EXT_mesh_gpu_instancing", "EXT_meshopt_", "EXT_texture_",        "FB_ngon_encoding",
    "KHR_animation_pointer",   "KHR_draco_",   "KHR_lights_punctual", "KHR_materials_emissive_strength",
    "KHR_mesh_quantization",   "KHR_texture_", "MSFT_texture_",
};

void note_primitive(const Json& primitive, std::vector<std::string>& dropped) {
    for (const auto& item : member(primitive, "attributes").items()) {
        const std::string& name = item.key();
        if (name == "TANGENT") note_dropped(dropped, "the tangents");
        if (name.starts_with("COLOR_") ? name != "COLOR_0" : name.starts_with('_') && name != "_COLOR")
            note_dropped(dropped, "the vertex attribute " + name);
    }
    for (const Json& target : list(primitive, "targets")) {
        if (target.size() > target.count("POSITION"))
            note_dropped(dropped, "what morph targets change besides positions, such as normals");
    }
}

bool has_users_extras(const Json& item) {
    const Json& extras = member(item, "extras");
    return extras.size() > extras.count("sinew") + extras.count("targetNames");
}

}  // namespace

void note_dropped(std::vector<std::string>& dropped, const std::string& what) {
    if (std::ranges::count(dropped, what) == 0) dropped.push_back(what);
}

void note_gltf_only_features(const Json& json, std::vector<std::string>& dropped) {
    if (list(json, "scenes").size() > 1) dropped.emplace_back("every scene except the default one");
    if (json.contains("cameras")) dropped.emplace_back("the cameras, whose nodes stay");
    if (member(json, "extensions").contains("KHR_lights_punctual"))
        dropped.emplace_back("the lights, whose nodes stay");
    for (const Json& name : list(json, "extensionsUsed")) {
        const auto handles = [&](std::string_view start) { return name.get<std::string>().starts_with(start); };
        if (name.is_string() && std::ranges::none_of(handled_extensions, handles))
            note_dropped(dropped, "the glTF extension " + name.get<std::string>());
    }
    for (const Json& mesh : list(json, "meshes")) {
        for (const Json& primitive : list(mesh, "primitives")) note_primitive(primitive, dropped);
    }
    for (const Json& clip : list(json, "animations")) {
        if (std::ranges::any_of(list(clip, "channels"), [](const Json& channel) { return channel_node(channel) < 0; }))
            note_dropped(dropped, "the keys on materials, cameras and lights");
    }
    for (const std::string kind : {"scenes", "meshes", "materials", "animations"}) {
        if (std::ranges::any_of(list(json, kind), has_users_extras)) dropped.push_back("the extras of " + kind);
    }
}

std::string copyright_of(const Json& json) {
    std::string notice = text_member(member(json, "asset"), "copyright");
    if (!notice.empty()) return notice;
    const auto add = [&](const Json& part) {
        if (part.is_string() && part != Json("")) notice += (notice.empty() ? "" : "; ") + part.get<std::string>();
    };
    for (const char* extension : {"VRM", "VRMC_vrm"}) {
        const Json& meta = member(extension_of(json, extension), "meta");
        for (const Json& author : list(meta, "authors")) add(author);
        for (const char* key : {"author", "copyrightInformation", "licenseName", "otherLicenseUrl"})
            add(member(meta, key));
    }
    return notice;
}

}  // namespace sinew
