#include "io/gltf/skin/skeleton_copies.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "io/gltf/clips/clip_storage.hpp"
#include "io/gltf/hierarchy.hpp"

namespace sinew {
namespace {

/// The joints under each root joint, parents first. The largest tree comes first.
std::vector<std::vector<int>> joint_trees(const Json& json, const Hierarchy& tree) {
    const std::vector<int> joints = skin_joints(json, tree), holders = nearest_marked(tree, joints);
    std::vector<std::vector<int>> trees;
    std::vector<std::size_t> tree_of;
    for (const int node : joints) {
        const int parent = tree.parent[node] < 0 ? -1 : holders[tree.parent[node]];
        tree_of.push_back(parent < 0 ? trees.size() : tree_of[parent]);
        (parent < 0 ? trees.emplace_back() : trees[tree_of.back()]).push_back(node);
    }
    std::ranges::stable_sort(trees, std::greater{}, [](const std::vector<int>& nodes) { return nodes.size(); });
    return trees;
}

/// From the node of each copy to that of its original, which has the same transform in the world.
std::map<int, int> original_joints(const Json& json, const Hierarchy& tree) {
    constexpr double tolerance = 1e-3;     // Relative.
    constexpr std::size_t least_copy = 3;  // Joints. Fewer may coincide by design, as an IK target and its foot do.
    if (list(json, "skins").size() < 2) return {};
    const auto name = [&](int node) { return text_member(list(json, "nodes")[node], "name"); };
    std::map<int, int> all;
    std::vector<int> originals;
    double size = 0;
    for (const std::vector<int>& joints : joint_trees(json, tree)) {
        for (const int node : joints) size = std::max<double>(size, length(tree.world[node].point({})));
        std::map<int, int> found;
        std::set<int> taken;
        bool named = false;
        for (const int node : joints) {
            const int parent = found.contains(tree.parent[node]) ? found[tree.parent[node]] : -2;
            int best = -1;
            for (const int other : originals) {
                if (!nearly_equal(tree.world[node], tree.world[other], size, tolerance) || taken.contains(other))
                    continue;
                const int score = (name(node) == name(other) ? 2 : 0) + (tree.parent[other] == parent ? 1 : 0);
                if (score > best) std::tie(best, found[node]) = std::pair(score, other);
            }
            if (best >= 0) taken.insert(found[node]);
            named = named || best >= 2;
        }
        if (!named && found.size() < least_copy) found.clear();
        std::ranges::copy_if(joints, std::back_inserter(originals), [&](int node) { return !found.contains(node); });
        all.merge(found);
    }
    return all;
}

}  // namespace

Asset with_one_skeleton(const Asset& asset) {
    const Hierarchy tree = hierarchy_of(asset.document->json);
    const std::map<int, int> originals = original_joints(asset.document->json, tree);
    if (originals.empty()) return asset;
    const auto original = [&](int node) { return originals.contains(node) ? originals.at(node) : node; };
    Document document = *asset.document;
    visit(document.json, "skins/*/joints/*", [&](Json& joint) { joint = original(joint.get<int>()); });
    std::vector<int> parents = tree.parent;
    for (const int node : tree.order) {
        if (!originals.contains(node)) parents[node] = original(parents[node]);
    }
    set_parents(document.json, tree, parents);
    return {std::make_shared<const Document>(std::move(document))};
}

Clip with_copies_keyed(const Asset& asset, Clip clip) {
    const Json& json = asset.document->json;
    const Hierarchy tree = hierarchy_of(json);
    std::vector<int> copies, originals;
    std::vector<bool> carries_copy(tree.parent.size());
    for (const auto& [copy, original] : original_joints(json, tree)) {
        copies.push_back(copy);
        originals.push_back(original);
        for (int node = copy; node >= 0; node = tree.parent[node]) carries_copy[node] = true;
    }
    std::erase_if(clip.channels, [&](const Channel& channel) {
        return carries_copy[channel.node] && channel.property != Animated::morph_weights;
    });
    if (copies.empty() || clip.channels.empty()) return clip;
    const std::vector<float> times =
        std::ranges::max(clip.channels, {}, [](const auto& each) { return each.times.size(); }).times;
    std::ranges::move(node_channels(json, copies, times, sample_nodes(json, originals, clip, times)),
                      std::back_inserter(clip.channels));
    return clip;
}

}  // namespace sinew
