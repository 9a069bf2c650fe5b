#include "io/vrm/upgrade.hpp"

#include <algorithm>
#include <map>

#include "io/export/losses.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/vrm/humanoid.hpp"
#include "io/vrm/vrm_vector.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

/// VRM 0's words, and VRM 1.0's for the same.
using Vocabulary = std::initializer_list<std::pair<std::string_view, const char*>>;

/// `otherwise` if the member is none of the words.
std::string translated(const Json& object, std::string_view key, Vocabulary words, const char* otherwise = "") {
    const auto* found = std::ranges::find(words, text_member(object, key), [](const auto& pair) { return pair.first; });
    return found == words.end() ? otherwise : found->second;
}

Json upgraded_meta(const Json& json, const Json& old) {
    Json meta = Json::object();
    for (const auto& [from, to] : Vocabulary{{"title", "name"},
                                             {"version", "version"},
                                             {"contactInformation", "contactInformation"},
                                             {"otherPermissionUrl", "otherLicenseUrl"},
                                             {"otherLicenseUrl", "otherLicenseUrl"}}) {
        if (!text_member(old, from).empty()) meta[to] = member(old, from);
    }
    if (!text_member(old, "author").empty()) append(meta, "authors", old["author"]);
    for (const char* key : {"reference", "otherPermissionUrl"}) {
        if (!text_member(old, key).empty() && old[key] != member(meta, "otherLicenseUrl"))
            append(meta, "references", old[key]);
    }
    if (const int texture = checked_index(json, "textures", member(old, "texture")); texture >= 0) {
        if (const int image = index_member(json["textures"][texture], "source"); image >= 0)
            meta["thumbnailImage"] = image;
    }
    const auto allows = [&](const char* key) { return text_member(old, key) == "Allow"; };
    const std::string licence = text_member(old, "licenseName"),
                      notice = text_member(member(json, "asset"), "copyright");
    const bool commons = licence.starts_with("CC");
    if (!(notice + licence).empty())
        meta["copyrightInformation"] = notice + (notice.empty() || licence.empty() ? "" : "; ") + licence;
    meta["avatarPermission"] = translated(
        old, "allowedUserName",
        {{"Everyone", "everyone"}, {"ExplicitlyLicensedPerson", "onlySeparatelyLicensedPerson"}}, "onlyAuthor");
    meta["allowExcessivelyViolentUsage"] = allows("violentUssageName");
    meta["allowExcessivelySexualUsage"] = allows("sexualUssageName");
    meta["commercialUsage"] = allows("commercialUssageName") ? "corporation" : "personalNonProfit";
    meta["creditNotation"] = licence == "CC0" ? "unnecessary" : "required";
    meta["allowRedistribution"] = commons;
    meta["modification"] = commons && !licence.ends_with("_ND") ? "allowModificationRedistribution" : "prohibited";
    return meta;
}

/// VRM 0 names meshes, and VRM 1.0 the nodes that show them.
void append_for_each_node(const Json& json, const Json& mesh, Json& holder, const char* key, Json item) {
    for (std::size_t node = 0; node < list(json, "nodes").size(); ++node) {
        item["node"] = node;
        if (!mesh.is_null() && member(json["nodes"][node], "mesh") == mesh) append(holder, key, item);
    }
}

void add_material_bind(const Json& json, const Json& old, Json& expression, std::vector<std::string>& dropped) {
    const std::string property = text_member(old, "propertyName");
    const std::string colour = translated(old, "propertyName",
                                          {{"_Color", "color"},
                                           {"_EmissionColor", "emissionColor"},
                                           {"_ShadeColor", "shadeColor"},
                                           {"_RimColor", "rimColor"},
                                           {"_OutlineColor", "outlineColor"}});
    const Json &target = list(old, "targetValue"), &properties = list(extension_of(json, "VRM"), "materialProperties");
    if (target.size() < 4 || (colour.empty() && !property.starts_with("_MainTex_ST"))) {
        return note_dropped(dropped, "what expressions do to " + property + ", which VRM 1.0 lacks");
    }
    const bool u = !property.ends_with("_ST_T"), v = !property.ends_with("_ST_S");  // These move along one axis only.
    Json bind = colour.empty() ? texture_transform(u ? number_or(target[0], 1) : 1, v ? number_or(target[1], 1) : 1,
                                                   u ? number_or(target[2], 0) : 0, v ? number_or(target[3], 0) : 0)
                               : Json{{"type", colour}, {"targetValue", linear_colour(target, 4)}};
    for (std::size_t k = 0; k < list(json, "materials").size(); ++k) {
        const Json& name = member(old, "materialName");
        if (member(json["materials"][k], "name") != name &&
            (k >= properties.size() || member(properties[k], "name") != name))
            continue;
        bind["material"] = k;
        append(expression, colour.empty() ? "textureTransformBinds" : "materialColorBinds", bind);
    }
}

