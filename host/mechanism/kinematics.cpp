#include "mechanism/kinematics.hpp"

#include "core/rotation.hpp"
#include "mechanism/rigid_shape.hpp"

namespace sinew {
namespace {

Affine local_transform(const Joint& joint, const Articulation& motion, JointSetting setting) {
    if (motion.type == "fixed" || setting.value == 0) return {};
    if (motion.type == "slider") return {.origin = motion.axis * setting.value};
    const Vec3 tilt_axis = rotate(rotation_about(motion.axis, radians(setting.heading)), perpendicular(motion.axis));
    return rotation_about_point(rotation_about(motion.type == "ball" ? tilt_axis : motion.axis, radians(setting.value)),
                                joint.position);
}

/// From rest to the maximum, to the minimum and back, as `phase` goes from 0 to 1.
JointSetting stroke(const Articulation& motion, float phase) {
    const auto there_and_back = [](float t) { return (1 - std::cos(2 * pi * t)) / 2; };
    if (motion.type == "ball") return {motion.most * std::min(1.0F, 3 * there_and_back(phase)), 540 * phase};
    const float fraction = motion.most / (motion.most - motion.least);
    if (phase < fraction) return {motion.most * there_and_back(phase / fraction)};
    return {motion.least * there_and_back((phase - fraction) / (1 - fraction))};
}

/// The number of revolutions after which the wheels that it drives are closest to whole revolutions too.
float looping_revolutions(const Machine& machine, int wheel, int min_revolutions) {
    std::pair<float, float> best{1, 1};
    for (int turns = min_revolutions; turns < min_revolutions + 8; ++turns) {
        float error = 0;
        for (int k = 0; k < static_cast<int>(machine.motions.size()); ++k) {
            const auto [driver, ratio] = root_driver(machine, k);
            if (driver == wheel)
                error = std::max(error, std::abs(std::remainder(ratio * static_cast<float>(turns), 1.0F)));
        }
        if (error < best.first - 0.02F) best = {error, static_cast<float>(turns)};
    }
    return best.second;
}

}  // namespace

std::pair<int, float> root_driver(const Machine& machine, int joint) {
    float ratio = 1;
    for (; machine.motions[joint].driver >= 0; joint = machine.motions[joint].driver) {
        ratio *= machine.motions[joint].ratio;
    }
    return {joint, ratio};
}

std::vector<Affine> machine_skinning_matrices(const Machine& machine, std::span<const JointSetting> settings) {
    const std::vector<Joint>& joints = machine.skeleton.joints;
    std::vector<Affine> transforms(joints.size());
    // A piston's target may come after it, so pistons are aimed once all else is placed.
    for (const bool aim_pistons : {false, true}) {
        const std::vector<Affine> placed = transforms;
        for (std::size_t k = 0; k < joints.size(); ++k) {
            const Articulation& motion = machine.motions[k];
            const Affine parent = joints[k].parent < 0 ? Affine{} : transforms[joints[k].parent];
            if (motion.type != "piston") {
                const auto [driver, ratio] = root_driver(machine, static_cast<int>(k));
                transforms[k] = parent * local_transform(joints[k], motion,
                                                         {settings[driver].value * ratio, settings[driver].heading});
                continue;
            }
            const Vec3 pivot = joints[k].position, end = joints[motion.target].position;
            const Vec3 goal = map_point(inverse(parent), map_point(placed[motion.target], end));
            const bool turns = aim_pistons && !(goal == end) && !(goal == pivot) && !(end == pivot);
            const Quat rotation = turns ? rotation_between(normalized(end - pivot), normalized(goal - pivot)) : Quat{};
            transforms[k] = parent * rotation_about_point(rotation, pivot);
        }
    }
    return transforms;
}

Operation operation_of(Machine machine, float frame_rate, float speed) {
    constexpr float stroke_seconds = 3;
    const int frames_per_stroke = std::max(static_cast<int>(std::lround(stroke_seconds * frame_rate / speed)), 16);
    const int count = static_cast<int>(machine.motions.size());
    std::vector<int> strokes;
    for (int k = 0; k < count; ++k) {
        const Articulation& motion = machine.motions[k];
        const bool limited = motion.type == "hinge" || motion.type == "slider" || motion.type == "ball";
        if (limited && motion.driver < 0 && motion.most > motion.least) strokes.push_back(k);
    }
    const int slots = std::max(static_cast<int>(strokes.size()), 1);
    std::vector<float> turns(count);
    int frames = slots * frames_per_stroke;
    for (int k = 0; k < count; ++k) {
        const auto [driver, ratio] = root_driver(machine, k);
        if (machine.motions[driver].type != "wheel" || machine.motions[k].type != "wheel") continue;
        const float leading = looping_revolutions(machine, driver, slots);
        frames = std::max(frames, static_cast<int>(leading) * frames_per_stroke / 2);
        turns[k] = std::copysign(std::max(std::round(std::abs(ratio) * leading), 1.0F), ratio);
    }
    // Each wheel makes whole revolutions so that the clip loops, even if that changes its ratio slightly.
    for (int k = 0; k < count; ++k) {
        if (turns[k] != 0) machine.motions[k].driver = -1;
    }
    Operation operation;
    for (int frame = 0; frame <= frames; ++frame) {
        const float done = static_cast<float>(frame % frames) / static_cast<float>(frames);
        std::vector<JointSetting> settings(count);
        for (int k = 0; k < count; ++k) settings[k].value = 360 * turns[k] * done;
        if (!strokes.empty()) {
            float slot = 0;
            const float phase = std::modf(done * static_cast<float>(slots), &slot);
            const int joint = strokes[static_cast<std::size_t>(slot)];
            settings[joint] = stroke(machine.motions[joint], phase);
        }
        operation.times.push_back(static_cast<float>(frame) / frame_rate);
        std::ranges::copy(machine_skinning_matrices(machine, settings), std::back_inserter(operation.poses));
    }
    return operation;
}

}  // namespace sinew
