#include "io/gltf/skin/hierarchy_transfer.hpp"

#include <fmt/core.h>

#include "io/gltf/clips/clip_channels.hpp"
#include "io/gltf/clips/morph_keys.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/skin/attachments.hpp"
#include "io/gltf/skin/skin_data.hpp"
#include "io/naming_file.hpp"

namespace sinew {
namespace {

/// Returns the node that stands for each of the source's, or -1.
std::vector<int> copy_joint_nodes(const Json& source, const Scene& source_scene, const Scene& target_scene,
                                  Json& json) {
    std::vector<int> counterparts(source_scene.hierarchy.parent.size(), -1);
    for (std::size_t k = 0; k < source_scene.joints.size(); ++k)
        counterparts[source_scene.joints[k]] = target_scene.joints.at(k);
    for (const int joint : source_scene.joints) {
        for (int node = source_scene.hierarchy.parent[joint]; node >= 0 && counterparts[node] < 0;
             node = source_scene.hierarchy.parent[node]) {
            counterparts[node] = append(json, "nodes", Json::object());
        }
    }
    for (const int node : source_scene.hierarchy.order) {
        if (counterparts[node] < 0) continue;
        Json& copy = json["nodes"][counterparts[node]];
        set_pose(copy, {});
        for (const char* key : {"name", "matrix", "translation", "rotation", "scale"}) {
            if (const Json& value = member(list(source, "nodes")[node], key); !value.is_null()) copy[key] = value;
        }
    }
    return counterparts;
}

/// The joints' scales may have changed, but the skin and whatever hangs on them must stay where it is.
void rebind_to_source(const Scene& source_scene, const Scene& target_scene, Document& document) {
    Json& json = document.json;
    const std::vector<NodeMatrix> inverse_binds = rest_inverse_binds(source_scene);
    for (const int node : target_scene.hierarchy.order) {
        const int above = target_scene.hierarchy.parent[node];
        if (above < 0 || !target_scene.is_joint(above) || target_scene.is_joint(node)) continue;
        const NodePose pose = pose_of(inverse_binds[target_scene.holders[node]] * target_scene.hierarchy.world[node]);
        set_pose(json["nodes"][node], is_tip_marker(json["nodes"][node]) ? NodePose{pose.translation} : pose);
    }
    set_inverse_binds(document, 0, inverse_binds);
}

/// Returns the node that stands for each of the source's, or -1.
std::vector<int> transfer_nodes(const Scene& source_scene, const Scene& target_scene, Document& document,
                                std::vector<std::string>& dropped) {
    Json& json = document.json;
    std::vector<int> counterparts = copy_joint_nodes(source_scene.document.json, source_scene, target_scene, json);
    rebind_to_source(source_scene, target_scene, document);
    copy_attachments(source_scene, target_scene, document, counterparts, dropped);

    // Joints need one root. Where the source has one, it takes the place of ours, unless a clip moves that.
    const int armature = target_scene.hierarchy.root[target_scene.joints[0]],
              root = source_scene.hierarchy.root[source_scene.joints[0]];
    bool one_root =
        std::ranges::all_of(source_scene.joints, [&](int node) { return source_scene.hierarchy.root[node] == root; });
    visit(json, "animations/*/channels/*",
          [&](const Json& channel) { one_root = one_root && channel_node(channel) != armature; });
    std::vector<int> parents = target_scene.hierarchy.parent;
    parents.resize(json["nodes"].size());
    for (const int node : source_scene.hierarchy.order) {
        const int above = source_scene.hierarchy.parent[node];
        if (counterparts[node] >= 0)
            parents[counterparts[node]] = above >= 0 ? counterparts[above] : (one_root ? at_scene_root : armature);
    }
    if (one_root) parents[armature] = out_of_every_scene;
    set_parents(json, target_scene.hierarchy, parents);
    if (!one_root) return counterparts;
    show_joints_with_skin(json, 0, counterparts[root]);
    std::vector<bool> unwanted(parents.size());
    unwanted[armature] = true;
    remove_nodes(json, unwanted);
    if (json["nodes"].size() < parents.size()) {
        for (int& node : counterparts) node -= node > armature ? 1 : 0;
    }
    return counterparts;
}

}  // namespace

Asset with_source_hierarchy(Context& context, const Asset& asset, const Asset& source, std::span<const Clip> clips,
                            std::vector<std::string>& dropped) {
    Document document = *asset.document;
    const std::vector<int> counterparts = naming_file(context.file, [&] {
        std::vector<int> nodes = transfer_nodes(Scene(*source.document), Scene(*asset.document), document, dropped);
        remove_unused_data(document);
        return nodes;
    });
    const Asset transferred{std::make_shared<const Document>(std::move(document))};

    // An own clip of morph keys joins the source's clip of the same name. One that moves nodes is another motion.
    const std::vector<Clip> own = read_clips(context, transferred);
    const std::vector<NodeMorphs> old_morphs = stored_morphs(context, source),
                                  morphs = stored_morphs(context, transferred);
    std::vector<Clip> carried, name_clashes;
    for (const Clip& clip : clips) {
        const auto same = std::ranges::find(own, clip.name, &Clip::name);
        const bool named = same != own.end() && !clip.name.empty();
        const bool joins = named && std::ranges::count(same->channels, Animated::morph_weights, &Channel::property) ==
                                        std::ssize(same->channels);
        Clip kept = joins ? *same : Clip{.name = clip.name};
        kept.retargeted = true;
        std::size_t lost = 0;
        for (const Channel& channel : clip.channels) {
            std::vector<Channel> made;
            const bool morph = channel.property == Animated::morph_weights;
            const int node = counterparts[channel.node];
            if (node >= 0 && (!morph || list(transferred.document->json, "nodes")[node].contains("mesh"))) {
                made.emplace_back(channel).node = node;
            } else {
                made = morph_keys_by_name(channel, old_morphs, morphs);
            }
            lost += made.empty() ? 1 : 0;
            add_missing_channels(kept, made);
        }
        if (lost > 0) {
            dropped.push_back(
                fmt::format("{} of the {} channels of the rig's clip \"{}\", which move nothing in the new model", lost,
                            clip.channels.size(), clip.name));
        }
        if (lost < clip.channels.size()) (named && !joins ? name_clashes : carried).push_back(std::move(kept));
    }
    const Asset joined = with_clips(context, transferred, carried);
    return name_clashes.empty() ? joined : with_added_clips(context, joined, name_clashes);
}

}  // namespace sinew