void upgrade_expressions(const Json& json, const Json& old, Json& vrm, std::vector<std::string>& dropped) {
    const Vocabulary presets{{"a", "aa"},
                             {"i", "ih"},
                             {"u", "ou"},
                             {"e", "ee"},
                             {"o", "oh"},
                             {"joy", "happy"},
                             {"angry", "angry"},
                             {"sorrow", "sad"},
                             {"fun", "relaxed"},
                             {"neutral", "neutral"},
                             {"blink", "blink"},
                             {"blink_l", "blinkLeft"},
                             {"blink_r", "blinkRight"},
                             {"lookup", "lookUp"},
                             {"lookdown", "lookDown"},
                             {"lookleft", "lookLeft"},
                             {"lookright", "lookRight"}};
    for (const Json& group : list(member(old, "blendShapeMaster"), "blendShapeGroups")) {
        Json expression{{"isBinary", member(group, "isBinary") == Json(true)}};
        for (const Json& bind : list(group, "binds")) {
            if (!member(bind, "index").is_number_unsigned()) continue;
            const float weight = std::clamp(number_or(member(bind, "weight"), 100) / 100, 0.0F, 1.0F);
            append_for_each_node(json, member(bind, "mesh"), expression, "morphTargetBinds",
                                 {{"index", bind["index"]}, {"weight", weight}});
        }
        for (const Json& value : list(group, "materialValues")) add_material_bind(json, value, expression, dropped);
        const std::string preset = translated(group, "presetName", presets);
        const bool custom = preset.empty() || member(member(vrm, "expressions"), "preset").contains(preset);
        vrm["expressions"][custom ? "custom" : "preset"][custom ? text_member(group, "name") : preset] =
            std::move(expression);
    }
}

void upgrade_first_person(const Json& json, const Json& old, Json& vrm, std::vector<std::string>& dropped) {
    if (!old.is_object()) return;
    for (const Json& note : list(old, "meshAnnotations")) {
        const std::string type = translated(
            note, "firstPersonFlag",
            {{"Both", "both"}, {"FirstPersonOnly", "firstPersonOnly"}, {"ThirdPersonOnly", "thirdPersonOnly"}}, "auto");
        append_for_each_node(json, member(note, "mesh"), vrm.emplace("firstPerson", Json::object()).first.value(),
                             "meshAnnotations", {{"type", type}});
    }
    Json& look = vrm["lookAt"];
    const bool by_bones = text_member(old, "lookAtTypeName") != "BlendShape";
    look["type"] = by_bones ? "bone" : "expression";
    look["offsetFromHeadBone"] = vrm_vector_json(vrm_vector(member(old, "firstPersonBoneOffset"), {0, 0.06F, 0}));
    for (const std::string way : {"HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"}) {
        const Json& range = member(old, "lookAt" + way);
        look["rangeMap" + way] = {{"inputMaxValue", number_or(member(range, "xRange"), 90)},
                                  {"outputScale", number_or(member(range, "yRange"), by_bones ? 10 : 1)}};
        if (!list(range, "curve").empty() && range["curve"] != Json::array({0, 0, 0, 1, 1, 1, 1, 0}))
            note_dropped(dropped, "the curves of the look-at, which is linear in VRM 1.0");
    }
}

/// Returns the new index of each group. One with no colliders has none.
std::map<Json, int> upgrade_colliders(const Json& json, const Json& groups, Json& springs) {
    std::map<Json, int> indices;
    for (std::size_t k = 0; k < groups.size(); ++k) {
        const int node = checked_index(json, "nodes", member(groups[k], "node"));
        Json group;
        for (const Json& old : list(groups[k], "colliders")) {
            Json collider{{"node", node}};
            collider["shape"]["sphere"] = {{"offset", vrm_vector_json(vrm_vector(member(old, "offset")))},
                                           {"radius", number_or(member(old, "radius"), 0)}};
            if (node >= 0) append(group, "colliders", append(springs, "colliders", std::move(collider)));
        }
        if (!group.is_null()) indices[k] = append(springs, "colliderGroups", std::move(group));
    }
    return indices;
}

