#include "io/gltf/clips/node_motion.hpp"

#include <algorithm>
#include <map>

#include "io/gltf/clips/clip_channels.hpp"
#include "io/gltf/clips/clip_storage.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

NodeMotion::Samples sample_times(const Clip& clip) {
    constexpr int rate = 60;              // Frames a second.
    constexpr float step_length = 1e-3F;  // Seconds, where other channels are not stepped.
    if (clip.channels.empty()) return {};
    const bool stepped = moves_only_in_steps(clip);
    const std::vector<float> times = frame_times(clip, rate);
    return {stepped ? times : with_step_holds(times, clip, step_length), stepped};
}

float piece_area(const Mesh& mesh, const Piece& piece) {
    float area = 0;
    for (const Triangle& t : mesh.triangles_of(piece)) area += length(area_normal(mesh.points, t)) / 2;
    return area;
}

template <typename Number>
int key_of_greatest(const std::map<int, Number>& values) {
    return std::ranges::max_element(values, {}, [](const auto& entry) { return entry.second; })->first;
}

}  // namespace

NodeMotion node_motion(const Scene& scene, const std::vector<bool>& ignored) {
    constexpr double tolerance = 1e-3;                // Relative. Tools round the keys of a node that stands still.
    constexpr std::size_t most_samples = 10'000'000;  // A gigabyte of matrices.
    const Hierarchy& tree = scene.hierarchy;
    NodeMotion motion;
    std::vector<Clip> clips;
    std::vector<bool> animated(tree.parent.size());
    std::size_t frames = 0;
    for (const Json& animation : list(scene.document.json, "animations")) {
        const Clip& clip = clips.emplace_back(read_clip(scene.document, animation, [&](int node, Animated property) {
            return !ignored[node] && property != Animated::morph_weights;
        }));
        for (const Channel& channel : clip.channels) animated[channel.node] = true;
        frames += motion.clips.emplace_back(sample_times(clip)).times.size();
    }
    std::vector<int> nodes;
    std::ranges::copy_if(tree.order, std::back_inserter(nodes), [&](int node) { return animated[node]; });
    check_limit(frames * nodes.size(), most_samples, "frames of moving nodes");
    std::vector<std::vector<NodeMatrix>> paths(nodes.size());
    for (std::size_t k = 0; k < clips.size() && frames > 0; ++k) {
        const std::vector<NodeMatrix> poses = sample_nodes(scene.document.json, nodes, clips[k], motion.clips[k].times);
        for (std::size_t at = 0; at < poses.size(); ++at) paths[at % nodes.size()].push_back(poses[at]);
    }
    double size = frames == 0 ? 0 : 1e-30;
    for (const Vec3 point : frames == 0 ? std::vector<Vec3>() : flatten(scene).points)
        size = std::max<double>(size, length(point));
    motion.transforms.emplace_back(frames);
    std::vector<int> groups;
    for (std::vector<NodeMatrix>& path : paths) {
        const auto same = std::ranges::find_if(motion.transforms, [&](const auto& other) {
            return std::ranges::equal(
                path, other, [&](const auto& a, const auto& b) { return nearly_equal(a, b, size, tolerance); });
        });
        groups.push_back(static_cast<int>(same - motion.transforms.begin()));
        if (same == motion.transforms.end()) motion.transforms.push_back(std::move(path));
    }
    for (const int nearest : nearest_marked(tree, nodes)) motion.group.push_back(nearest < 0 ? 0 : groups[nearest]);
    return motion;
}

MotionCarriers motion_carriers(const Scene& scene, const NodeMotion& motion, const Mesh& mesh, const Skeleton& skeleton,
                               const Weights& weights) {
    constexpr double exclusive = 0.99;  // Of a joint's weight.
    MotionCarriers carriers{.joints = std::vector(skeleton.joints.size(), 0),
                            .hung_on = std::vector(motion.group.size(), -1)};
    if (motion.transforms.size() == 1) return carriers;
    const auto group_of = [&](int node) { return scene.node(node).contains("skin") ? 0 : motion.group[node]; };
    std::map<int, float> areas;
    std::map<int, std::map<int, double>> of_node, of_group;  // The weight on each joint.
    std::vector<double> totals(skeleton.joints.size());
    for (const Piece& piece : mesh.pieces) {
        if (!scene.in_scene[piece.node]) continue;  // A level of MSFT_lod.
        areas[group_of(piece.node)] += piece_area(mesh, piece);
        std::map<int, double>& own = of_node[piece.node];
        const std::size_t width = weights.influences, first = piece.first_point * width;
        for (std::size_t slot = first; slot < first + piece.point_count * width; ++slot) {
            if (weights.values[slot] > 0) own[weights.joints[slot]] += weights.values[slot];
        }
    }
    for (const auto& [node, own] : of_node) {
        for (const auto& [joint, weight] : own) {
            of_group[group_of(node)][joint] += weight;
            totals.at(joint) += weight;
        }
    }
    carriers.armature = scene.joints.empty() ? key_of_greatest(areas) : 0;
    for (std::size_t joint = 0; joint < totals.size(); ++joint)
        carriers.joints[joint] = totals[joint] > 0 ? carriers.armature : -1;
    // An old skin's clips may be put back on the new joints, which must then have no keys yet.
    const auto owns = [&](const auto& entry) {
        return scene.joints.empty() && entry.second >= exclusive * totals[entry.first];
    };
    for (const auto& [node, own] : of_node) {
        const int group = group_of(node);
        if (group == carriers.armature || own.empty()) continue;
        if (std::ranges::all_of(of_group[group], owns)) {
            for (const auto& entry : own) carriers.joints[entry.first] = group;
        } else if (!scene.node(node).contains("skin")) {
            carriers.hung_on[node] = key_of_greatest(own);
        }
    }
    return carriers;
}

void rekey_nodes(Document& document, const NodeMotion& motion, std::vector<int> groups,
                 const std::vector<bool>& rekeyed) {
    if (motion.transforms[0].empty()) return;
    const Hierarchy tree = hierarchy_of(document.json);
    std::vector<int> nodes;
    for (const int node : tree.order) {
        const int inherited = tree.parent[node] < 0 ? 0 : groups[tree.parent[node]];
        if (groups[node] < 0) groups[node] = inherited;
        if (groups[node] != inherited) nodes.push_back(node);
    }
    std::size_t frame = 0;
    for (std::size_t k = 0; k < motion.clips.size(); ++k) {
        const auto& [times, stepped] = motion.clips[k];
        if (times.empty()) continue;
        std::vector<NodeMatrix> poses;
        for (const std::size_t end = frame + times.size(); frame < end; ++frame) {
            for (const int node : nodes) poses.push_back(motion.transforms[groups[node]][frame]);
        }
        std::vector<Channel> channels = node_channels(document.json, nodes, times, poses);
        std::erase_if(channels, [&](const Channel& channel) { return !rekeyed[channel.node]; });
        for (Channel& channel : channels) channel.interpolation = stepped ? Interpolation::step : Interpolation::linear;
        Json& animation = document.json["animations"][k];
        const std::size_t removed = remove_items(animation, "channels", moves_one_of(rekeyed));
        // A clip that only holds the rest pose keeps its name and its length, on a node that was added.
        if (channels.empty() && !animation.contains("channels")) {
            channels = {{static_cast<int>(motion.group.size()),
                         Animated::translation,
                         Interpolation::linear,
                         {times.back()},
                         {0, 0, 0}}};
        }
        if (removed == 0 && channels.empty()) continue;
        add_channels(document, animation, channels);
        remove_idle_samplers(animation);
    }
}

}  // namespace sinew
