// Between a clip's keys and the poses of a skeleton.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/gltf/clips/clip_storage.hpp"
#include "io/gltf/hierarchy.hpp"
#include "io/naming_file.hpp"

namespace sinew {
namespace {

using Numbers = std::vector<double>;

/// The weights of two unit quaternions in the rotation that lies `t` of the short way from the first to the second.
std::pair<double, double> slerp_weights(const float* from, const float* to, double t) {
    constexpr double straight = 1e-4;  // Radians. Below it, the chord is the arc.
    const double cosine = std::inner_product(from, from + 4, to, 0.0);
    const double angle = std::acos(std::min(std::abs(cosine), 1.0)), sign = cosine < 0 ? -1 : 1;
    if (angle < straight) return {1 - t, sign * t};
    return {std::sin((1 - t) * angle) / std::sin(angle), sign * std::sin(t * angle) / std::sin(angle)};
}

void apply_channel(const Channel& channel, float time, NodePose& pose) {
    if (channel.property == Animated::morph_weights) return;
    const Numbers value = channel_value(channel, time);
    if (channel.property == Animated::translation) std::copy_n(value.begin(), 3, pose.translation.begin());
    if (channel.property == Animated::rotation) std::copy_n(value.begin(), 4, pose.rotation.begin());
    if (channel.property == Animated::scale) std::copy_n(value.begin(), 3, pose.scale.begin());
}

NodeMatrix world_above(const Hierarchy& tree, const std::vector<NodeMatrix>& world, int node) {
    return tree.parent[node] < 0 ? NodeMatrix{} : world[tree.parent[node]];
}

/// One joint's translation, rotation and scale, as they are gathered key by key.
struct JointKeys {
    std::array<Channel, 3> channels;
    bool translates = false, scales = false;

