#include "animation/generate/pose_operations.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::animation {

float sin_cycle(float phase) {
    return std::sin(2 * pi * phase);
}

float cos_cycle(float phase) {
    return std::cos(2 * pi * phase);
}

float ease_keys(float phase, std::initializer_list<std::pair<float, float>> keys) {
    std::pair last = *keys.begin();
    if (phase <= last.first) return last.second;
    for (const auto& key : keys) {
        if (phase < key.first) return std::lerp(last.second, key.second, smoothstep(phase, last.first, key.first));
        last = key;
    }
    return last.second;
}

Quat euler_rotation(Vec3 degrees) {
    return rotation_about({0, 1, 0}, radians(degrees.y)) * rotation_about({1, 0, 0}, radians(degrees.x)) *
           rotation_about({0, 0, 1}, radians(degrees.z));
}

void rotate_joint(Pose& pose, int joint, Vec3 degrees) {
    if (joint >= 0) pose.rotations[joint] = euler_rotation(degrees) * pose.rotations[joint];
}

void rotate_body(const NormalizedRig& body, Pose& pose, Quat rotation, Vec3 pivot) {
    const Vec3 root = posed_joint(body.rig, pose, body.root);
    add_world_rotation(body.rig, pose, body.root, rotation);
    pose.translation += pivot + rotate(rotation, root - pivot) - root;
}

Pose mix_poses(const Pose& from, const Pose& to, float fraction) {
    Pose mixed{from.rotations, lerp(from.translation, to.translation, fraction)};
    for (std::size_t k = 0; k < mixed.rotations.size(); ++k) {
        mixed.rotations[k] = mix_rotations(from.rotations[k], to.rotations[k], fraction);
    }
    return mixed;
}

void bend_chain(Pose& pose, std::span<const int> chain, Vec3 degrees) {
    for (const int joint : chain) rotate_joint(pose, joint, degrees / static_cast<float>(chain.size()));
}

void wave_chain(Pose& pose, std::span<const int> chain, Vec3 degrees, float phase, float lag) {
    const auto count = static_cast<float>(chain.size());
    for (std::size_t k = 0; k < chain.size(); ++k) {
        rotate_joint(pose, chain[k], degrees * (sin_cycle(phase - lag * static_cast<float>(k) / count) / count));
    }
}

void steady_head(const NormalizedRig& body, Pose& pose, Vec3 degrees) {
    const Rig& rig = body.rig;
    std::vector<int> chain = rig.chain(BodyPart::neck);
    if (rig.find(BodyPart::head) >= 0) chain.push_back(rig.find(BodyPart::head));
    for (std::size_t k = 0; k < chain.size(); ++k) {
        const Quat remainder = euler_rotation(degrees) * inverse(world_rotation(rig, pose, chain.back()));
        add_world_rotation(rig, pose, chain[k], mix_rotations({}, remainder, 1 / static_cast<float>(chain.size() - k)));
    }
}

void open_jaw(const Rig& rig, Pose& pose, float degrees) {
    rotate_joint(pose, rig.find(BodyPart::jaw), {degrees, 0, 0});
}

std::vector<SidedChain> chains_of(const Rig& rig, BodyParts parts) {
    std::vector<SidedChain> chains;
    for (const int joint : rig.order) {
        const Role role = rig.role(joint);
        if (role.number != 1 || !parts.contains(role.part)) continue;

        std::vector<int> joints = rig.chain(role.part, role.side, role.pair);
        if (!joints.empty()) chains.push_back({std::move(joints), role.side < 0 ? -1.0F : 1.0F, role.pair});
    }
    return chains;
}

void swing_chains(const Rig& rig, Pose& pose, BodyParts parts, float degrees, float phase) {
    for (const SidedChain& chain : chains_of(rig, parts)) {
        const auto count = static_cast<float>(chain.joints.size());
        float own = phase + 0.37F * static_cast<float>(chain.pair) + 0.1F * chain.side;
        for (const int joint : chain.joints) {
            const float angle = radians(degrees) * sin_cycle(own) / count;
            pose.rotations[joint] = rotation_about(rig.axes[joint].hinge, angle) * pose.rotations[joint];
            own -= 0.4F / count;
        }
    }
}

