#include "animation/retarget/bind_pose.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/rotation.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/gltf/pruning.hpp"
#include "io/gltf/skin/skin_data.hpp"

namespace sinew::animation {
namespace {

/// The angle by which one map rotates from another, or π if they differ in scale too.
double angle_between(const NodeMatrix& a, const NodeMatrix& b) {
    const NodePose step = pose_of(inverse(a) * b);
    const bool scaled = std::ranges::any_of(step.scale, [](double scale) { return !(std::abs(scale - 1) < 0.1); });
    return scaled ? pi : 2 * std::acos(std::min(1.0, std::abs(step.rotation[3])));
}

/// From the mesh's space to the world, with the body standing. glTF does not store that, but it is one of a few maps,
/// and a posed root is seldom far from it.
NodeMatrix standing_map(const Json& json, const Hierarchy& tree, int root, const NodeMatrix& at_root) {
    std::vector<NodeMatrix> candidates{{}};
    for (int node = tree.parent[root]; node >= 0; node = tree.parent[node]) candidates.push_back(tree.world[node]);
    for (const int node : tree.order) {
        if (list(json, "nodes")[node].contains("skin")) candidates.push_back(tree.world[node]);
    }
    const NodeMatrix nearest =
        std::ranges::min(candidates, {}, [&](const auto& map) { return angle_between(map, at_root); });
    return angle_between(nearest, at_root) < radians(80) ? nearest : at_root;
}

void add_holds(std::vector<Channel>& holds, int node, const NodePose& pose) {
    const auto add = [&](Animated property, const auto& numbers) {
        holds.push_back({node, property, Interpolation::linear, {0}, {numbers.begin(), numbers.end()}});
    };
    add(Animated::translation, pose.translation);
    add(Animated::rotation, pose.rotation);
    add(Animated::scale, pose.scale);
}

}  // namespace

BindPose in_bind_pose(const Asset& asset) {
    constexpr double posed = radians(20);
    const Json& json = asset.document->json;
    const Json& skins = list(json, "skins");
    const auto skin = std::ranges::max_element(skins, {}, [](const Json& each) { return list(each, "joints").size(); });
    if (skin == skins.end()) return {asset};
    const std::vector<NodeMatrix> matrices = read_inverse_binds(*asset.document, *skin);
    std::map<int, NodeMatrix> inverse_binds;
    for (std::size_t k = 0; k < matrices.size(); ++k) {
        const NodeMatrix& matrix = matrices[k];
        // Some tools write the identity for a joint that holds no skin.
        if (is_invertible(matrix) && matrix != NodeMatrix{})
            inverse_binds[list(*skin, "joints")[k].get<int>()] = matrix;
    }
    if (inverse_binds.empty()) return {asset};
    const Hierarchy tree = hierarchy_of(json);
    const int root = *std::ranges::find_if(tree.order, [&](int node) { return inverse_binds.contains(node); });
    const NodeMatrix at_root = tree.world[root] * inverse_binds[root];
    const auto deviates = [&](const auto& joint) {
        return angle_between(at_root, tree.world[joint.first] * joint.second) > posed;
    };
    if (std::ranges::count_if(inverse_binds, deviates) < 2) return {asset};

    const NodeMatrix standing = standing_map(json, tree, root, at_root);
    Document document = *asset.document;
    std::vector<NodeMatrix> world(tree.world.size());
    BindPose found;
    for (const int node : tree.order) {
        Json& stored = document.json["nodes"][node];
        const NodeMatrix above = tree.parent[node] < 0 ? NodeMatrix{} : world[tree.parent[node]];
        if (inverse_binds.contains(node)) {
            add_holds(found.saved, node, stored_pose(stored));
            set_pose(stored, pose_of(inverse(above) * standing * inverse(inverse_binds[node])));
            add_holds(found.bound, node, stored_pose(stored));
        }
        world[node] = above * matrix_of(stored_pose(stored));
    }
    found.asset = {std::make_shared<const Document>(std::move(document))};
    return found;
}

BindPose in_pose(const Asset& asset, std::span<const NodePose> local) {
    Document document = *asset.document;
    BindPose posed;
    for (int node = 0; node < std::ssize(local); ++node) {
        add_holds(posed.saved, node, stored_pose(document.json["nodes"][node]));
        add_holds(posed.bound, node, local[node]);
        set_pose(document.json["nodes"][node], local[node]);
    }
    posed.asset = {std::make_shared<const Document>(std::move(document))};
    return posed;
}

Asset with_clips_as_saved(Context& context, const BindPose& standing) {
    std::vector<Clip> clips = read_clips(context, standing.asset);
    for (Clip& clip : clips) add_missing_channels(clip, standing.saved);
    Document document = *standing.asset.document;
    document.json.erase("animations");
    remove_unused_data(document);
    return with_clips(context, {std::make_shared<const Document>(std::move(document))}, clips);
}

}  // namespace sinew::animation
