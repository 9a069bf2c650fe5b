#include "animation/ik/ik.hpp"

#include <algorithm>
#include <cmath>

#include "rig/named_poses.hpp"

namespace sinew::animation {
namespace {

Vec3 perpendicular_part(Vec3 axis, Vec3 v) {
    return v - axis * dot(v, axis);
}

/// About the unit vector `axis`, from `from` to `to`.
float angle_about(Vec3 axis, Vec3 from, Vec3 to) {
    return std::atan2(dot(cross(from, to), axis), dot(perpendicular_part(axis, from), to));
}

/// The axis about which a positive rotation closes the joint. One that rests bent far backward is built to close that
/// way.
Vec3 closing_axis(const Rig& rig, int upper, int lower, Vec3 end) {
    const Vec3 hinge = rig.axes[lower].hinge, knee = rig.position(lower);
    return angle_about(hinge, knee - rig.position(upper), end - knee) < radians(-15) ? -hinge : hinge;
}

Quat rotation_from_vector(Vec3 vector) {
    return rotation_about(normalized(vector), length(vector));
}

/// The axes of `rotation_from_angles`.
Affine angle_axes(const Rig& rig, int joint) {
    const Vec3 along = twist_axis(rig, joint), hinge = normalized(perpendicular_part(along, rig.axes[joint].hinge));
    const float mirror = rig.role(joint).side == right_side ? -1 : 1;
    return {hinge, cross(hinge, along) * mirror, along * mirror, {}};
}

}  // namespace

Quat mix_rotations(Quat from, Quat to, float fraction) {
    const Quat step = inverse(from) * to;
    const Vec3 axis = normalized(Vec3{step.x, step.y, step.z}) * (step.w < 0 ? -1.0F : 1.0F);
    return from * rotation_about(axis, fraction * angle_of(step));
}

float angle_of(Quat rotation) {
    return 2 * std::atan2(length({rotation.x, rotation.y, rotation.z}), std::abs(rotation.w));
}

Vec3 posed_point(const Rig& rig, const Pose& pose, int joint, Vec3 point) {
    for (; joint >= 0; joint = rig.axes[joint].carrier) {
        point = rig.position(joint) + rotate(pose.rotations[joint], point - rig.position(joint));
    }
    return point + pose.translation;
}

Vec3 posed_joint(const Rig& rig, const Pose& pose, int joint) {
    return posed_point(rig, pose, joint, rig.position(joint));
}

void set_world_rotation(const Rig& rig, Pose& pose, int joint, Quat rotation) {
    pose.rotations[joint] = inverse(world_rotation(rig, pose, rig.axes[joint].carrier)) * rotation;
}

void add_world_rotation(const Rig& rig, Pose& pose, int joint, Quat rotation) {
    set_world_rotation(rig, pose, joint, rotation * world_rotation(rig, pose, joint));
}

Vec3 knee_direction(const Rig& rig, int upper, int lower, Vec3 end) {
    return normalized(cross(end - rig.position(upper), closing_axis(rig, upper, lower, end)));
}

void reach_with_two_bones(const Rig& rig, Pose& pose, int upper, int lower, const Effector& effector, Vec3 target,
                          const std::optional<Vec3>& pole) {
    constexpr float fullest_bend = radians(160);
    const auto end = [&] { return posed_point(rig, pose, effector.joint, effector.point); };
    const Vec3 hip = posed_joint(rig, pose, upper), knee = posed_joint(rig, pose, lower);
    const Vec3 rest_axis = closing_axis(rig, upper, lower, effector.point);
    const Vec3 axis = rotate(world_rotation(rig, pose, rig.axes[lower].carrier), rest_axis);

    // The law of cosines, in the plane of the hinge. What lies along the hinge does not change as it rotates.
    const Vec3 first = perpendicular_part(axis, knee - hip), second = perpendicular_part(axis, end() - knee);
    const float aside = dot(axis, end() - hip), product = 2 * length(first) * length(second);
    if (product > 0) {
        const float wanted = squared_length(target - hip) - aside * aside;
        const float cosine = (wanted - squared_length(first) - squared_length(second)) / product;
        const float bend = std::min(std::acos(std::clamp(cosine, -1.0F, 1.0F)), fullest_bend);
        add_world_rotation(rig, pose, lower, rotation_about(axis, bend - angle_about(axis, first, second)));
    }
    const Quat swing = rotation_between(end() - hip, target - hip);
    add_world_rotation(rig, pose, upper, swing);
    if (!pole) return;
    const Vec3 line = normalized(target - hip);
    const float roll = angle_about(line, cross(line, rotate(swing, axis)), perpendicular_part(line, *pole - hip));
    add_world_rotation(rig, pose, upper, rotation_about(line, roll));
}

void reach_with_chain(const Rig& rig, Pose& pose, std::span<const int> chain, const Effector& effector, Vec3 target,
                      bool within_limits) {
    // Damped least squares (Buss 2004), with ball joints. The least rotations that do the work make an even curve.
    constexpr int most_rounds = 100;
    constexpr float longest_step = 0.1F, damping = 0.05F, near_enough = 1e-4F;  // Of the chain's length.
    float span = distance(rig.position(chain.back()), effector.point);
    for (std::size_t k = 1; k < chain.size(); ++k) {
        span += distance(rig.position(chain[k - 1]), rig.position(chain[k]));
    }
    if (!(span > 0)) return;
    const Vec3 base = posed_joint(rig, pose, chain.front());
    target = base + normalized(target - base) * std::min(distance(target, base), span);
    std::vector<Vec3> arms(chain.size());
    for (int round = 0; round < most_rounds; ++round) {
        const Vec3 end = posed_point(rig, pose, effector.joint, effector.point), miss = (target - end) / span;
        if (length(miss) < near_enough) return;
        const float softness = damping * (damping + length(miss));
        Affine normal{{softness, 0, 0}, {0, softness, 0}, {0, 0, softness}, {}};
        for (std::size_t k = 0; k < chain.size(); ++k) {
            const Vec3 arm = arms[k] = (end - posed_joint(rig, pose, chain[k])) / span;
            normal.x += cross(cross(arm, {1, 0, 0}), arm);
            normal.y += cross(cross(arm, {0, 1, 0}), arm);
            normal.z += cross(cross(arm, {0, 0, 1}), arm);
        }
        const Vec3 pull = map_vector(inverse(normal), normalized(miss) * std::min(length(miss), longest_step));
        for (std::size_t k = chain.size(); k-- > 0;) {
            Quat& rotation = pose.rotations[chain[k]];
            add_world_rotation(rig, pose, chain[k], rotation_from_vector(cross(arms[k], pull)));
            // No small rotation shortens a straight chain, so it is first bent a little.
            if (round == 0 && k > 0)
                rotation = rotation * rotation_about(rig.axes[chain[k]].hinge, 0.1F * length(miss));
            if (within_limits) rotation = clamped_rotation(rig, chain[k], rotation);
        }
    }
}

void look_at(const Rig& rig, Pose& pose, std::span<const int> chain, Vec3 target, bool within_limits) {
    constexpr int rounds = 4;  // The head moves as the neck rotates.
    const int head = chain.back();
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t k = 0; k < chain.size(); ++k) {
            const Vec3 sight = normalized(target - posed_joint(rig, pose, head));
            const Quat yaw = rotation_about(rig.up, angle_about(rig.up, rig.forward, sight));
            const Quat wanted = rotation_between(rotate(yaw, rig.forward), sight) * yaw;
            const Quat remainder = wanted * inverse(world_rotation(rig, pose, head));
            add_world_rotation(rig, pose, chain[k],
                               mix_rotations({}, remainder, 1 / static_cast<float>(chain.size() - k)));
            if (within_limits) pose.rotations[chain[k]] = clamped_rotation(rig, chain[k], pose.rotations[chain[k]]);
        }
    }
}

