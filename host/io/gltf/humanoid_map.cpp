#include "io/gltf/humanoid_map.hpp"

#include <algorithm>

#include "io/encodings.hpp"
#include "rig/naming/standard.hpp"

namespace sinew {

std::map<int, std::string> humanoid_roles(const Json& json) {
    std::map<int, std::string> roles;
    for (const std::string_view extension : {"VRMC_vrm", "VRMC_vrm_animation", "VRM"}) {
        const Json& bones = member(member(member(member(json, "extensions"), extension), "humanoid"), "humanBones");
        // VRM 0.x has a list of Unity's bones, whose thumb starts at "Proximal".
        const char* standard = extension == "VRM" ? "unity" : "vrm";
        const std::vector<StandardBone>& known =
            std::ranges::find(built_in_standards(), standard, &Standard::name)->bones;
        for (const auto& bone : bones.items()) {
            const std::string name = lower_case(bones.is_object() ? bone.key() : text_member(bone.value(), "bone"));
            const auto found =
                std::ranges::find(known, name, [](const StandardBone& each) { return lower_case(each.name); });
            const Json& node = member(bone.value(), "node");
            if (found == known.end() || !node.is_number() || node < 0 || node >= list(json, "nodes").size()) continue;
            roles.emplace(node.get<int>(), found->role);
        }
        if (!roles.empty()) break;
    }
    return roles;
}

}  // namespace sinew
