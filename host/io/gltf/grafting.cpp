#include "io/gltf/grafting.hpp"

#include <fmt/core.h>

#include "io/gltf/hierarchy.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/skin_data.hpp"
#include "io/naming_file.hpp"

namespace sinew {
namespace {

/// A document's nodes, and which of them are joints.
struct JointTree {
    explicit JointTree(const Json& json) : nodes(hierarchy_of(json)), joints(skin_joints(json, nodes)) {}
    Hierarchy nodes;
    std::vector<int> joints;
};

/// Returns the node that stands for each of the donor's, or -1.
std::vector<int> copy_joint_nodes(const Json& donor, const JointTree& theirs, const JointTree& ours, Json& json) {
    std::vector<int> twin(theirs.nodes.parent.size(), -1);
    for (std::size_t k = 0; k < theirs.joints.size(); ++k) twin[theirs.joints[k]] = ours.joints.at(k);
    for (const int joint : theirs.joints) {
        for (int node = theirs.nodes.parent[joint]; node >= 0 && twin[node] < 0; node = theirs.nodes.parent[node]) {
            twin[node] = append(json, "nodes", Json::object());
        }
    }
    for (const int node : theirs.nodes.order) {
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
void rebind_to_donor(const JointTree& theirs, const JointTree& ours, Document& document) {
    Json& json = document.json;
    const std::vector<int> holders = nearest_marked(ours.nodes, ours.joints);
    std::vector<NodeMatrix> unbind;
    for (const int joint : theirs.joints) {
        if (!is_invertible(theirs.nodes.world[joint])) {
            refuse_model("a joint of the skeleton for it is scaled to nothing", "Export the rig in its rest pose.");
        }
        unbind.push_back(inverse(theirs.nodes.world[joint]));
    }
    for (const int node : ours.nodes.order) {
        const int above = ours.nodes.parent[node];
        if (above < 0 || holders[node] < 0 || ours.joints[holders[node]] != above) continue;
        const NodePose pose = pose_of(unbind[holders[node]] * ours.nodes.world[node]);
        set_pose(json["nodes"][node], is_tip_marker(json["nodes"][node]) ? NodePose{pose.translation} : pose);
    }
    const int spare = add_skin(document, ours.joints, unbind);
    json["skins"][0]["inverseBindMatrices"] = json["skins"][spare]["inverseBindMatrices"];
    json["skins"].erase(spare);
}

/// Returns the node that stands for each of the donor's, or -1.
std::vector<int> graft_nodes(const Json& donor, Document& document) {
    Json& json = document.json;
    const JointTree theirs(donor), ours(json);
    std::vector<int> twin = copy_joint_nodes(donor, theirs, ours, json);
    rebind_to_donor(theirs, ours, document);

    // Joints need one root. Where the donor has one, it takes the place of ours.
    const int armature = ours.nodes.root[ours.joints[0]], root = theirs.nodes.root[theirs.joints[0]];
    const bool one_root = std::ranges::all_of(theirs.joints, [&](int node) { return theirs.nodes.root[node] == root; });
    std::vector<int> parents = ours.nodes.parent;
    parents.resize(json["nodes"].size());
    for (const int node : theirs.nodes.order) {
        const int above = theirs.nodes.parent[node];
        if (twin[node] >= 0) parents[twin[node]] = above >= 0 ? twin[above] : (one_root ? at_scene_root : armature);
    }
    if (one_root) parents[armature] = out_of_every_scene;
    set_parents(json, ours.nodes, parents);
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

}  // namespace

Asset with_hierarchy_of(Context& context, const Asset& asset, const Asset& donor, std::span<const Clip> clips,
                        std::vector<std::string>& dropped) {
    Document document = *asset.document;
    const std::vector<int> twin = naming_file(context.file, [&] {
        std::vector<int> nodes = graft_nodes(donor.document->json, document);
        remove_unused_data(document);
        return nodes;
    });
    const Asset grafted{std::make_shared<const Document>(std::move(document))};

    // What is left of the asset's own clips, such as their morphs, joins the donor's clip of the same name.
    const std::vector<Clip> own = read_clips(context, grafted);
    std::vector<Clip> carried;
    for (const Clip& clip : clips) {
        Clip kept{.name = clip.name};
        for (const Channel& channel : clip.channels) {
            if (twin[channel.node] < 0 || channel.property == Animated::morph_weights) continue;
            kept.channels.emplace_back(channel).node = twin[channel.node];
        }
        if (const std::size_t lost = clip.channels.size() - kept.channels.size(); lost > 0) {
            dropped.push_back(fmt::format("{} of the {} channels of the rig's clip \"{}\", which move no joint", lost,
                                          clip.channels.size(), clip.name));
        }
        if (kept.channels.empty()) continue;
        if (const auto same = std::ranges::find(own, clip.name, &Clip::name); same != own.end() && !clip.name.empty()) {
            kept.channels.insert(kept.channels.end(), same->channels.begin(), same->channels.end());
        }
        carried.push_back(std::move(kept));
    }
    return with_clips(context, grafted, carried);
}

}  // namespace sinew
