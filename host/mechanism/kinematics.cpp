#include "mechanism/kinematics.hpp"

#include "core/rotation.hpp"
#include "mechanism/lump.hpp"

namespace sinew {
namespace {

Affine own_motion(const Joint& joint, const Articulation& motion, JointSetting setting) {
    if (motion.type == "fixed" || setting.value == 0) return {};
    if (motion.type == "slider") return {.origin = motion.axis * setting.value};
    const Vec3 lean = rotate(rotation_about(motion.axis, radians(setting.heading)), perpendicular(motion.axis));
    return machine::turn_about(joint.position, motion.type == "ball" ? lean : motion.axis, radians(setting.value));
}

/// From rest to the greater end, to the lesser and back, as `phase` goes from 0 to 1.
JointSetting stroke(const Articulation& motion, float phase) {
    const auto there_and_back = [](float t) { return (1 - std::cos(2 * pi * t)) / 2; };
    if (motion.type == "ball") return {motion.most * std::min(1.0F, 3 * there_and_back(phase)), 540 * phase};
    const float share = motion.most / (motion.most - motion.least);
    if (phase < share) return {motion.most * there_and_back(phase / share)};
    return {motion.least * there_and_back((phase - share) / (1 - share))};
}

/// The turns of a wheel after which all that it drives are nearest to whole turns too.
float closing_turns(const Machine& machine, int wheel, int fewest) {
    std::pair<float, float> best{1, 1};
    for (int turns = fewest; turns < fewest + 8; ++turns) {
        float miss = 0;
        for (int k = 0; k < static_cast<int>(machine.motions.size()); ++k) {
            const auto [mover, ratio] = prime_mover(machine, k);
            if (mover == wheel)
                miss = std::max(miss, std::abs(std::remainder(ratio * static_cast<float>(turns), 1.0F)));
        }
        if (miss < best.first - 0.02F) best = {miss, static_cast<float>(turns)};
    }
    return best.second;
}

}  // namespace

std::pair<int, float> prime_mover(const Machine& machine, int joint) {
    float ratio = 1;
    for (; machine.motions[joint].driver >= 0; joint = machine.motions[joint].driver) {
        ratio *= machine.motions[joint].ratio;
    }
    return {joint, ratio};
}

std::vector<Affine> machine_motions(const Machine& machine, std::span<const JointSetting> settings) {
    const std::vector<Joint>& joints = machine.skeleton.joints;
    std::vector<Affine> maps(joints.size());
    // A piston's target may come after it, so pistons are aimed once all else is placed.
    for (const bool aims : {false, true}) {
        const std::vector<Affine> placed = maps;
        for (std::size_t k = 0; k < joints.size(); ++k) {
            const Articulation& motion = machine.motions[k];
            const Affine above = joints[k].parent < 0 ? Affine{} : maps[joints[k].parent];
            if (motion.type != "piston") {
                const auto [mover, ratio] = prime_mover(machine, static_cast<int>(k));
                maps[k] =
                    above * own_motion(joints[k], motion, {settings[mover].value * ratio, settings[mover].heading});
                continue;
            }
            const Vec3 pivot = joints[k].position, end = joints[motion.target].position;
            const Vec3 goal = map_point(inverse(above), map_point(placed[motion.target], end));
            const bool turns = aims && !(goal == end) && !(goal == pivot) && !(end == pivot);
            const Quat turn = turns ? rotation_between(normalized(end - pivot), normalized(goal - pivot)) : Quat{};
            maps[k] = above * rotation_about_point(turn, pivot);
        }
    }
    return maps;
}

Operation operation_of(Machine machine, float frame_rate, float speed) {
    constexpr float stroke_seconds = 3;
    const int frames_a_stroke = std::max(static_cast<int>(std::lround(stroke_seconds * frame_rate / speed)), 16);
    const int count = static_cast<int>(machine.motions.size());
    std::vector<int> strokes;
    for (int k = 0; k < count; ++k) {
        const Articulation& motion = machine.motions[k];
        const bool limited = motion.type == "hinge" || motion.type == "slider" || motion.type == "ball";
        if (limited && motion.driver < 0 && motion.most > motion.least) strokes.push_back(k);
    }
    const int slots = std::max(static_cast<int>(strokes.size()), 1);
    std::vector<float> turns(count);
    int frames = slots * frames_a_stroke;
    for (int k = 0; k < count; ++k) {
        const auto [mover, ratio] = prime_mover(machine, k);
        if (machine.motions[mover].type != "wheel" || machine.motions[k].type != "wheel") continue;
        const float leading = closing_turns(machine, mover, slots);
        frames = std::max(frames, static_cast<int>(leading) * frames_a_stroke / 2);
        turns[k] = std::copysign(std::max(std::round(std::abs(ratio) * leading), 1.0F), ratio);
    }
    // Each wheel makes whole turns, so that the loop closes, even where that bends its ratio a little.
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
        std::ranges::copy(machine_motions(machine, settings), std::back_inserter(operation.poses));
    }
    return operation;
}

}  // namespace sinew
