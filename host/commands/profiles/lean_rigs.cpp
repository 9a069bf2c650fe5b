// The game and web profiles: four influences, and no bone that does nothing.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "commands/profiles/rebuilding.hpp"
#include "commands/profiles/skinned_profiles.hpp"
#include "io/encodings.hpp"
#include "io/gltf/hierarchy.hpp"
#include "rig/joint_edits.hpp"
#include "rig/naming/standard.hpp"

namespace sinew {
namespace {

/// Without a namespace, such as Mixamo's.
std::string bare_bone_name(const std::string& name) {
    return name.substr(name.find_last_of(":|") + 1);
}

/// The joints that belong to a naming standard whose required bones are all there.
std::vector<bool> standard_joints(const Skeleton& skeleton) {
    std::vector<std::string> names;
    names.reserve(skeleton.joints.size());
    for (const Joint& joint : skeleton.joints) names.push_back(bare_bone_name(joint.name));
    std::vector<bool> marked(names.size());
    for (const Standard& standard : built_in_standards()) {
        const auto find = [&](const StandardBone& bone) { return std::ranges::find(names, bare_bone_name(bone.name)); };
        const auto missing = [&](const StandardBone& bone) { return bone.required && find(bone) == names.end(); };
        if (std::ranges::any_of(standard.bones, missing)) continue;
        for (const StandardBone& bone : standard.bones) {
            if (const auto name = find(bone); name != names.end()) marked[name - names.begin()] = true;
        }
    }
    return marked;
}

std::vector<bool> weighted_joints(const OpenRig& skinned) {
    std::vector<bool> weighted(skinned.rig.size());
    for (std::size_t slot = 0; slot < skinned.weights.values.size(); ++slot) {
        if (skinned.weights.values[slot] > 0) weighted[skinned.weights.joints[slot]] = true;
    }
    return weighted;
}

/// A joint with no skin stays if a standard names it, or if it carries skin and is the root or a part of the body.
Skeleton without_idle_joints(const OpenRig& skinned, const Delivery& delivery, Report& report) {
    const Skeleton& skeleton = skinned.rig.skeleton;
    if (delivery.skeleton_was_asked_for) return skeleton;
    const std::vector<bool> weighted = weighted_joints(skinned), standard = standard_joints(skeleton);
    std::vector<bool> carries = weighted, idle(weighted.size());
    for (std::size_t k = idle.size(); k-- > 0;) {
        const Joint& joint = skeleton.joints[k];
        if (carries[k] && joint.parent >= 0) carries[joint.parent] = true;
        idle[k] = !weighted[k] && !standard[k] && !(carries[k] && (joint.parent < 0 || !joint.role.empty()));
    }
    const auto count = std::ranges::count(idle, true);
    if (count == 0) return skeleton;
    report.changes.push_back(
        fmt::format("{} {} no skin went.", count, count == 1 ? "bone that moves" : "bones that move"));
    return without_joints(skeleton, idle);
}

/// Adds a root on the floor, unless one joint that has no skin and no role carries all the rest.
bool add_root(const OpenRig& skinned, Skeleton& skeleton) {
    const std::vector<Joint>& old = skinned.rig.skeleton.joints;
    const Joint& top = skeleton.joints[0];
    const bool bare =
        top.role.empty() && !weighted_joints(skinned)[std::ranges::find(old, top.name, &Joint::name) - old.begin()];
    const bool named = lower_case(bare_bone_name(top.name)) == "root";
    if (std::ranges::count(skeleton.joints, -1, &Joint::parent) == 1 && (bare || named)) return false;

    Stance stance = squared_stance(skinned.rig.up, skinned.rig.forward);
    stance.floor =
        dot(std::ranges::min(skinned.mesh.points, {}, [&](Vec3 point) { return dot(point, stance.up); }), stance.up);
    Joint root{.name = "root", .position = floor_point(skeleton, stance), .deforms = false};
    while (std::ranges::count(old, root.name, &Joint::name) > 0) root.name += "_motion";
    for (Joint& joint : skeleton.joints) ++joint.parent;
    skeleton.joints.insert(skeleton.joints.begin(), std::move(root));
    return true;
}

bool has_scaled_nodes(const Json& json) {
    return std::ranges::any_of(list(json, "nodes"), [](const Json& node) {
        return std::ranges::any_of(stored_pose(node).scale, [](double scale) { return std::abs(scale - 1) > 1e-4; });
    });
}

bool has_uneven_scales(const Json& json) {
    return std::ranges::any_of(list(json, "nodes"), [](const Json& node) {
        const auto [x, y, z] = stored_pose(node).scale;
        return node.contains("children") &&
               std::abs(std::abs(x) - std::abs(y)) + std::abs(std::abs(x) - std::abs(z)) > 1e-3 * std::abs(x);
    });
}

}  // namespace

Asset finish_for_game(Context& context, const Asset& asset, const Delivery& delivery, Report& report) {
    OpenRig skinned = open_rig(context, asset, report);
    const bool cut = cut_to_four(skinned, report);
    Skeleton skeleton = without_idle_joints(skinned, delivery, report);
    const bool pruned = skeleton.joints.size() != skinned.rig.size(), rooted = add_root(skinned, skeleton);
    const bool scaled = has_scaled_nodes(asset.document->json);
    if (rooted) report.changes.push_back("It gained the root bone \"" + skeleton.joints[0].name + "\", on the floor.");
    if (scaled) report.changes.emplace_back("The scales of its bones and meshes were applied, and are now 1.");
    if (pruned || rooted || scaled) return rebuilt(context, skinned, skeleton, report);
    return cut ? with_weights(context, asset, skinned.mesh, skinned.weights) : asset;
}

Asset finish_for_web(Context& context, const Asset& asset, const Delivery& delivery, Report& report) {
    if (delivery.format->extension == ".glb")
        report.changes.emplace_back("Its data is quantized, and compressed with meshopt.");
    if (list(asset.document->json, "skins").empty()) return asset;
    OpenRig skinned = open_rig(context, asset, report);
    const bool cut = cut_to_four(skinned, report);
    // A new skeleton has scales of 1, which may not be able to play the clips.
    const Skeleton skeleton =
        has_uneven_scales(asset.document->json) ? skinned.rig.skeleton : without_idle_joints(skinned, delivery, report);
    if (report.command != "rig" && std::ssize(skeleton.joints) > light_skeleton) {
        context.warnings.push_back(
            fmt::format("It needs {} joints. \"sinew rig --replace --profile web\" would give it at most {}.",
                        skeleton.joints.size(), light_skeleton));
    }
    if (skeleton.joints.size() != skinned.rig.size()) return rebuilt(context, skinned, skeleton, report);
    return cut ? with_weights(context, asset, skinned.mesh, skinned.weights) : asset;
}

}  // namespace sinew
