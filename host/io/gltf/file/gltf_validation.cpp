#include <fmt/core.h>

#include <set>

#include "io/gltf/accessors.hpp"
#include "io/gltf/file/gltf_file.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/io_limits.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

constexpr std::string_view arrays_of_objects[] = {
    "accessors",
    "animations",
    "animations/*/channels",
    "animations/*/samplers",
    "buffers",
    "bufferViews",
    "images",
    "materials",
    "meshes",
    "meshes/*/primitives",
    "meshes/*/primitives/*/targets",
    "nodes",
    "scenes",
    "skins",
};
constexpr std::string_view arrays_of_numbers[] = {
    "meshes/*/weights", "nodes/*/children",    "nodes/*/matrix", "nodes/*/rotation", "nodes/*/scale",
    "nodes/*/weights",  "nodes/*/translation", "scenes/*/nodes", "skins/*/joints",
};
constexpr std::string_view plain_objects[] = {
    "animations/*/channels/*/target",
    "meshes/*/primitives/*/attributes",
    "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes",
};

void check_kinds(Json& json) {
    const auto require = [&](std::string_view path, const char* kind, bool (*passes)(const Json&)) {
        visit(json, path, [&](const Json& value) {
            if (!passes(value)) refuse_damaged(fmt::format("\"{}\" in its JSON is not {}", path, kind));
        });
    };
    for (const std::string_view path : arrays_of_objects) {
        require(path, "a list of objects",
                [](const Json& value) { return value.is_array() && std::ranges::all_of(value, &Json::is_object); });
    }
    for (const std::string_view path : arrays_of_numbers) {
        require(path, "a list of numbers",
                [](const Json& value) { return value.is_array() && std::ranges::all_of(value, &Json::is_number); });
    }
    for (const std::string_view path : plain_objects) {
        require(path, "an object", [](const Json& value) { return value.is_object(); });
    }
}

void check_index(const Json& index, std::size_t count, std::string_view target) {
    const double value = index.is_number() ? index.get<double>() : -1;
    if (value >= 0 && value < static_cast<double>(count) && value == std::floor(value)) return;
    if (!index.is_number()) refuse_damaged(fmt::format("a reference to one of its {} is not a number", target));
    refuse_damaged(fmt::format("it refers to number {} of its {}, but has {}", index.dump(), target, count));
}

/// Components in each element of an attribute that we read; 0 for the others.
std::size_t attribute_width(std::string_view name, bool morph) {
    if (name == "POSITION" || name == "NORMAL" || name == "TRANSLATION" || name == "SCALE") return 3;
    if (name == "TANGENT") return morph ? 3 : 4;
    return name == "ROTATION" || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_") ? 4 : 0;
}

/// `count` is 0 until the first attribute sets it.
void check_attributes(const Document& document, const Json& attributes, bool morph, std::size_t& count) {
    for (auto attribute = attributes.begin(); attribute != attributes.end(); ++attribute) {
        const std::size_t width = attribute_width(attribute.key(), morph);
        if (width == 0) continue;
        const Layout layout = layout_of(document, attribute->get<int>());
        if (count == 0) count = layout.count;
        if (layout.width == width && layout.count == count) continue;
        refuse_damaged(fmt::format("the {} data in accessor {} has the wrong type or length", attribute.key(),
                                   attribute->get<int>()));
    }
}

void check_meshes(Document& document) {
    constexpr std::size_t last_mode = 6;
    visit(document.json, "meshes/*/primitives/*", [&](const Json& primitive) {
        std::size_t count = 0;
        check_attributes(document, member(primitive, "attributes"), false, count);
        for (const Json& target : list(primitive, "targets")) check_attributes(document, target, true, count);
        if (size_member(primitive, "mode") > last_mode) refuse_damaged("a primitive in it has an unknown mode");
        const int indices = index_member(primitive, "indices");
        if (indices >= 0 && layout_of(document, indices).width != 1) {
            refuse_damaged(fmt::format("the indices in accessor {} are not scalars", indices));
        }
    });
    visit(document.json, "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes", [&](const Json& attributes) {
        std::size_t count = 0;
        check_attributes(document, attributes, false, count);
    });
}

void check_accessors(const Document& document) {
    // An accessor with no view is all zeros, and belongs beside one with data: a claim beyond the data is false.
    std::size_t most_elements = std::size_t{1} << 16;
    for (const Bytes& view : document.views) most_elements += view.data.size();
    const int count = static_cast<int>(list(document.json, "accessors").size());
    for (int accessor = 0; accessor < count; ++accessor) {
        check_accessor_ranges(document, accessor);
        if (layout_of(document, accessor).count <= most_elements) continue;
        refuse_damaged(fmt::format("accessor {} claims more elements than the file has bytes", accessor));
    }
}

