#include "io/gltf/hierarchy.hpp"

#include <fmt/core.h>

#include <cmath>
#include <ranges>

#include "io/encodings.hpp"
#include "io/io_limits.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

template <std::size_t Count>
bool read_numbers(const Json& node, const char* key, std::array<double, Count>& numbers) {
    if (!node.contains(key)) return false;
    const Json& stored = list(node, key);
    if (stored.size() != Count) refuse_damaged(fmt::format("a node's {} does not have {} numbers", key, Count));
    for (std::size_t k = 0; k < Count; ++k) numbers[k] = stored[k].get<double>();
    return true;
}

NodeMatrix local_matrix(const Json& node) {
    if (std::array<double, 16> numbers{}; read_numbers(node, "matrix", numbers)) return matrix_of(numbers.data());
    return matrix_of(stored_pose(node));
}

std::vector<int> depth_first(const Json& nodes, std::vector<int> pending) {
    std::ranges::reverse(pending);
    std::vector<int> order;
    std::vector<bool> seen(nodes.size());
    while (!pending.empty()) {
        const int node = pending.back();
        pending.pop_back();
        if (seen[node]) continue;
        seen[node] = true;
        order.push_back(node);
        const Json& children = list(nodes[node], "children");
        for (std::size_t k = children.size(); k-- > 0;) pending.push_back(children[k].get<int>());
    }
    return order;
}

/// Rounded to floats, and left out where they are glTF's default.
template <std::size_t Count>
void write_numbers(Json& node, const char* key, const std::array<double, Count>& numbers,
                   const std::array<double, Count>& usual) {
    const std::vector<float> rounded(numbers.begin(), numbers.end());
    if (!std::ranges::all_of(rounded, [](float number) { return std::isfinite(number); })) {
        refuse_damaged(fmt::format("a node's {} is too large to be stored", key));
    }
    node.erase(key);
    if (!std::ranges::equal(rounded, usual)) node[key] = rounded;
}

}  // namespace

Hierarchy hierarchy_of(const Json& json) {
    const Json& nodes = list(json, "nodes");
    const int count = static_cast<int>(nodes.size());
    Hierarchy tree{.parent = std::vector(count, -1), .root = std::vector(count, -1)};
    for (int node = 0; node < count; ++node) {
        for (const Json& entry : list(nodes[node], "children")) {
            const int child = entry.get<int>();
            if (tree.parent[child] >= 0) refuse_damaged(fmt::format("node {} has two parents", child));
            tree.parent[child] = node;
        }
    }
    std::vector<int> roots;
    for (int node = 0; node < count; ++node) {
        if (tree.parent[node] < 0) roots.push_back(node);
    }
    tree.order = depth_first(nodes, roots);
    if (tree.order.size() != nodes.size()) refuse_damaged("a node in it is its own ancestor");
    tree.world.resize(count);
    std::vector<std::size_t> depth(count);
    for (const int node : tree.order) {
        const int parent = tree.parent[node];
        const NodeMatrix local = local_matrix(nodes[node]);
        tree.world[node] = parent < 0 ? local : tree.world[parent] * local;
        tree.root[node] = parent < 0 ? node : tree.root[parent];
        depth[node] = parent < 0 ? 1 : depth[parent] + 1;
        check_limit(depth[node], limit::node_depth, "levels of nested nodes");
    }
    return tree;
}

std::vector<int> scene_nodes(const Json& json, int scene) {
    if (scene < 0) scene = index_member(json, "scene");
    std::vector<int> roots;
    for (const Json& root : list(list(json, "scenes")[scene], "nodes")) roots.push_back(root.get<int>());
    return depth_first(list(json, "nodes"), std::move(roots));
}

