#include "rig/t_pose.hpp"

#include <cmath>

#include "rig/joint_edits.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

Vec3 snapped_to_axis(Vec3 direction) {
    constexpr float least_cosine = 0.996F;  // Five degrees.
    const Vec3 axis{std::round(direction.x), std::round(direction.y), std::round(direction.z)};
    return squared_length(axis) == 1 && dot(axis, direction) > least_cosine ? axis : direction;
}

/// `turn`, rolled about `axis` until it takes the T pose's forward as near to `wanted` as it can.
Quat rolled_toward(Quat turn, Vec3 axis, Vec3 wanted) {
    const Vec3 now = rotate(turn, {0, 0, 1});
    const Vec3 from = now - axis * dot(now, axis), to = wanted - axis * dot(wanted, axis);
    return rotation_about(axis, std::atan2(dot(cross(from, to), axis), dot(from, to))) * turn;
}

/// What shows the roll of a bone of the arm, and points forward in the T pose: a bent elbow, or the row of knuckles.
/// Zero if nothing does.
Vec3 sign_of_roll(const Skeleton& skeleton, int joint, Role role, Vec3 along) {
    // A slighter bend may be an error of the fit, whose direction means nothing.
    constexpr float least_bend_sine = 0.5F;
    if (role.is(BodyPart::upper_arm)) {
        const int elbow = next_in_line(skeleton, joint);
        if (elbow < 0) return {};
        const Vec3 forearm = normalized(bone_end(skeleton, elbow) - skeleton.joints[elbow].position);
        return length(cross(along, forearm)) > least_bend_sine ? forearm : Vec3{};
    }
    const int index = find_joint(skeleton, BodyPart::index, role.side, 1);
    if (!role.is(BodyPart::hand) || index < 0) return {};
    for (const BodyPart finger : {BodyPart::little, BodyPart::ring, BodyPart::middle}) {
        const int last = find_joint(skeleton, finger, role.side, 1);
        if (last >= 0) return skeleton.joints[index].position - skeleton.joints[last].position;
    }
    return {};
}

}  // namespace

Stance squared_stance(Vec3 up, Vec3 forward) {
    up = snapped_to_axis(normalized(up));
    forward = snapped_to_axis(normalized(forward));
    return {up, normalized(forward - up * dot(forward, up))};
}

Vec3 floor_point(const Skeleton& skeleton, const Stance& stance) {
    const Vec3 hips = skeleton.joints.front().position;
    const Vec3 underfoot = hips + stance.up * (stance.floor - dot(hips, stance.up));
    return length(underfoot) < 0.4F * distance(hips, underfoot) ? Vec3{} : underfoot;
}

std::vector<Quat> rotations_from_t_pose(const Skeleton& skeleton, const Stance& stance, Vec3 thumb) {
    std::vector<Quat> turns;
    for (int k = 0; k < std::ssize(skeleton.joints); ++k) {
        const Joint& joint = skeleton.joints[k];
        const Role role = role_of(joint);
        const float side = role.side == right_side ? -1 : 1;
        Vec3 at_rest;
        if (role.is(BodyPart::upper_arm, BodyPart::forearm, BodyPart::hand) || role.is_finger()) {
            at_rest = role.is(BodyPart::thumb) ? Vec3{side * thumb.x, thumb.y, thumb.z} : Vec3{side, 0, 0};
        } else if (role.is(BodyPart::thigh, BodyPart::shin)) {
            at_rest = {0, -1, 0};
        }
        Quat turn = joint.parent < 0 || role.is(BodyPart::foot) ? stance.turn() : turns[joint.parent];
        const Vec3 along = normalized(bone_end(skeleton, k) - joint.position);
        if (squared_length(at_rest) > 0 && squared_length(along) > 0) {
            turn = rotation_between(rotate(turn, at_rest), along) * turn;
            const Vec3 sign = sign_of_roll(skeleton, k, role, along);
            if (squared_length(sign) > 0) turn = rolled_toward(turn, along, sign);
        }
        turns.push_back(turn);
    }
    return turns;
}

}  // namespace sinew