/// VRM 0 swings a last joint toward a point 7 cm further on.
Vec3 spring_tail_offset(const Hierarchy& tree, int node) {
    constexpr float length = 0.07F;
    const Vec3 head = tree.world[node].point({}),
               above = tree.parent[node] < 0 ? Vec3{} : tree.world[tree.parent[node]].point({});
    return inverse(tree.world[node]).vector(head == above ? Vec3{0, -length, 0} : normalized(head - above) * length);
}

/// A group of VRM 0 swings all that hangs on its bones. A spring of VRM 1.0 is one chain, so each branch starts
/// another.
void upgrade_springs(Json& json, const Json& old) {
    Json springs{{"specVersion", "1.0"}};
    const std::map<Json, int> colliders = upgrade_colliders(json, list(old, "colliderGroups"), springs);
    const Hierarchy tree = hierarchy_of(json);
    const std::vector<int> skinned = skin_joints(json, tree);
    std::vector<bool> taken(tree.parent.size());
    for (const Json& group : list(old, "boneGroups")) {
        Json settings = Json::object(),
             joint{{"gravityDir", vrm_vector_json(vrm_vector(member(group, "gravityDir"), {0, -1, 0}))}};
        for (const auto& [from, to] : Vocabulary{{"stiffiness", "stiffness"},
                                                 {"gravityPower", "gravityPower"},
                                                 {"dragForce", "dragForce"},
                                                 {"hitRadius", "hitRadius"}}) {
            if (member(group, from).is_number()) joint[to] = member(group, from);
        }
        if (!text_member(group, "comment").empty()) settings["name"] = group["comment"];
        if (checked_index(json, "nodes", member(group, "center")) >= 0) settings["center"] = group["center"];
        for (const Json& index : list(group, "colliderGroups")) {
            if (colliders.contains(index)) append(settings, "colliderGroups", colliders.at(index));
        }
        std::vector<int> starts;
        for (const Json& bone : list(group, "bones")) starts.push_back(checked_index(json, "nodes", bone));
        for (std::size_t k = 0; k < starts.size(); ++k) {
            Json spring = settings;
            for (int node = starts[k]; node >= 0;) {
                const bool stored = node < std::ssize(taken);
                if (stored && taken[node]) break;
                joint["node"] = node;
                append(spring, "joints", joint);
                if (!stored) break;
                taken[node] = true;
                const auto children = list(json["nodes"][node], "children").get<std::vector<int>>();
                if (children.empty()) {
                    node = std::ranges::count(skinned, node) > 0
                               ? add_spring_tail(json, node, spring_tail_offset(tree, node))
                               : -1;
                } else {
                    starts.insert(starts.end(), children.begin() + 1, children.end());
                    node = children[0];
                }
            }
            if (list(spring, "joints").size() > 1) append(springs, "springs", std::move(spring));
        }
    }
    if (springs.size() == 1) return;
    json["extensions"]["VRMC_springBone"] = std::move(springs);
    declare_extension(json, "VRMC_springBone");
}

}  // namespace

Asset upgraded_vrm(const Asset& asset, std::vector<std::string>& dropped) {
    Document document = *asset.document;
    Json& json = document.json;
    const Json old = extension_of(json, "VRM");
    const std::vector<int> humanoid = humanoid_nodes(json);
    Json vrm{{"meta", upgraded_meta(json, member(old, "meta"))}};
    upgrade_expressions(json, old, vrm, dropped);
    upgrade_first_person(json, member(old, "firstPerson"), vrm, dropped);
    upgrade_springs(json, member(old, "secondaryAnimation"));
    upgrade_vrm_materials(json, list(old, "materialProperties"), dropped);
    json["extensions"]["VRMC_vrm"] = std::move(vrm);
    set_humanoid_nodes(json, 1, humanoid);
    remove_extension(json, "VRM");
    undeclare_extension(json, "VRM");
    return {std::make_shared<const Document>(std::move(document))};
}

}  // namespace sinew
