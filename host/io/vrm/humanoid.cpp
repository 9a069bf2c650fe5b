#include "io/vrm/humanoid.hpp"

#include <algorithm>

#include "io/gltf/lenient_json.hpp"

namespace sinew {
namespace {

/// VRM 0 names the thumb's first two bones one step further out.
std::string vrm0_bone_name(const std::string& name) {
    const std::string thumb = name.substr(0, name.find("Thumb")) + "Thumb";
    if (name == thumb + "Metacarpal") return thumb + "Proximal";
    return name == thumb + "Proximal" ? thumb + "Intermediate" : name;
}

const Json& vrm0_bone(const Json& json, const StandardBone& bone) {
    const Json& bones = list(member(extension_of(json, "VRM"), "humanoid"), "humanBones");
    const std::string name = vrm0_bone_name(bone.name);
    const auto found =
        std::find_if(bones.begin(), bones.end(), [&](const Json& entry) { return text_member(entry, "bone") == name; });
    return found == bones.end() ? member(bones, "") : *found;
}

}  // namespace

const std::vector<StandardBone>& vrm_bones() {
    return std::ranges::find(built_in_standards(), "vrm", &Standard::name)->bones;
}

int vrm_version(const Json& json) {
    if (extension_of(json, "VRMC_vrm").contains("humanoid")) return 1;
    return extension_of(json, "VRM").contains("humanoid") ? 0 : -1;
}

std::vector<int> humanoid_nodes(const Json& json) {
    const char* name = extension_of(json, "VRMC_vrm").is_null() ? "VRMC_vrm_animation" : "VRMC_vrm";
    const Json& bones = member(member(extension_of(json, name), "humanoid"), "humanBones");
    std::vector<int> nodes;
    for (const StandardBone& bone : vrm_bones()) {
        const Json& entry = bones.is_null() ? vrm0_bone(json, bone) : member(bones, bone.name);
        nodes.push_back(checked_index(json, "nodes", member(entry, "node")));
    }
    return nodes;
}

void set_humanoid_nodes(Json& json, int version, const std::vector<int>& nodes) {
    Json bones = version == 1 ? Json::object() : Json::array();
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        if (nodes[k] < 0) continue;
        const StandardBone& bone = vrm_bones()[k];
        if (version == 1) {
            bones[bone.name]["node"] = nodes[k];
            continue;
        }
        bones.push_back(vrm0_bone(json, bone));  // With its limits.
        bones.back().merge_patch({{"bone", vrm0_bone_name(bone.name)}, {"node", nodes[k]}});
    }
    json["extensions"][version == 1 ? "VRMC_vrm" : "VRM"]["humanoid"]["humanBones"] = std::move(bones);
}

}  // namespace sinew