std::map<int, int> lower_lod_nodes(const Json& json) {
    std::map<int, int> owners;
    for (const int owner : scene_nodes(json)) {
        const Json& lod = member(member(list(json, "nodes")[owner], "extensions"), "MSFT_lod");
        for (auto pending = list(lod, "ids").get<std::vector<int>>(); !pending.empty();) {
            const int node = pending.back();
            pending.pop_back();
            if (!owners.emplace(node, owner).second) continue;
            for (const Json& child : list(list(json, "nodes")[node], "children")) pending.push_back(child.get<int>());
        }
    }
    return owners;
}

std::vector<int> skin_joints(const Json& json, const Hierarchy& hierarchy) {
    std::vector<int> joints;
    std::vector<bool> waiting(hierarchy.parent.size());
    for (const Json& skin : list(json, "skins")) {
        for (const Json& entry : list(skin, "joints")) {
            const int node = entry.get<int>();
            if (!waiting[node]) joints.push_back(node);
            waiting[node] = true;
        }
    }
    check_limit(joints.size(), limit::joints, "joints");
    std::vector<int> sorted;
    for (const int joint : joints) {
        const auto first = static_cast<std::ptrdiff_t>(sorted.size());
        for (int node = joint; node >= 0; node = hierarchy.parent[node]) {
            if (waiting[node]) sorted.push_back(node);
            waiting[node] = false;
        }
        std::reverse(sorted.begin() + first, sorted.end());
    }
    return sorted;
}

std::vector<int> nearest_marked(const Hierarchy& hierarchy, const std::vector<int>& marked) {
    std::vector<int> nearest(hierarchy.parent.size(), -1);
    for (std::size_t k = 0; k < marked.size(); ++k) nearest[marked[k]] = static_cast<int>(k);
    for (const int node : hierarchy.order) {
        if (nearest[node] < 0 && hierarchy.parent[node] >= 0) nearest[node] = nearest[hierarchy.parent[node]];
    }
    return nearest;
}

std::vector<bool> with_ancestors(const Hierarchy& hierarchy, std::vector<bool> marked) {
    for (const int node : hierarchy.order | std::views::reverse) {
        if (marked[node] && hierarchy.parent[node] >= 0) marked[hierarchy.parent[node]] = true;
    }
    return marked;
}

bool is_tip_marker(const Json& node) {
    return lower_case(text_member(node, "name")).ends_with("_end") && !node.contains("mesh");
}

NodePose stored_pose(const Json& node) {
    if (node.contains("matrix")) return pose_of(local_matrix(node));
    NodePose pose;
    read_numbers(node, "translation", pose.translation);
    read_numbers(node, "rotation", pose.rotation);
    read_numbers(node, "scale", pose.scale);
    return pose;
}

void set_pose(Json& node, const NodePose& pose) {
    const NodePose usual;
    node.erase("matrix");
    write_numbers(node, "translation", pose.translation, usual.translation);
    write_numbers(node, "rotation", pose.rotation, usual.rotation);
    write_numbers(node, "scale", pose.scale, usual.scale);
}

void set_parents(Json& json, const Hierarchy& before, const std::vector<int>& parents) {
    const int old_count = static_cast<int>(before.parent.size()), count = static_cast<int>(parents.size());
    const auto moved = [&](int node) { return node >= old_count || parents[node] != before.parent[node]; };
    const auto left = [&](const Json& entry) { return moved(entry.get<int>()); };
    visit(json, "nodes/*", [&](Json& node) { remove_items(node, "children", left); });
    for (int node = 0; node < count; ++node) {
        if (moved(node) && parents[node] >= 0) append(json["nodes"][parents[node]], "children", node);
    }
    const int shown = index_member(json, "scene");
    for (int index = 0; index < static_cast<int>(json["scenes"].size()); ++index) {
        Json& scene = json["scenes"][index];
        std::vector<bool> held(old_count);
        for (const Json& root : list(scene, "nodes")) held[root.get<int>()] = true;
        remove_items(scene, "nodes", left);
        for (int node = 0; node < count; ++node) {
            if (!moved(node) || parents[node] != at_scene_root) continue;
            if (node < old_count ? held[before.root[node]] : index == shown) append(scene, "nodes", node);
        }
    }
}

}  // namespace sinew
