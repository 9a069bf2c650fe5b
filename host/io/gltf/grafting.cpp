#include "io/gltf/grafting.hpp"

#include <fmt/core.h>

#include "io/gltf/attachments.hpp"
#include "io/gltf/clip_channels.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/rig_additions.hpp"
#include "io/gltf/skin_data.hpp"
#include "io/naming_file.hpp"

namespace sinew {
namespace {

/// Returns the node that stands for each of the donor's, or -1.
std::vector<int> copy_joint_nodes(const Json& donor, const Scene& theirs, const Scene& ours, Json& json) {
    std::vector<int> twin(theirs.hierarchy.parent.size(), -1);
    for (std::size_t k = 0; k < theirs.joints.size(); ++k) twin[theirs.joints[k]] = ours.joints.at(k);
    for (const int joint : theirs.joints) {
        for (int node = theirs.hierarchy.parent[joint]; node >= 0 && twin[node] < 0;
             node = theirs.hierarchy.parent[node]) {
            twin[node] = append(json, "nodes", Json::object());
        }
    }
    for (const int node : theirs.hierarchy.order) {
        if (twin[node] < 0) continue;
        Json& copy = json["nodes"][twin[node]];
        set_pose(copy, {});
        for (const char* key : {"name", "matrix", "translation", "rotation", "scale"}) {
            if (const Json& value = member(list(donor, "nodes")[node], key); !value.is_null()) copy[key] = value;
        }
    }
    return twin;
}

/// The joints' scales may have changed, but the skin and whatever hangs on them must stay where it is.
void rebind_to_donor(const Scene& theirs, const Scene& ours, Document& document) {
    Json& json = document.json;
    const std::vector<int> holders = nearest_marked(ours.hierarchy, ours.joints);
    std::vector<NodeMatrix> unbind;
    for (const int joint : theirs.joints) {
        if (!is_invertible(theirs.hierarchy.world[joint])) {
            refuse_model("a joint of the skeleton for it is scaled to nothing", "Export the rig in its rest pose.");
        }
        unbind.push_back(inverse(theirs.hierarchy.world[joint]));
    }
    for (const int node : ours.hierarchy.order) {
        const int above = ours.hierarchy.parent[node];
        if (above < 0 || holders[node] < 0 || ours.joints[holders[node]] != above) continue;
        const NodePose pose = pose_of(unbind[holders[node]] * ours.hierarchy.world[node]);
        set_pose(json["nodes"][node], is_tip_marker(json["nodes"][node]) ? NodePose{pose.translation} : pose);
    }
    const int spare = add_skin(document, ours.joints, unbind);
    json["skins"][0]["inverseBindMatrices"] = json["skins"][spare]["inverseBindMatrices"];
    json["skins"].erase(spare);
}

/// Returns the node that stands for each of the donor's, or -1.
std::vector<int> graft_nodes(const Scene& theirs, const Scene& ours, Document& document,
                             std::vector<std::string>& dropped) {
    Json& json = document.json;
    std::vector<int> twin = copy_joint_nodes(theirs.document.json, theirs, ours, json);
    rebind_to_donor(theirs, ours, document);
    copy_attachments(theirs, ours, document, twin, dropped);

    // Joints need one root. Where the donor has one, it takes the place of ours, unless a clip moves that.
    const int armature = ours.hierarchy.root[ours.joints[0]], root = theirs.hierarchy.root[theirs.joints[0]];
    bool one_root = std::ranges::all_of(theirs.joints, [&](int node) { return theirs.hierarchy.root[node] == root; });
    visit(json, "animations/*/channels/*",
          [&](const Json& channel) { one_root = one_root && channel_node(channel) != armature; });
    std::vector<int> parents = ours.hierarchy.parent;
    parents.resize(json["nodes"].size());
    for (const int node : theirs.hierarchy.order) {
        const int above = theirs.hierarchy.parent[node];
        if (twin[node] >= 0) parents[twin[node]] = above >= 0 ? twin[above] : (one_root ? at_scene_root : armature);
    }
    if (one_root) parents[armature] = out_of_every_scene;
    set_parents(json, ours.hierarchy, parents);
    if (!one_root) return twin;
    show_joints_with_skin(json, 0, twin[root]);
    std::vector<bool> unwanted(parents.size());
    unwanted[armature] = true;
    remove_nodes(json, unwanted);
    if (json["nodes"].size() < parents.size()) {
        for (int& node : twin) node -= node > armature ? 1 : 0;
    }
    return twin;
}

/// The morph channel's keys for the targets of `node` that have the same names. It has no values if none has.
Channel keys_by_target_name(const Channel& channel, const std::vector<std::string>& names, const NodeMorphs& node) {
    Channel made{node.node, Animated::morph_weights, channel.interpolation, channel.times};
    const std::size_t width = channel.width();
    bool shared = false;
    for (std::size_t row = 0; row < channel.values.size() / width; ++row) {
        const bool tangent = channel.interpolation == Interpolation::cubic && row % 3 != 1;
        for (std::size_t k = 0; k < node.names.size(); ++k) {
            const auto slot = static_cast<std::size_t>(std::ranges::find(names, node.names[k]) - names.begin());
            const bool found = !node.names[k].empty() && slot < std::min(width, names.size());
            made.values.push_back(found ? channel.values[row * width + slot] : (tangent ? 0 : node.weights[k]));
            shared = shared || found;
        }
    }
    if (!shared) made.values.clear();
    return made;
}

}  // namespace

Asset with_hierarchy_of(Context& context, const Asset& asset, const Asset& donor, std::span<const Clip> clips,
                        std::vector<std::string>& dropped) {
    Document document = *asset.document;
    const std::vector<int> twin = naming_file(context.file, [&] {
        std::vector<int> nodes = graft_nodes(Scene(*donor.document), Scene(*asset.document), document, dropped);
        remove_unused_data(document);
        return nodes;
    });
    const Asset grafted{std::make_shared<const Document>(std::move(document))};

    // What is left of the asset's own clips, such as their morphs, joins the donor's clip of the same name.
    const std::vector<Clip> own = read_clips(context, grafted);
    const std::vector<NodeMorphs> old_morphs = stored_morphs(context, donor), morphs = stored_morphs(context, grafted);
    std::vector<Clip> carried;
    for (const Clip& clip : clips) {
        const auto same = std::ranges::find(own, clip.name, &Clip::name);
        Clip kept = same != own.end() && !clip.name.empty() ? *same : Clip{.name = clip.name};
        std::size_t lost = 0;
        for (const Channel& channel : clip.channels) {
            std::vector<Channel> made;
            const bool morph = channel.property == Animated::morph_weights;
            const int node = twin[channel.node];
            if (node >= 0 && (!morph || list(grafted.document->json, "nodes")[node].contains("mesh"))) {
                made.emplace_back(channel).node = node;
            } else if (const auto old = std::ranges::find(old_morphs, channel.node, &NodeMorphs::node);
                       morph && old != old_morphs.end()) {
                for (const NodeMorphs& target : morphs)
                    made.push_back(keys_by_target_name(channel, old->names, target));
                std::erase_if(made, [](const Channel& each) { return each.values.empty(); });
            }
            lost += made.empty() ? 1 : 0;
            add_missing_channels(kept, made);
        }
        if (lost > 0) {
            dropped.push_back(
                fmt::format("{} of the {} channels of the rig's clip \"{}\", which move nothing in the new model", lost,
                            clip.channels.size(), clip.name));
        }
        if (lost < clip.channels.size()) carried.push_back(std::move(kept));
    }
    return with_clips(context, grafted, carried);
}

}  // namespace sinew
