#include "animation/retarget/motion_source.hpp"

#include <algorithm>

#include "animation/retarget/bind_pose.hpp"
#include "animation/retarget/rest_from_motion.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/gltf/skin/skeleton_copies.hpp"
#include "io/model.hpp"
#include "io/vrm/humanoid.hpp"

namespace sinew::animation {
namespace {

/// A file with no mesh often has no skin either. Its joints are then those of its humanoid map, or else the nodes
/// that move and all below them.
Asset with_bare_skin(const Asset& asset, std::span<const Clip> clips) {
    Document document = *asset.document;
    Json& json = document.json;
    const Hierarchy tree = hierarchy_of(json);
    std::vector<bool> moves(tree.parent.size());
    for (const Clip& clip : clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.property != Animated::morph_weights) moves[channel.node] = true;
        }
    }
    std::vector<int> humanoid = humanoid_nodes(json);
    std::erase(humanoid, -1);
    for (const int node : tree.order) {
        if (tree.parent[node] >= 0 && moves[tree.parent[node]]) moves[node] = true;
        if (!humanoid.empty()) moves[node] = std::ranges::count(humanoid, node) > 0;
        const Json& stored = json["nodes"][node];
        if (moves[node] && !is_tip_marker(stored) && !stored.contains("camera"))
            append(json["skins"][0], "joints", node);
    }
    return {std::make_shared<const Document>(std::move(document))};
}

Skeleton with_roles(Skeleton skeleton, const std::map<std::string, std::string>& roles) {
    for (Joint& joint : skeleton.joints) {
        const auto taken = [&](const auto& entry) {
            return entry.second == joint.role && std::ranges::count(skeleton.joints, entry.first, &Joint::name) > 0;
        };
        if (std::ranges::any_of(roles, taken)) joint.role.clear();
        if (const auto given = roles.find(joint.name); given != roles.end()) joint.role = given->second;
    }
    return skeleton;
}

}  // namespace

MotionSource read_motion(Context& context, const Asset& asset, const std::map<std::string, std::string>& roles) {
    MotionSource source{.clips = read_clips(context, asset)};
    std::erase_if(source.clips, [](const Clip& clip) {
        return std::ranges::count(clip.channels, Animated::morph_weights, &Channel::property) ==
               std::ssize(clip.channels);
    });
    const bool skinned = !list(asset.document->json, "skins").empty();
    source.has_mesh = skinned && !list(asset.document->json, "meshes").empty();
    const BindPose standing = in_bind_pose(skinned ? with_one_skeleton(asset) : with_bare_skin(asset, source.clips));
    source.asset = standing.asset;
    for (Clip& clip : source.clips) add_missing_channels(clip, standing.saved);
    if (source.clips.empty() || joint_nodes(context, source.asset).empty()) {
        context.refuse("it has no clip that moves a joint", "Export it again, with its animation.");
    }

    const Mesh mesh = source.has_mesh ? flatten(context, source.asset) : Mesh{};
    const Weights weights = source.has_mesh ? stored_weights(context, source.asset, mesh) : Weights{};

    const auto rig_of = [&](const Asset& posed) {
        Rig rig = stored_rig(context, posed).value_or(Rig{});
        rig.weights = weights;
        if (!roles.empty()) rig.skeleton = with_roles(analysed(rig, mesh).skeleton, roles);
        return analysed(std::move(rig), mesh);
    };
    if (!source.has_mesh) {
        const BindPose rest =
            in_rest_pose_from_motion(source.asset, *std::ranges::max_element(source.clips, {}, clip_duration), rig_of);
        source.asset = rest.asset;
        for (Clip& clip : source.clips) add_missing_channels(clip, rest.saved);
    }
    const Rig rig = rig_of(source.asset);
    source.body = normalize_rig(rig, skin_of(mesh, rig));
    return source;
}

}  // namespace sinew::animation
