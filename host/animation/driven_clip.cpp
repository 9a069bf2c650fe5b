#include "animation/driven_clip.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/rotation.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "rig/named_poses.hpp"

namespace sinew {
namespace {

/// The clip's own key times, with more where they lie too far apart for a rule's curve to be followed.
std::vector<float> driven_times(const Clip& clip) {
    constexpr float longest_gap = 0.1F, most_between = 16;  // Seconds, and keys.
    std::vector<float> keys, times;
    for (const Channel& channel : clip.channels) keys.insert(keys.end(), channel.times.begin(), channel.times.end());
    std::ranges::sort(keys);
    for (const float key : keys) {
        if (times.empty()) times.push_back(key);
        const float last = times.back();
        const auto steps = static_cast<int>(std::min(std::ceil((key - last) / (1.01F * longest_gap)), most_between));
        for (int step = 1; step <= steps; ++step) {
            const float time = std::lerp(last, key, static_cast<float>(step) / static_cast<float>(steps));
            if (time > times.back()) times.push_back(time);
        }
    }
    return times;
}

void key_correctives(const Rig& rig, const NodeMorphs& morphs, std::span<const float> times,
                     std::span<const Pose> poses, const Clip& clip, Clip& keys) {
    std::vector<std::pair<std::size_t, const Corrective*>> slots;
    for (const Corrective& corrective : rig.correctives) {
        const auto found = std::ranges::find(morphs.names, corrective.target);
        if (found != morphs.names.end()) slots.emplace_back(found - morphs.names.begin(), &corrective);
    }
    if (slots.empty()) return;
    const auto old = std::ranges::find_if(clip.channels, [&](const Channel& channel) {
        return channel.node == morphs.node && channel.property == Animated::morph_weights;
    });
    Channel made{.node = morphs.node, .property = Animated::morph_weights};
    const auto add_key = [&](float time, const Pose& pose) {
        std::vector<float> row = morphs.weights;
        if (old != clip.channels.end()) {
            const std::vector<double> own = channel_value(*old, time);
            std::copy_n(own.begin(), std::min(own.size(), row.size()), row.begin());
        }
        for (const auto& [slot, rule] : slots) row[slot] = corrective_weight(rig, *rule, pose.rotations[rule->joint]);
        made.times.push_back(time);
        made.values.insert(made.values.end(), row.begin(), row.end());
    };
    const bool stepped = old != clip.channels.end() && old->interpolation == Interpolation::step;
    for (std::size_t k = 0; k < times.size(); ++k) {
        // One channel holds all of a mesh's targets, so a step in the user's becomes two keys close together.
        const float just_before = k == 0 ? 0 : std::lerp(times[k - 1], times[k], 0.99F);
        if (stepped && k > 0 && just_before > times[k - 1] && just_before < times[k]) add_key(just_before, poses[k]);
        add_key(times[k], poses[k]);
    }
    keys.channels.push_back(std::move(made));
}

Quat scaled_rotation(Quat rotation, float fraction) {
    const Vec3 axis = Vec3{rotation.x, rotation.y, rotation.z} * (rotation.w < 0 ? -1.0F : 1.0F);
    if (length(axis) == 0 || fraction == 0) return {};
    return rotation_about(normalized(axis), fraction * 2 * std::atan2(length(axis), std::abs(rotation.w)));
}

/// The joints of one kind move together. A long chain shares the range of three joints.
std::vector<Pose> sweep_poses(const Rig& rig) {
    std::vector<BodyPart> kinds;
    std::map<BodyPart, std::vector<int>> members;
    for (const int joint : rig.order) {
        const Role role = rig.role(joint);
        const BodyPart kind = role.is_finger() && !role.is(BodyPart::thumb) ? BodyPart::index : role.part;
        if (!members.contains(kind)) kinds.push_back(kind);
        members[kind].push_back(joint);
    }
    std::vector<Pose> poses;
    for (const BodyPart kind : kinds) {
        const std::size_t first = poses.size();
        int longest = 3;
        for (const int joint : members[kind]) longest = std::max(longest, rig.role(joint).number);
        for (const int joint : members[kind]) {
            const std::vector<Quat> rotations = sweep_of(rig, joint);
            poses.resize(std::max(poses.size(), first + rotations.size()), rest_pose(rig));
            for (std::size_t k = 0; k < rotations.size(); ++k) {
                poses[first + k].rotations[joint] = scaled_rotation(rotations[k], 3 / static_cast<float>(longest));
            }
        }
    }
    return poses;
}

/// Only the channels that the rules make.
Clip driven_keys(Context& context, const Asset& asset, const Rig& rig, const Clip& clip) {
    Clip keys;
    if ((rig.drives.empty() && rig.correctives.empty()) || clip.channels.empty()) return keys;
    const std::vector<int> nodes = joint_nodes(context, asset);
    const auto moves_helper = [&](const Channel& channel) {
        return std::ranges::any_of(rig.drives, [&](const Drive& drive) { return nodes[drive.joint] == channel.node; });
    };
    const std::vector<float> times = driven_times(clip);
    std::vector<Affine> matrices = sample_clip(context, asset, clip, times);
    std::vector<Pose> poses;
    for (std::size_t k = 0; k < times.size(); ++k) {
        const std::span<Affine> frame = std::span(matrices).subspan(k * rig.size(), rig.size());
        const Pose& pose = poses.emplace_back(pose_from_matrices(rig, frame));
        for (const Drive& drive : rig.drives) {
            const int parent = rig.axes[drive.joint].carrier, next = rig.axes[parent].next;
            const Quat rotation =
                driven_rotation(rig, drive, pose.rotations[parent], next < 0 ? Quat{} : pose.rotations[next]);
            const Vec3 pivot = rig.position(drive.joint);
            frame[drive.joint] = frame[parent] * rotation_about_point(rotation, pivot);
        }
    }
    if (!rig.drives.empty()) {
        for (Channel& channel : clip_from_poses(context, asset, clip.name, times, matrices).channels) {
            if (moves_helper(channel)) keys.channels.push_back(std::move(channel));
        }
    }
    for (const NodeMorphs& morphs : stored_morphs(context, asset))
        key_correctives(rig, morphs, times, poses, clip, keys);
    return keys;
}

}  // namespace

Clip with_driven_keys(Context& context, const Asset& asset, const Rig& rig, Clip clip) {
    for (Channel& made : driven_keys(context, asset, rig, clip).channels) {
        std::erase_if(clip.channels,
                      [&](const Channel& old) { return old.node == made.node && old.property == made.property; });
        clip.channels.push_back(std::move(made));
    }
    return clip;
}

Asset with_driven_clips(Context& context, const Asset& asset, const Rig& rig) {
    if (rig.drives.empty() && rig.correctives.empty()) return asset;
    std::vector<Clip> changes = read_clips(context, asset);
    for (Clip& clip : changes) clip = driven_keys(context, asset, rig, clip);
    return with_channels(context, asset, std::move(changes));
}

Clip range_of_motion_clip(Context& context, const Asset& asset, const Rig& rig) {
    constexpr int steps = 10;  // Keys in each second, which is one pose: there in the first half, and back.
    std::vector<Pose> poses;
    for (NamedPose& named : named_poses(rig)) poses.push_back(std::move(named.pose));
    std::ranges::move(sweep_poses(rig), std::back_inserter(poses));
    std::vector<float> times{0};
    std::vector<Affine> matrices(rig.size());
    for (const Pose& pose : poses) {
        for (int step = 1; step <= steps; ++step) {
            const float fraction = (1 - std::cos(2 * pi * static_cast<float>(step % steps) / steps)) / 2;
            Pose part = pose;
            for (Quat& rotation : part.rotations) rotation = scaled_rotation(rotation, fraction);
            times.push_back(static_cast<float>(times.size()) / steps);
            std::ranges::copy(skinning_matrices_of(rig, part), std::back_inserter(matrices));
        }
    }
    return with_driven_keys(context, asset, rig, clip_from_poses(context, asset, "range_of_motion", times, matrices));
}

}  // namespace sinew