    /// `unit` is the length, in the parent's space, of a move too small to matter.
    void add(const NodeMatrix& local, const NodePose& rest, double unit) {
        constexpr double same_scale = 1e-4;  // Relative.
        // The rest scale's signs are taken out first, so that a mirror stays on its own axis.
        NodePose signs;
        for (int k = 0; k < 3; ++k) signs.scale[k] = std::copysign(1.0, rest.scale[k]);
        const NodePose pose = pose_of(local * matrix_of(signs));
        for (int k = 0; k < 3; ++k) {
            const double scale = pose.scale[k] * signs.scale[k];
            channels[0].values.push_back(static_cast<float>(pose.translation[k]));
            channels[2].values.push_back(static_cast<float>(scale));
            translates = translates || std::abs(pose.translation[k] - rest.translation[k]) > unit;
            scales = scales || std::abs(scale - rest.scale[k]) > same_scale * std::abs(rest.scale[k]);
        }
        std::vector<float>& rotations = channels[1].values;
        const bool flip = !rotations.empty() &&
                          std::inner_product(rotations.end() - 4, rotations.end(), pose.rotation.begin(), 0.0) < 0;
        for (const double part : pose.rotation) rotations.push_back(static_cast<float>(flip ? -part : part));
    }
};

}  // namespace

float clip_duration(const Clip& clip) {
    float duration = 0;
    for (const Channel& channel : clip.channels) duration = std::max(duration, channel.times.back());
    return duration;
}

std::vector<float> even_times(const Clip& clip, std::size_t count) {
    const double duration = clip_duration(clip);
    std::vector<float> times(count);
    for (std::size_t k = 1; k < count; ++k) times[k] = static_cast<float>(duration * k / (count - 1));
    return times;
}

std::vector<float> frame_times(const Clip& clip, int rate) {
    constexpr double most_frames = 1e6, on_frame = 0.01;  // Frames.
    const double last = static_cast<double>(clip_duration(clip)) * rate;
    const auto frames = static_cast<std::size_t>(std::min(last + on_frame, most_frames)) + 1;
    check_limit(frames, static_cast<std::size_t>(most_frames), "frames in one clip");
    std::vector<float> times(frames);
    for (std::size_t k = 0; k < frames; ++k) times[k] = static_cast<float>(static_cast<double>(k) / rate);
    for (const Channel& channel : clip.channels) {
        for (const float time : channel.times) {
            const double frame = static_cast<double>(time) * rate;
            if (frame > 0 && std::abs(std::remainder(frame, 1)) > on_frame) times.push_back(time);
            // A key that is very near its frame stands in for it, so that a step is not sampled just before it.
            else if (frame > on_frame)
                times[std::min<std::size_t>(std::lround(frame), frames - 1)] = time;
        }
    }
    std::ranges::sort(times);
    const auto repeats =
        std::ranges::unique(times, [&](float a, float b) { return static_cast<double>(b - a) * rate < on_frame / 2; });
    times.erase(repeats.begin(), repeats.end());
    return times;
}

std::vector<double> channel_value(const Channel& channel, float time) {
    const std::size_t width = channel.width(), keys = channel.times.size();
    const bool cubic = channel.interpolation == Interpolation::cubic,
               is_rotation = channel.property == Animated::rotation;
    const auto value_of = [&](std::size_t key) { return &channel.values[(cubic ? 3 * key + 1 : key) * width]; };
    const std::size_t next = std::ranges::upper_bound(channel.times, time) - channel.times.begin();
    const float* from = value_of(next == 0 ? 0 : next - 1);
    Numbers value(from, from + width);
    if (next == 0 || next == keys || channel.interpolation == Interpolation::step) return value;

    const float* to = value_of(next);
    const double span = static_cast<double>(channel.times[next]) - channel.times[next - 1];
    const double t = (static_cast<double>(time) - channel.times[next - 1]) / span;
    if (cubic) {
        // Hermite's basis. A key's tangent out follows its value, and its tangent in precedes it.
        const double ease = t * t * (3 - 2 * t), out = span * t * (1 - t) * (1 - t), in = span * t * t * (t - 1);
        for (std::size_t k = 0; k < width; ++k) {
            value[k] = (1 - ease) * from[k] + ease * to[k] + out * from[width + k] + in * (to - width)[k];
        }
    } else {
        const auto [a, b] = is_rotation ? slerp_weights(from, to, t) : std::pair(1 - t, t);
        for (std::size_t k = 0; k < width; ++k) value[k] = a * from[k] + b * to[k];
    }
    const double size = std::sqrt(std::inner_product(value.begin(), value.end(), value.begin(), 0.0));
    if (is_rotation && size > 0) std::ranges::for_each(value, [size](double& part) { part /= size; });
    return value;
}

std::vector<int> joint_nodes(Context& context, const Asset& asset) {
    const Json& json = asset.document->json;
    return naming_file(context.file, [&] { return skin_joints(json, hierarchy_of(json)); });
}

std::vector<NodePose> local_poses(const Json& json, const Clip& clip, float time) {
    std::vector<NodePose> local;
    for (const Json& node : list(json, "nodes")) local.push_back(stored_pose(node));
    for (const Channel& channel : clip.channels) apply_channel(channel, time, local.at(channel.node));
    return local;
}

std::vector<NodeMatrix> sample_nodes(const Json& json, std::span<const int> nodes, const Clip& clip,
                                     std::span<const float> times) {
    const Hierarchy tree = hierarchy_of(json);
    std::vector<NodePose> local = local_poses(json, {}, 0);
    std::vector<NodeMatrix> world(local.size()), to_rest(nodes.size());
    const auto update_world = [&] {
        for (const int node : tree.order) world[node] = world_above(tree, world, node) * matrix_of(local[node]);
    };
    update_world();
    std::ranges::transform(nodes, to_rest.begin(), [&](int node) { return inverse(world[node]); });

    std::vector<NodeMatrix> poses;
    poses.reserve(times.size() * nodes.size());
    for (const float time : times) {
        for (const Channel& channel : clip.channels) apply_channel(channel, time, local.at(channel.node));
        update_world();
        for (std::size_t k = 0; k < nodes.size(); ++k) poses.push_back(world[nodes[k]] * to_rest[k]);
    }
    return poses;
}

std::vector<Affine> sample_clip(Context& context, const Asset& asset, const Clip& clip, std::span<const float> times) {
    const std::vector<int> joints = joint_nodes(context, asset);
    const auto matrices =
        naming_file(context.file, [&] { return sample_nodes(asset.document->json, joints, clip, times); });
    std::vector<Affine> poses(matrices.size());
    std::ranges::transform(matrices, poses.begin(), affine_of);
    return poses;
}

std::vector<Channel> node_channels(const Json& json, const std::vector<int>& nodes, std::span<const float> times,
                                   std::span<const NodeMatrix> poses) {
    constexpr double same_position = 1e-5;  // Of the farthest node's distance from the origin: what floats lose.
    if (times.empty() || poses.size() != times.size() * nodes.size()) {
        throw Error(ErrorKind::internal, "", "a clip does not have a pose for each joint and time",
                    "This is a fault in sinew; please report it.");
    }
    const Hierarchy tree = hierarchy_of(json);
    const std::vector<int> holders = nearest_marked(tree, nodes);
    double reach = 0;
    for (const int node : nodes) reach = std::max<double>(reach, length(tree.world[node].point({})));

    std::vector<Channel> channels;
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        const int node = nodes[k], carrier = tree.parent[node] < 0 ? -1 : holders[tree.parent[node]];
        const NodeMatrix above = world_above(tree, tree.world, node);
        const NodePose rest = stored_pose(list(json, "nodes")[node]);
        const double unit = same_position * reach / std::cbrt(std::abs(determinant(above)));
        JointKeys keys;
        for (std::size_t frame = 0; frame < times.size(); ++frame) {
            const NodeMatrix* pose = &poses[frame * nodes.size()];
            const NodeMatrix parent = carrier < 0 ? above : pose[carrier] * above;
            keys.add(inverse(parent) * pose[k] * tree.world[node], rest, unit);
        }
        const std::array wanted{keys.translates, true, keys.scales};
        for (int part = 0; part < 3; ++part) {
            if (!wanted[part]) continue;
            channels.push_back({node,
                                static_cast<Animated>(part),
                                Interpolation::linear,
                                {times.begin(), times.end()},
                                std::move(keys.channels[part].values)});
        }
    }
    return channels;
}

