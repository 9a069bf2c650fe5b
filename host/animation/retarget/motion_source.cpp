#include "animation/retarget/motion_source.hpp"

#include <algorithm>

#include "animation/retarget/bind_pose.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/model.hpp"

namespace sinew::motion {
namespace {

/// A file with no mesh often has no skin either. Its joints are then the nodes that turn, and all below them.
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
    for (const int node : tree.order) {
        if (tree.parent[node] >= 0 && moves[tree.parent[node]]) moves[node] = true;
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
    const BindPose standing = in_bind_pose(skinned ? asset : with_bare_skin(asset, source.clips));
    source.asset = standing.asset;
    for (Clip& clip : source.clips) hold_the_rest(clip, standing.saved);
    std::optional<Rig> stored = stored_rig(context, source.asset);
    if (source.clips.empty() || !stored || stored->size() == 0) {
        context.refuse("it has no clip that moves a joint", "Export it again, with its animation.");
    }

    const Mesh mesh = source.has_mesh ? flatten(context, source.asset) : Mesh{};
    if (source.has_mesh) stored->weights = stored_weights(context, source.asset, mesh);
    Rig rig = analysed(*stored, mesh);
    if (!roles.empty()) {
        stored->skeleton = with_roles(std::move(rig.skeleton), roles);
        rig = analysed(*stored, mesh);
    }
    source.actor = make_actor(rig, skin_of(mesh, rig));
    return source;
}

}  // namespace sinew::motion
