#include "io/gltf/item_copier.hpp"

#include <algorithm>

#include "io/gltf/accessors.hpp"

namespace sinew {

int ItemCopier::copy(const std::string& array, int index) {
    static constexpr struct {
        const char *array, *path, *target;
    } links[] = {
        {"/meshes", "primitives/*/attributes/*", "/accessors"},
        {"/meshes", "primitives/*/indices", "/accessors"},
        {"/meshes", "primitives/*/targets/*/*", "/accessors"},
        {"/meshes", "primitives/*/material", "/materials"},
        {"/accessors", "bufferView", "/bufferViews"},
        {"/accessors", "sparse/*/bufferView", "/bufferViews"},
        {"/textures", "sampler", "/samplers"},
        {"/textures", "source", "/images"},
        {"/textures", "extensions/*/source", "/images"},
        {"/images", "bufferView", "/bufferViews"},
    };
    if (const auto known = copies_.find({array, index}); known != copies_.end()) return known->second;
    const Json::json_pointer pointer(array);
    Json item = source_.json.at(pointer).at(index);
    for (const auto& link : links) {
        if (link.array == array)
            visit(item, link.path, [&](Json& inner) { inner = copy(link.target, inner.get<int>()); });
    }
    // A primitive's extensions, such as material variants, refer to lists of the source's.
    visit(item, "primitives/*", [](Json& primitive) { primitive.erase("extensions"); });
    if (array == "/materials") copy_textures(item);
    if (array == "/bufferViews") target_.views.push_back(source_.views[index]);
    declare_extensions(item);
    Json& items = target_.json[pointer];
    items.push_back(std::move(item));
    const int added = static_cast<int>(items.size()) - 1;
    if (array == "/accessors") {
        isolate_accessor(target_, added);
        declare("KHR_mesh_quantization");
    }
    return copies_[{array, index}] = added;
}

void ItemCopier::copy_textures(Json& material) {
    if (!material.is_object()) return;
    for (const auto& [key, value] : material.items()) {
        if (key.ends_with("Texture") && value.contains("index"))
            value["index"] = copy("/textures", index_member(value, "index"));
        if (key != "extras") copy_textures(value);
    }
}

void ItemCopier::declare_extensions(const Json& json) {
    if (!json.is_structured()) return;
    for (const auto& extension : member(json, "extensions").items()) declare(extension.key());
    for (const Json& item : json) declare_extensions(item);
}

void ItemCopier::declare(const std::string& extension) {
    for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
        const auto lists_it = [&](const Document& document) {
            return std::ranges::count(list(document.json, key), Json(extension)) > 0;
        };
        if (lists_it(source_) && !lists_it(target_)) append(target_.json, key, extension);
    }
}

}  // namespace sinew
