#include "io/gltf/scene/asset_summary.hpp"

#include <map>

#include "io/gltf/scene/scene.hpp"
#include "io/naming_file.hpp"

namespace sinew {

AssetSummary summarize_asset(Context& context, const Asset& asset) {
    return naming_file(context.file, [&] {
        const Scene scene(*asset.document);
        const Json& json = scene.document.json;
        AssetSummary summary{.clips = list(json, "animations").size()};
        for (const Bytes& view : scene.document.views) summary.bytes += view.data.size();
        std::map<int, int> slots{{-1, -1}};
        for (const Placement& placement : scene.placements) {
            for (const int index : placement.primitives) {
                const int material = index_member(scene.primitive(placement, index), "material");
                if (slots.emplace(material, summary.materials.size()).second) {
                    summary.materials.push_back(text_member(list(json, "materials")[material], "name"));
                }
                summary.material_of.push_back(slots[material]);
                summary.pivots.push_back(placement.matrix.point({}));
            }
        }
        return summary;
    });
}

}  // namespace sinew