Quat rotation_from_angles(const Rig& rig, int joint, Vec3 bend_sway_twist) {
    const Affine axes = angle_axes(rig, joint);
    return rotation_from_vector(axes.x * bend_sway_twist.x + axes.y * bend_sway_twist.y) *
           rotation_about(axes.z, bend_sway_twist.z);
}

Quat clamped_rotation(const Rig& rig, int joint, Quat rotation) {
    // `range_of` is what a joint does every day. A supple one goes this much further, but no hinge bends backward.
    constexpr float suppleness = 1.5F, fullest_swing = radians(160);
    const JointRange range = range_of(rig, joint);
    if (range.least_bend == 0 && range.most_bend == 0) return rotation;
    const bool hinge = range.sway == 0 && range.twist == 0;
    const auto within = [&](float angle, float least, float most) {
        const float scale = hinge ? 1 : suppleness, spare = hinge ? radians(15) : 0;
        const float bounded = std::clamp(angle, scale * least, scale * most + (most > -least ? spare : 0));
        return std::clamp(bounded, -fullest_swing, fullest_swing);
    };
    const Affine axes = angle_axes(rig, joint);
    const SwingTwist parts = swing_and_twist(rotation, axes.z);
    const float sway = suppleness * range.sway, twist = suppleness * range.twist;
    return rotation_from_angles(
        rig, joint,
        {within(dot(parts.swing, axes.x), range.least_bend, range.most_bend),
         std::clamp(dot(parts.swing, axes.y), -sway, sway), std::clamp(parts.twist, -twist, twist)});
}

void blend_joints(Pose& pose, const Pose& from, std::span<const int> joints, float fraction) {
    for (const int joint : joints)
        pose.rotations[joint] = mix_rotations(from.rotations[joint], pose.rotations[joint], fraction);
}

}  // namespace sinew::animation
