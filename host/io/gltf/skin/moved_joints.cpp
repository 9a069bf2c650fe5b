#include "io/gltf/skin/moved_joints.hpp"

#include "io/gltf/scene/scene.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "io/gltf/skin/skin_data.hpp"
#include "io/naming_file.hpp"

namespace sinew {
namespace {

/// For each node, in world space.
std::vector<Vec3> node_translations(const Scene& scene, std::span<const Vec3> joint_translations) {
    constexpr float same_position = 0.01F;  // Of the bone's length.
    const Hierarchy& tree = scene.hierarchy;
    const auto origin = [&](int node) { return tree.world[node].point({}); };
    std::vector<Vec3> translations(tree.parent.size());
    for (std::size_t k = 0; k < joint_translations.size(); ++k) {
        const int node = scene.joints[k], parent = tree.parent[node];
        translations[node] = joint_translations[k];
        if (parent < 0 || joint_translations[k] == Vec3{}) continue;
        for (const Json& child : list(scene.node(parent), "children")) {
            const int marker = child.get<int>();
            if (is_tip_marker(scene.node(marker)) &&
                distance(origin(marker), origin(node)) < same_position * distance(origin(parent), origin(node))) {
                translations[marker] = joint_translations[k];
            }
        }
    }
    return translations;
}

/// Each joint does to the mesh what it did before, so the mesh stays as it is even in a skin that is posed.
void rebind_skin(const Scene& scene, std::size_t index, std::span<const Vec3> translations, Document& document) {
    Json& json = document.json;
    const auto nodes = list(json["skins"][index], "joints").get<std::vector<int>>();
    std::vector<NodeMatrix> inverse_binds = read_inverse_binds(document, json["skins"][index]);
    for (std::size_t slot = 0; slot < nodes.size(); ++slot) {
        const Vec3 back = inverse(scene.hierarchy.world[nodes[slot]]).vector(-translations[nodes[slot]]);
        inverse_binds[slot] = frame_at(back) * inverse_binds[slot];
    }
    set_inverse_binds(document, index, inverse_binds);
}

/// Only the channels that must change. `offsets` are for each node, in its parent's space.
Clip offset_translations(Clip clip, std::span<const Vec3> offsets) {
    std::erase_if(clip.channels, [&](const Channel& channel) {
        return channel.property != Animated::translation || offsets[channel.node] == Vec3{};
    });
    for (Channel& channel : clip.channels) {
        const Vec3 offset = offsets[channel.node];
        const std::size_t stride = channel.values.size() / channel.times.size();
        // A cubic key has its value between two tangents.
        for (std::size_t at = stride == 3 ? 0 : 3; at < channel.values.size(); at += stride) {
            channel.values[at] += offset.x;
            channel.values[at + 1] += offset.y;
            channel.values[at + 2] += offset.z;
        }
    }
    return clip;
}

}  // namespace

Asset with_moved_joints(Context& context, const Asset& asset, std::span<const Vec3> translations) {
    return naming_file(context.file, [&] {
        const Scene scene(*asset.document);
        const std::vector<Vec3> moves = node_translations(scene, translations);
        Document document = scene.document;
        std::vector<Vec3> offsets(moves.size());
        for (const int node : scene.hierarchy.order) {
            const int parent = scene.hierarchy.parent[node];
            const Vec3 offset = offsets[node] =
                parent < 0 ? moves[node] : inverse(scene.hierarchy.world[parent]).vector(moves[node] - moves[parent]);
            if (offset == Vec3{}) continue;
            NodePose pose = stored_pose(scene.node(node));
            const auto [x, y, z] = pose.translation;
            pose.translation = {x + offset.x, y + offset.y, z + offset.z};
            set_pose(document.json["nodes"][node], pose);
        }
        for (std::size_t skin = 0; skin < scene.poses.size(); ++skin) rebind_skin(scene, skin, moves, document);
        std::vector<Clip> clips = read_clips(context, asset);
        for (Clip& clip : clips) clip = offset_translations(std::move(clip), offsets);
        return with_channels(context, {std::make_shared<const Document>(std::move(document))}, std::move(clips));
    });
}

}  // namespace sinew
