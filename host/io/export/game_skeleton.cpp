#include "io/export/game_skeleton.hpp"

#include <algorithm>
#include <cmath>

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

}  // namespace

Skeleton without_unused_joints(const SkinnedModel& skinned) {
    const Skeleton& skeleton = skinned.rig.skeleton;

    const std::vector<float> strongest = strongest_weights(skeleton, skinned.rig.weights);
    const std::vector<bool> standard = standard_joints(skeleton);
    std::vector<bool> carries(strongest.begin(), strongest.end()), unused(strongest.size());
    for (std::size_t k = unused.size(); k-- > 0;) {
        const Joint& joint = skeleton.joints[k];
        if (carries[k] && joint.parent >= 0) carries[joint.parent] = true;
        unused[k] = strongest[k] == 0 && !standard[k] && !(carries[k] && (joint.parent < 0 || !joint.role.empty()));
    }
    return std::ranges::count(unused, true) == 0 ? skeleton : without_joints(skeleton, unused);
}

bool add_root(const SkinnedModel& skinned, Skeleton& skeleton) {
    const std::vector<Joint>& old = skinned.rig.skeleton.joints;
    const Joint& top = skeleton.joints[0];
    const auto index = std::ranges::find(old, top.name, &Joint::name) - old.begin();
    const bool bare = top.role.empty() && strongest_weights(skinned.rig.skeleton, skinned.rig.weights)[index] == 0;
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

bool has_scaled_nodes(const Asset& asset) {
    return std::ranges::any_of(list(asset.document->json, "nodes"), [](const Json& node) {
        return std::ranges::any_of(stored_pose(node).scale, [](double scale) { return std::abs(scale - 1) > 1e-4; });
    });
}

bool has_uneven_scales(const Asset& asset) {
    return std::ranges::any_of(list(asset.document->json, "nodes"), [](const Json& node) {
        const auto [x, y, z] = stored_pose(node).scale;
        return node.contains("children") &&
               std::abs(std::abs(x) - std::abs(y)) + std::abs(std::abs(x) - std::abs(z)) > 1e-3 * std::abs(x);
    });
}

}  // namespace sinew