void check_skins(const Document& document) {
    for (const Json& skin : list(document.json, "skins")) {
        const std::size_t joints = list(skin, "joints").size();
        check_limit(joints, limit::joints, "joints");
        if (joints == 0) refuse_damaged("a skin in it has no joints");
        const int matrices = index_member(skin, "inverseBindMatrices");
        if (matrices < 0) continue;
        const Layout layout = layout_of(document, matrices);
        if (layout.width != 16 || layout.count < joints) refuse_damaged("a skin in it lacks some of its bind matrices");
    }
}

/// Sketchfab's exporter gives a stride to the views of key frames and bind matrices, which glTF forbids.
void remove_needless_strides(Document& document) {
    std::vector<bool> needed(document.views.size());
    const auto need = [&](const Layout& layout) {
        if (layout.view >= 0) needed[layout.view] = true;
    };
    for (const char* path : {"meshes/*/primitives/*/attributes/*", "meshes/*/primitives/*/targets/*/*"}) {
        visit(document.json, path, [&](const Json& accessor) { need(layout_of(document, accessor.get<int>())); });
    }
    for (int accessor = 0; accessor < std::ssize(list(document.json, "accessors")); ++accessor) {
        if (const Layout layout = layout_of(document, accessor); layout.stride != layout.element_size) need(layout);
    }
    for (const char* path :
         {"animations/*/samplers/*/input", "animations/*/samplers/*/output", "skins/*/inverseBindMatrices"}) {
        visit(document.json, path, [&](const Json& accessor) {
            const int view = layout_of(document, accessor.get<int>()).view;
            if (view >= 0 && !needed[view]) document.json["bufferViews"][view].erase("byteStride");
        });
    }
}

/// Makes a scene list each of its roots once and nothing else, and hold the joints of the skins that it shows.
void repair_scene(Json& json, const Hierarchy& hierarchy, int index) {
    std::set<int> roots;
    Json repaired = Json::array();
    const auto hold = [&](const Json& node) {
        const int root = hierarchy.root[node.get<int>()];
        if (roots.insert(root).second) repaired.push_back(root);
    };
    std::ranges::for_each(list(json["scenes"][index], "nodes"), hold);
    if (repaired.empty()) return;
    std::set<int> skins;
    for (const int node : scene_nodes(json, index)) {
        const int skin = index_member(json["nodes"][node], "skin");
        if (skin >= 0 && skins.insert(skin).second) std::ranges::for_each(list(json["skins"][skin], "joints"), hold);
    }
    json["scenes"][index]["nodes"] = std::move(repaired);
}

}  // namespace

void ensure_scene(Json& json) {
    if (list(json, "nodes").empty()) {
        for (std::size_t mesh = 0; mesh < list(json, "meshes").size(); ++mesh) append(json, "nodes", {{"mesh", mesh}});
    }
    const Hierarchy hierarchy = hierarchy_of(json);
    if (list(json, "scenes").empty()) {
        Json scene = Json::object();
        for (const int node : hierarchy.order) {
            if (hierarchy.parent[node] < 0) append(scene, "nodes", node);
        }
        append(json, "scenes", std::move(scene));
    }
    check_limit(json["scenes"].size(), limit::scenes, "scenes");
    for (int scene = 0; scene < std::ssize(json["scenes"]); ++scene) repair_scene(json, hierarchy, scene);
    if (!json.contains("scene")) json["scene"] = 0;
}

void validate_references(Json& json) {
    check_kinds(json);
    check_limit(list(json, "nodes").size(), limit::nodes, "nodes");
    check_limit(list(json, "images").size(), limit::images, "images");
    for (const std::string_view target : referenced_arrays()) {
        const std::size_t count = list(json, target).size();
        visit_references(json, target, [&](const Json& index) { check_index(index, count, target); });
    }
    for (const Json& clip : list(json, "animations")) {
        for (const Json& channel : list(clip, "channels")) {
            check_index(member(channel, "sampler"), list(clip, "samplers").size(), "animation samplers");
        }
    }
}

void validate_document(Document& document) {
    check_accessors(document);
    check_meshes(document);
    check_skins(document);
    remove_needless_strides(document);
    ensure_scene(document.json);
}

}  // namespace sinew
