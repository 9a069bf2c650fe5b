#include "io/gltf/document.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/refusal.hpp"

namespace sinew {
namespace {

struct Reference {
    std::string_view target, path;
};

/// Sorted by target.
constexpr Reference references[] = {
    {"accessors", "meshes/*/primitives/*/attributes/*"},
    {"accessors", "meshes/*/primitives/*/indices"},
    {"accessors", "meshes/*/primitives/*/targets/*/*"},
    {"accessors", "skins/*/inverseBindMatrices"},
    {"accessors", "animations/*/samplers/*/input"},
    {"accessors", "animations/*/samplers/*/output"},
    {"accessors", "meshes/*/primitives/*/extensions/CESIUM_primitive_outline/indices"},
    {"accessors", "nodes/*/extensions/EXT_mesh_gpu_instancing/attributes/*"},
    {"bufferViews", "accessors/*/bufferView"},
    {"bufferViews", "accessors/*/sparse/indices/bufferView"},
    {"bufferViews", "accessors/*/sparse/values/bufferView"},
    {"bufferViews", "images/*/bufferView"},
    {"bufferViews", "meshes/*/primitives/*/extensions/KHR_draco_mesh_compression/bufferView"},
    {"bufferViews", "extensions/EXT_lights_ies/lights/*/bufferView"},
    {"cameras", "nodes/*/camera"},
    {"images", "textures/*/source"},
    {"materials", "meshes/*/primitives/*/material"},
    {"meshes", "nodes/*/mesh"},
    {"nodes", "scenes/*/nodes/*"},
    {"nodes", "nodes/*/children/*"},
    {"nodes", "skins/*/joints/*"},
    {"nodes", "skins/*/skeleton"},
    {"nodes", "animations/*/channels/*/target/node"},
    {"nodes", "nodes/*/extensions/MSFT_lod/ids/*"},
    {"nodes", "nodes/*/extensions/VRMC_node_constraint/constraint/*/source"},
    {"nodes", "extensions/VRMC_vrm/expressions/*/*/morphTargetBinds/*/node"},
    {"nodes", "extensions/VRMC_vrm/firstPerson/meshAnnotations/*/node"},
    {"nodes", "extensions/VRMC_vrm/humanoid/humanBones/*/node"},
    {"nodes", "extensions/VRMC_springBone/colliders/*/node"},
    {"nodes", "extensions/VRMC_springBone/springs/*/center"},
    {"nodes", "extensions/VRMC_springBone/springs/*/joints/*/node"},
    {"scenes", "scene"},
    {"skins", "nodes/*/skin"},
};

}  // namespace

const Json& member(const Json& object, std::string_view key) {
    static const Json nothing;
    const auto found = object.find(key);
    return found == object.end() ? nothing : *found;
}

const Json& list(const Json& object, std::string_view key) {
    static const Json nothing = Json::array();
    const Json& found = member(object, key);
    return found.is_array() ? found : nothing;
}

std::string text_member(const Json& object, std::string_view key) {
    const Json& found = member(object, key);
    return found.is_string() ? found.get<std::string>() : std::string();
}

int index_member(const Json& object, std::string_view key) {
    const Json& found = member(object, key);
    return found.is_null() ? -1 : found.get<int>();
}

std::size_t size_member(const Json& object, std::string_view key, std::size_t otherwise) {
    constexpr double largest = 0x1p48;
    const Json& found = member(object, key);
    if (found.is_null()) return otherwise;
    const double value = found.is_number() ? found.get<double>() : -1;
    if (!(value >= 0 && value < largest && value == std::floor(value))) {
        refuse_damaged(fmt::format("a \"{}\" in it is negative, huge or not a whole number", key));
    }
    return static_cast<std::size_t>(value);
}

int append(Json& object, std::string_view key, Json item) {
    Json& array = object[key];
    array.push_back(std::move(item));
    return static_cast<int>(array.size()) - 1;
}

std::size_t remove_items(Json& object, std::string_view key, const std::function<bool(const Json&)>& unwanted) {
    if (!member(object, key).is_array()) return 0;
    auto& items = object[key].get_ref<Json::array_t&>();
    const std::size_t removed = std::erase_if(items, unwanted);
    if (items.empty()) object.erase(key);
    return removed;
}

void visit(Json& root, std::string_view path, const std::function<void(Json&)>& visitor) {
    if (path.empty()) return visitor(root);
    const std::string_view step = path.substr(0, path.find('/'));
    const std::string_view rest = path.substr(std::min(step.size() + 1, path.size()));
    if (!root.is_structured()) return;
    if (step == "*") {
        for (Json& item : root) visit(item, rest, visitor);
    } else if (const auto found = root.find(step); found != root.end()) {
        visit(*found, rest, visitor);
    }
}

void visit_references(Json& json, std::string_view target, const std::function<void(Json&)>& visitor) {
    for (const Reference& reference : references) {
        if (reference.target == target) visit(json, reference.path, visitor);
    }
}

std::vector<std::string_view> referenced_arrays() {
    std::vector<std::string_view> targets;
    for (const Reference& reference : references) {
        if (targets.empty() || targets.back() != reference.target) targets.push_back(reference.target);
    }
    return targets;
}

void remove_extension(Json& object, std::string_view name) {
    if (!member(object, "extensions").contains(name)) return;
    object["extensions"].erase(name);
    if (object["extensions"].empty()) object.erase("extensions");
}

void undeclare_extension(Json& json, std::string_view name) {
    for (const std::string_view key : {"extensionsUsed", "extensionsRequired"}) {
        remove_items(json, key, [&](const Json& used) { return used == Json(name); });
    }
}

void undeclare_unused_node_extension(Json& json, std::string_view name) {
    const auto has_it = [&](const Json& node) { return member(node, "extensions").contains(name); };
    if (std::ranges::none_of(list(json, "nodes"), has_it)) undeclare_extension(json, name);
}

int add_view(Document& document, Bytes content) {
    document.views.push_back(std::move(content));
    return append(document.json, "bufferViews", Json::object());
}

}  // namespace sinew
