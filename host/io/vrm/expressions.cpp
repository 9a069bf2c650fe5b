#include <array>

#include "io/gltf/hierarchy.hpp"
#include "io/gltf/lenient_json.hpp"
#include "io/gltf/skin/face_targets.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "io/vrm/avatar.hpp"
#include "io/vrm/vrm_vector.hpp"

namespace sinew {
namespace {

/// A preset, for a face that has no shape of that name. The first shape is required.
struct PresetRecipe {
    const char* preset;
    std::vector<std::pair<const char*, double>> shapes;
};

const std::vector<PresetRecipe>& preset_recipes() {
    static const std::vector<PresetRecipe> recipes = {
        {"blink", {{"eyeBlinkLeft", 1}, {"eyeBlinkRight", 1}}},
        {"blinkLeft", {{"eyeBlinkLeft", 1}}},
        {"blinkRight", {{"eyeBlinkRight", 1}}},
        {"aa", {{"jawOpen", 0.7}}},
        {"ih", {{"jawOpen", 0.2}, {"mouthStretchLeft", 0.7}, {"mouthStretchRight", 0.7}}},
        {"ou", {{"mouthPucker", 0.8}, {"jawOpen", 0.15}}},
        {"ee", {{"jawOpen", 0.4}, {"mouthStretchLeft", 0.45}, {"mouthStretchRight", 0.45}}},
        {"oh", {{"jawOpen", 0.5}, {"mouthFunnel", 0.9}}},
        {"happy", {{"mouthSmileLeft", 1}, {"mouthSmileRight", 1}}},
        {"relaxed", {{"mouthSmileLeft", 0.5}, {"mouthSmileRight", 0.5}}},
        {"angry", {{"browDownLeft", 1}, {"browDownRight", 1}, {"mouthFrownLeft", 0.5}, {"mouthFrownRight", 0.5}}},
        {"sad", {{"mouthFrownLeft", 1}, {"mouthFrownRight", 1}, {"browInnerUp", 1}}},
        {"surprised",
         {{"browInnerUp", 1},
          {"browOuterUpLeft", 1},
          {"browOuterUpRight", 1},
          {"eyeWideLeft", 1},
          {"eyeWideRight", 1},
          {"jawOpen", 0.4}}},
        {"lookUp", {{"eyeLookUpLeft", 1}, {"eyeLookUpRight", 1}}},
        {"lookDown", {{"eyeLookDownLeft", 1}, {"eyeLookDownRight", 1}}},
        {"lookLeft", {{"eyeLookOutLeft", 1}, {"eyeLookInRight", 1}}},
        {"lookRight", {{"eyeLookInLeft", 1}, {"eyeLookOutRight", 1}}},
    };
    return recipes;
}

/// Null if the face cannot make it.
Json preset_of(const PresetRecipe& recipe, const FaceTargets& targets) {
    Json expression;
    const auto bind = [&](const char* shape, double weight) {
        if (!targets.contains(shape)) return;
        for (const FaceTarget& target : targets.at(shape))
            append(expression, "morphTargetBinds",
                   {{"node", target.node}, {"index", target.index}, {"weight", weight}});
    };
    bind(recipe.preset, 1);
    if (!expression.is_null() || !targets.contains(recipe.shapes[0].first)) return expression;
    for (const auto& [shape, weight] : recipe.shapes) bind(shape, weight);
    return expression;
}

/// Midway between the eyes, in the world: by their bones, or else by what their shapes move.
Vec3 between_eyes(Context& context, const Asset& asset, const FaceTargets& targets, const Hierarchy& tree,
                  std::span<const int> eyes) {
    if (eyes[0] >= 0 && eyes[1] >= 0) return lerp(tree.world[eyes[0]].point({}), tree.world[eyes[1]].point({}), 0.5F);
    const Mesh mesh = flatten(context, asset);
    Vec3 sum;
    float total = 0;
    for (const char* name : {"lookUp", "eyeLookUpLeft", "eyeLookUpRight"}) {
        if (!targets.contains(name)) continue;
        const MorphShape shape = stored_morph_shape(context, asset, mesh, targets.at(name).front().name);
        for (std::size_t point = 0; point < mesh.points.size(); ++point) {
            sum += mesh.points[point] * length(shape.offsets[point]);
            total += length(shape.offsets[point]);
        }
    }
    return total > 0 ? sum / total : sum;
}

}  // namespace

Asset with_vrm_expressions(Context& context, const Asset& asset) {
    const FaceTargets targets = face_targets(context, asset);
    Document document = *asset.document;
    Json& vrm = document.json["extensions"]["VRMC_vrm"];
    const auto has_preset = [&](const char* name) {
        return member(member(vrm, "expressions"), "preset").contains(name);
    };
    for (const PresetRecipe& recipe : preset_recipes()) {
        Json expression = preset_of(recipe, targets);
        if (expression.is_null() || has_preset(recipe.preset)) continue;
        if (!vrm["expressions"].is_object()) vrm["expressions"] = Json::object();
        if (!vrm["expressions"]["preset"].is_object()) vrm["expressions"]["preset"] = Json::object();
        vrm["expressions"]["preset"][recipe.preset] = std::move(expression);
    }

    const auto node_of = [&](const char* bone) {
        return checked_index(document.json, "nodes",
                             member(member(member(member(vrm, "humanoid"), "humanBones"), bone), "node"));
    };
    const std::array eyes{node_of("leftEye"), node_of("rightEye")};
    const bool by_bones = eyes[0] >= 0 && eyes[1] >= 0;
    if (!vrm.contains("lookAt") && node_of("head") >= 0 && (by_bones || has_preset("lookUp"))) {
        // In degrees: a target this far aside turns an eye bone by `eye_turn`, or gives the whole expression.
        constexpr double widest_target = 60, eye_turn = 20;
        const Hierarchy tree = hierarchy_of(document.json);
        const Vec3 offset =
            inverse(tree.world[node_of("head")]).point(between_eyes(context, asset, targets, tree, eyes));
        Json& look = vrm["lookAt"];
        look = {{"type", by_bones ? "bone" : "expression"}, {"offsetFromHeadBone", vrm_vector_json(offset)}};
        for (const std::string way : {"HorizontalInner", "HorizontalOuter", "VerticalDown", "VerticalUp"})
            look["rangeMap" + way] = {{"inputMaxValue", widest_target}, {"outputScale", by_bones ? eye_turn : 1}};
    }
    return {std::make_shared<const Document>(std::move(document))};
}

}  // namespace sinew
