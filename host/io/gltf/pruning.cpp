#include "io/gltf/pruning.hpp"

#include <algorithm>

#include "io/gltf/accessors.hpp"
#include "io/gltf/clips/clip_channels.hpp"

namespace sinew {
namespace {

/// Beginnings of the names of extensions whose indices into nodes, skins, accessors and views we find, if they have
/// any.
constexpr std::string_view transparent_extensions[] = {
    "ADOBE_materials_",
    "CESIUM_primitive_outline",
    "EXT_lights_",
    "EXT_materials_",
    "EXT_mesh_gpu_",
    "EXT_texture_",
    "KHR_animation_",
    "KHR_lights_",
    "KHR_materials_",
    "KHR_mesh_quantization",
    "KHR_node_",
    "KHR_texture_",
    "KHR_xmp",
    "MSFT_lod",
    "MSFT_packing_",
    "MSFT_texture_",
    "VRM",
};

/// VRM 0 writes -1 for no node, so these are not among the references that are validated.
constexpr std::string_view vrm0_node_indices[] = {
    "extensions/VRM/firstPerson/firstPersonBone",
    "extensions/VRM/humanoid/humanBones/*/node",
    "extensions/VRM/secondaryAnimation/boneGroups/*/bones/*",
    "extensions/VRM/secondaryAnimation/boneGroups/*/center",
    "extensions/VRM/secondaryAnimation/colliderGroups/*/node",
};

std::vector<bool> unused_items(Json& json, std::string_view array) {
    std::vector<bool> unused(list(json, array).size(), true);
    visit_references(json, array, [&](const Json& index) { unused[index.get<int>()] = false; });
    return unused;
}

template <typename Item>
void erase_marked(std::vector<Item>& items, const std::vector<bool>& unwanted) {
    std::vector<Item> kept;
    for (std::size_t k = 0; k < items.size(); ++k) {
        if (!unwanted[k]) kept.push_back(std::move(items[k]));
    }
    items = std::move(kept);
}

/// Returns each item's new index.
std::vector<int> close_gaps(Json& json, std::string_view array, const std::vector<bool>& unwanted) {
    std::vector<int> new_indices(unwanted.size());
    for (std::size_t k = 1; k < new_indices.size(); ++k) new_indices[k] = new_indices[k - 1] + !unwanted[k - 1];
    if (new_indices.empty()) return new_indices;
    erase_marked(json[array].get_ref<Json::array_t&>(), unwanted);
    if (json[array].empty()) json.erase(array);
    visit_references(json, array, [&](Json& index) { index = new_indices[index.get<int>()]; });
    return new_indices;
}

/// Exporters put many accessors in one view, whose bytes would all stay for the sake of one of them.
void leave_shared_views(Document& document, const std::vector<bool>& unwanted) {
    const int count = static_cast<int>(unwanted.size());
    std::vector<int> views(count);
    std::vector<bool> holds_waste(document.views.size());
    for (int accessor = 0; accessor < count; ++accessor) {
        views[accessor] = index_member(document.json["accessors"][accessor], "bufferView");
        if (unwanted[accessor] && views[accessor] >= 0) holds_waste[views[accessor]] = true;
    }
    for (int accessor = 0; accessor < count; ++accessor) {
        if (unwanted[accessor] || views[accessor] < 0) continue;
        if (holds_waste[views[accessor]]) isolate_accessor(document, accessor);
    }
}

}  // namespace

std::string opaque_extension(const Json& json) {
    for (const Json& entry : list(json, "extensionsUsed")) {
        if (!entry.is_string()) continue;
        const auto& name = entry.get_ref<const std::string&>();
        const auto matches = [&](std::string_view start) { return name.starts_with(start); };
        if (std::ranges::none_of(transparent_extensions, matches)) return name;
    }
    return {};
}

void remove_nodes(Json& json, const std::vector<bool>& unwanted) {
    if (!opaque_extension(json).empty()) {
        for (std::size_t node = 0; node < unwanted.size(); ++node) {
            if (unwanted[node]) json["nodes"][node] = Json::object();
        }
        return;
    }
    const std::vector<int> new_indices = close_gaps(json, "nodes", unwanted);
    for (const std::string_view path : vrm0_node_indices) {
        visit(json, path, [&](Json& node) {
            if (node.is_number_integer() && node >= 0 && node < new_indices.size()) node = new_indices[node.get<int>()];
        });
    }
    visit(json, "animations/*/channels/*", [&](Json& channel) {
        const auto node = static_cast<std::size_t>(channel_node(channel));
        if (node < new_indices.size() && !channel["target"].contains("node"))
            set_channel_node(channel, new_indices[node]);
    });
}

void remove_unused_skins(Json& json) {
    close_gaps(json, "skins", unused_items(json, "skins"));
}

void remove_unused_data(Document& document) {
    Json& json = document.json;
    if (!opaque_extension(json).empty()) return;
    const std::vector<bool> accessors = unused_items(json, "accessors");
    leave_shared_views(document, accessors);
    close_gaps(json, "accessors", accessors);
    const std::vector<bool> views = unused_items(json, "bufferViews");
    close_gaps(json, "bufferViews", views);
    erase_marked(document.views, views);
}

}  // namespace sinew
