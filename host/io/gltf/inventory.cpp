#include "io/gltf/inventory.hpp"

#include <map>

#include "io/gltf/placements.hpp"
#include "io/naming_file.hpp"

namespace sinew {

Inventory take_inventory(Context& context, const Asset& asset) {
    return naming_file(context.file, [&] {
        const Scene scene(*asset.document);
        const Json& json = scene.document.json;
        Inventory inventory{.clips = list(json, "animations").size()};
        for (const Bytes& view : scene.document.views) inventory.bytes += view.data.size();
        std::map<int, int> slots{{-1, -1}};
        for (const Placement& placement : scene.placements) {
            for (const int index : placement.primitives) {
                const int material = index_member(scene.primitive(placement, index), "material");
                if (slots.emplace(material, inventory.materials.size()).second) {
                    inventory.materials.push_back(text_member(list(json, "materials")[material], "name"));
                }
                inventory.material_of.push_back(slots[material]);
                inventory.pivots.push_back(placement.matrix.point({}));
            }
        }
        return inventory;
    });
}

}  // namespace sinew