Clip clip_from_poses(Context& context, const Asset& asset, const std::string& name, std::span<const float> times,
                     std::span<const Affine> poses) {
    const std::vector<int> joints = joint_nodes(context, asset);
    std::vector<NodeMatrix> matrices(poses.size());
    std::ranges::transform(poses, matrices.begin(), [](const Affine& pose) { return matrix_of(pose); });
    return {name,
            naming_file(context.file, [&] { return node_channels(asset.document->json, joints, times, matrices); })};
}

std::vector<float> with_step_holds(std::vector<float> times, const Clip& clip, float gap) {
    std::vector<float> holds;
    for (const Channel& channel : clip.channels) {
        if (channel.interpolation != Interpolation::step) continue;
        const auto value = [&](std::size_t key) { return channel.values.data() + key * channel.width(); };
        for (std::size_t key = 1; key < channel.times.size(); ++key) {
            if (std::equal(value(key - 1), value(key), value(key))) continue;
            const float hold = std::min(channel.times[key] - gap, std::nextafter(channel.times[key], 0.0F));
            const auto next = std::ranges::lower_bound(times, hold - gap);
            if (hold > 0 && next != times.end() && *next > hold) holds.push_back(hold);
        }
    }
    times.insert(times.end(), holds.begin(), holds.end());
    std::ranges::sort(times);
    const auto repeats = std::ranges::unique(times);
    times.erase(repeats.begin(), repeats.end());
    return times;
}

bool moves_only_in_steps(const Clip& clip) {
    bool jumps = false;
    for (const Channel& channel : clip.channels) {
        const auto second = channel.values.begin() + static_cast<std::ptrdiff_t>(channel.width());
        if (channel.property == Animated::morph_weights ||
            std::equal(second, channel.values.end(), channel.values.begin()))
            continue;
        if (channel.interpolation != Interpolation::step) return false;
        jumps = true;
    }
    return jumps;
}

}  // namespace sinew