Vec3 span_of(const Rig& rig, std::span<const int> chain) {
    return rig.axes[chain.back()].end - rig.position(chain.front());
}

PoseSequence open_loop(const Pose& start, const Timing& timing, float seconds, const PoseAtPhase& pose_at) {
    constexpr long fewest_frames = 4;
    const long frames = std::max(fewest_frames, std::lround(seconds / timing.speed * timing.frame_rate));
    PoseSequence loop;
    for (long frame = 0; frame <= frames; ++frame) loop.times.push_back(static_cast<float>(frame) / timing.frame_rate);
    for (long frame = 0; frame < frames; ++frame) {
        pose_at(loop.poses.emplace_back(start), static_cast<float>(frame) / static_cast<float>(frames));
    }
    return loop;
}

PoseSequence one_shot(const Pose& start, const Timing& timing, float seconds, const PoseAtPhase& pose_at) {
    PoseSequence sequence = open_loop(start, timing, seconds, pose_at);
    pose_at(sequence.poses.emplace_back(start), 1);
    return sequence;
}

void follow_through(const NormalizedRig& body, PoseSequence& loop, BodyParts parts) {
    // A damped spring pulls a point after the end of each bone, and the bone leans toward that point.
    constexpr float frequency = 2 * pi * 3, damping = 0.45F;  // Radians a second, and a share of critical.
    constexpr float settling = 2;                             // Seconds, after which the start is forgotten.
    constexpr float most_lean = radians(14), most_in_all = radians(40);
    const Rig& rig = body.rig;
    const std::size_t frames = loop.poses.size();
    const float step = loop.times[1], stiffness = frequency * frequency;
    const auto steps = frames + static_cast<std::size_t>(settling / step);
    std::vector<Vec3> ends(frames), trails(frames);
    for (const SidedChain& chain : chains_of(rig, parts)) {
        const float limit = std::min(most_lean, most_in_all / static_cast<float>(chain.joints.size()));
        const float reach = std::max(length(span_of(rig, chain.joints)), 0.05F);
        for (const int joint : chain.joints) {
            const JointAxes& axes = rig.axes[joint];
            const Vec3 end = rig.position(joint) + axes.along * reach;
            for (std::size_t k = 0; k < frames; ++k) ends[k] = posed_point(rig, loop.poses[k], joint, end);
            Vec3 trail = ends[0], velocity;
            for (std::size_t k = 0; k < steps; ++k) {
                // An implicit step, which is stable at any frame rate.
                velocity = (velocity + (ends[k % frames] - trail) * (stiffness * step)) /
                           (1 + 2 * damping * frequency * step + stiffness * step * step);
                trails[k % frames] = trail += velocity * step;
            }
            for (std::size_t k = 0; k < frames; ++k) {
                const Vec3 base = posed_joint(rig, loop.poses[k], joint);
                const Vec3 lean = cross(ends[k] - base, trails[k] - base) / (reach * reach);
                const float angle = limit * std::tanh(length(lean) / most_lean);
                add_world_rotation(rig, loop.poses[k], joint, rotation_about(normalized(lean), angle));
            }
        }
    }
}

void close_loop(PoseSequence& loop, float travel) {
    loop.poses.push_back(loop.poses.front());
    for (const float time : loop.times) loop.path.push_back({0, 0, travel * time / loop.times.back()});
}

void spin(const NormalizedRig& body, PoseSequence& loop, Vec3 centre) {
    for (std::size_t k = 0; k < loop.poses.size(); ++k) {
        rotate_body(body, loop.poses[k], euler_rotation({0, 360 * loop.times[k] / loop.times.back(), 0}), centre);
    }
    loop.path.clear();
}

}  // namespace sinew::animation
