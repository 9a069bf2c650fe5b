// An FBX file's joints stand wherever the timeline was when it was saved, and its rest pose is the bind pose. Each
// cluster says where its joint was within the mesh. Where the whole stood in the world is less sure: exporters convert
// units and axes in some records and not in others, and artists move a skeleton after binding it. The saved pose is
// what every reader shows, so it decides among the transforms that the file offers.
#include <algorithm>
#include <cmath>
#include <map>

#include "io/import/helper/fbx/scene.hpp"

namespace sinew::fbx {
namespace {

using StoredPose = std::map<int, NodeMatrix>;  ///< World matrices, by node.

std::vector<StoredPose> stored_bind_poses(const File& file, const NodeTree& tree) {
    std::map<std::int64_t, int> by_id;
    for (int node = 1; node < std::ssize(tree.nodes); ++node) by_id[tree.nodes[node].object->record->id()] = node;
    std::vector<StoredPose> poses;
    for (const Object& object : file.all) {
        if (object.kind != "Pose" || object.subclass != "BindPose") continue;
        StoredPose& pose = poses.emplace_back();
        for (const Record& entry : object.record->children) {
            const auto node = by_id.find(entry.child("Node").id());
            const std::optional<NodeMatrix> matrix = stored_matrix(entry.child("Matrix"));
            if (node != by_id.end() && matrix && is_invertible(*matrix)) pose[node->second] = *matrix;
        }
    }
    return poses;
}

bool is_bone(const Node& node) {
    const std::string_view type = node.object->subclass;
    return type == "LimbNode" || type == "Limb" || type == "Root";
}

double scale_of(const NodeMatrix& matrix) {
    return std::cbrt(std::abs(determinant(matrix)));
}

class BindPoseFinder {
public:
    const NodeTree& tree;
    const std::vector<NodeMatrix>& saved;
    const std::vector<bool>& resized;
    std::vector<StoredPose> poses;
    std::vector<std::optional<NodeMatrix>> bound{saved.size()};
    std::map<int, NodeMatrix> spaces;  ///< By a skeleton's top bone: from the world of its clusters to the scene's.

    /// Where the mesh on `node` stands at rest, given its usable clusters.
    NodeMatrix place(int node, const std::vector<Cluster>& clusters) {
        for (const Cluster& cluster : clusters) {
            if (cluster.has_weights && bound[cluster.joint]) return *bound[cluster.joint] * cluster.inverse_bind;
        }
        const Cluster& first = clusters[0];
        const std::optional<NodeMatrix> link = stored_matrix(first.object->record->child("TransformLink"));
        const NodeMatrix linked = link && is_invertible(*link) ? *link * first.inverse_bind : saved[node];
        int top = first.joint;
        while (is_bone(tree.nodes[tree.nodes[top].parent])) top = tree.nodes[top].parent;
        if (spaces.contains(top)) return spaces[top] * linked;

        std::vector<NodeMatrix> candidates{saved[node], linked};
        const int armature = tree.nodes[top].parent;
        for (const StoredPose& pose : poses) {
            if (pose.contains(armature)) candidates.push_back(saved[armature] * inverse(pose.at(armature)) * linked);
        }
        NodeMatrix best = std::ranges::min(
            candidates, {}, [&](const NodeMatrix& candidate) { return pose_error(candidate, clusters); });
        // If every offer has another size than the saved pose, and no clip explains that, the first joint stays put.
        constexpr double same_size = 1.25;  // Well under the least ratio of two units, 2.54.
        const NodeMatrix as_saved = saved[first.joint] * first.inverse_bind;
        const double mismatch = std::abs(std::log(scale_of(as_saved) / scale_of(best)));
        if (!resized[first.joint] && is_invertible(as_saved) && mismatch > std::log(same_size)) best = as_saved;
        spaces[top] = best * inverse(linked);
        return best;
    }

    /// Bones without a cluster, such as a root or an end, follow a stored pose that has a bound joint in it.
    void add_other_bones() {
        for (const StoredPose& pose : poses) {
            const auto anchor = std::ranges::find_if(pose, [&](const auto& entry) { return !!bound[entry.first]; });
            if (anchor == pose.end()) continue;
            const NodeMatrix space = *bound[anchor->first] * inverse(anchor->second);
            for (const auto& [node, matrix] : pose) {
                if (is_bone(tree.nodes[node]) && !bound[node]) bound[node] = space * matrix;
            }
        }
    }

private:
    /// How far the joints are from their saved size, orientation and position when the mesh stands at `candidate`.
    [[nodiscard]] double pose_error(const NodeMatrix& candidate, const std::vector<Cluster>& clusters) const {
        if (!is_invertible(candidate)) return HUGE_VAL;
        double size = scale_of(candidate), total = 0;
        const Vec3 start = saved[clusters[0].joint].point({});
        const auto apart = [](Vec3 a, Vec3 b) { return double{std::hypot(a.x - b.x, a.y - b.y, a.z - b.z)}; };
        for (const Cluster& cluster : clusters) size = std::max(size, apart(saved[cluster.joint].point({}), start));
        for (const Cluster& cluster : clusters) {
            const NodeMatrix rest = candidate * inverse(cluster.inverse_bind),
                             change = inverse(rest) * saved[cluster.joint];
            if (!is_invertible(change)) continue;
            const double scale = scale_of(change), offset = apart(rest.point({}), saved[cluster.joint].point({}));
            const double trace = change.columns[0][0] + change.columns[1][1] + change.columns[2][2];
            total += std::abs(std::log(scale)) + std::abs(3 - trace / scale) / 2 + offset / (offset + size);
        }
        return total;
    }
};

}  // namespace

std::vector<std::optional<NodeMatrix>> bind_pose(const File& file, const NodeTree& tree,
                                                 const std::vector<NodeMatrix>& saved,
                                                 const std::vector<bool>& resized) {
    // Meshes may have been bound in different poses, and a cluster without weights may hold anything. So the mesh that
    // has the most joints comes first, and clusters with weights before those without.
    std::vector<std::pair<int, std::vector<Cluster>>> skins;
    for (int node = 0; node < std::ssize(tree.nodes); ++node) {
        if (tree.nodes[node].mesh < 0) continue;
        std::vector<Cluster> clusters = tree.meshes[tree.nodes[node].mesh].clusters;
        std::erase_if(clusters, [](const Cluster& cluster) { return !is_invertible(cluster.inverse_bind); });
        std::ranges::stable_partition(clusters, &Cluster::has_weights);
        if (!clusters.empty()) skins.emplace_back(node, std::move(clusters));
    }
    std::ranges::stable_sort(skins, std::greater(), [](const auto& skin) {
        return std::ranges::count_if(skin.second, &Cluster::has_weights);
    });
    BindPoseFinder finder{tree, saved, resized, stored_bind_poses(file, tree)};
    std::map<int, NodeMatrix> weightless;
    for (const auto& [node, clusters] : skins) {
        const NodeMatrix placement = finder.place(node, clusters);
        for (const Cluster& cluster : clusters) {
            const NodeMatrix world = placement * inverse(cluster.inverse_bind);
            if (cluster.has_weights && !finder.bound[cluster.joint]) finder.bound[cluster.joint] = world;
            weightless.emplace(cluster.joint, world);
        }
    }
    for (const auto& [joint, world] : weightless) finder.bound[joint] = finder.bound[joint].value_or(world);
    finder.add_other_bones();
    return std::move(finder.bound);
}

}  // namespace sinew::fbx
