#include "rig/named_poses.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"

namespace sinew {
namespace {

enum class Act {
    aim,    ///< Points the bone along `direction`.
    bend,   ///< Turns about the hinge.
    close,  ///< Turns about the hinge until the bend, with what it has at rest, is `degrees`.
    twist,  ///< Turns about the bone.
    turn,   ///< Turns about `direction`.
    curl,   ///< Likewise, with `degrees` shared along a chain.
};

/// Which joints of a part a move is for: `first` is the first of a chain, `later` the others, and `even` and `odd`
/// are the first joints of the two sets of legs that step in turn.
enum class Pick { all, left, right, first, later, even, odd };

/// Directions are (left, up, forward) on the creature's left, and mirrored on its right.
struct Move {
    BodyPart part;
    Act act;
    float degrees = 0;
    Vec3 direction;
    Pick pick = Pick::all;
};

struct PoseRecipe {
    std::string_view name;
    Plans plans;  ///< Empty for every plan.
    std::vector<Move> moves;
};

constexpr Vec3 outward{1, 0, 0}, upward{0, 1, 0}, ahead{0, 0, 1};

std::vector<PoseRecipe> pose_recipes() {
    using enum Act;
    using enum Pick;
    const auto arms = [](Vec3 direction) {
        return std::vector<Move>{{BodyPart::upper_arm, aim, 0, direction}, {BodyPart::forearm, aim, 0, direction}};
    };
    return {
        {"t_pose", {Plan::biped}, arms(outward)},
        {"arms_forward", {Plan::biped}, arms({0.1F, 0, 1})},
        {"arms_overhead",
         {Plan::biped},
         {{BodyPart::clavicle, turn, 25, ahead}, {BodyPart::upper_arm, aim, 0, {0.25F, 1, 0}}}},
        {"elbow_bend", {Plan::biped}, {{BodyPart::forearm, close, 135}}},
        {"shoulder_raise",
         {Plan::biped},
         {{BodyPart::clavicle, turn, 30, ahead}, {BodyPart::upper_arm, turn, -30, ahead}}},
        {"forearm_twist", {Plan::biped}, {{BodyPart::hand, twist, 90}}},
        {"torso_twist", {Plan::biped}, {{BodyPart::spine, curl, 50, upward}, {BodyPart::head, turn, 25, upward}}},
        {"knee_bend",
         {Plan::biped},
         {{BodyPart::thigh, aim, 0, {0.25F, -0.1F, 1}}, {BodyPart::shin, close, 125}, {BodyPart::foot, bend, -30}}},
        {"stride",
         {Plan::biped},
         {{BodyPart::thigh, aim, 0, {0.05F, -1, 0.75F}, left},
          {BodyPart::thigh, aim, 0, {0.05F, -1, -0.45F}, right},
          {BodyPart::shin, close, 35, {}, right},
          {BodyPart::upper_arm, aim, 0, {0.4F, -1, -0.5F}, left},
          {BodyPart::upper_arm, aim, 0, {0.4F, -1, 0.5F}, right},
          {BodyPart::forearm, close, 45}}},
        {"fist",
         {Plan::biped},
         {{BodyPart::thumb, bend, 30},
          {BodyPart::index, bend, 70},
          {BodyPart::middle, bend, 70},
          {BodyPart::ring, bend, 70},
          {BodyPart::little, bend, 70}}},

        {"stride",
         {Plan::quadruped, Plan::avian},
         {{BodyPart::thigh, turn, -30, outward, left},
          {BodyPart::thigh, turn, 30, outward, right},
          {BodyPart::upper_arm, turn, 30, outward, left},
          {BodyPart::upper_arm, turn, -30, outward, right}}},
        {"leap", {Plan::quadruped}, {{BodyPart::upper_arm, turn, -60, outward}, {BodyPart::thigh, turn, 50, outward}}},
        {"crouch",
         {Plan::quadruped, Plan::avian},
         {{BodyPart::thigh, bend, -40},
          {BodyPart::shin, close, 100},
          {BodyPart::foot, bend, -50},
          {BodyPart::upper_arm, bend, -40},
          {BodyPart::forearm, close, 100},
          {BodyPart::hand, bend, -60}}},
        {"graze",
         {Plan::quadruped, Plan::avian},
         {{BodyPart::neck, curl, 55, outward}, {BodyPart::head, turn, 20, outward}}},
        {"look_aside",
         {Plan::quadruped, Plan::avian, Plan::hexapod},
         {{BodyPart::neck, curl, 45, upward}, {BodyPart::head, turn, 25, upward}}},

        {"step",
         {Plan::hexapod, Plan::octopod},
         {{BodyPart::leg, turn, 25, upward, even},
          {BodyPart::leg, turn, -25, upward, odd},
          {BodyPart::leg, bend, -20, {}, even}}},
        {"tentacles_swirl", {Plan::octopod}, {{BodyPart::tentacle, turn, 20, upward}}},
        {"legs_raised",
         {Plan::hexapod, Plan::octopod},
         {{BodyPart::leg, bend, -35, {}, first}, {BodyPart::tentacle, bend, -35, {}, first}}},
        {"legs_curled",
         {Plan::hexapod, Plan::octopod},
         {{BodyPart::leg, bend, 35, {}, later}, {BodyPart::tentacle, bend, 25, {}, later}, {BodyPart::claw, bend, 30}}},

        {"bend_left",
         {Plan::quadruped, Plan::serpentine, Plan::aquatic, Plan::other},
         {{BodyPart::spine, curl, 40, upward}, {BodyPart::tail, curl, -60, upward}}},
        {"bend_right",
         {Plan::serpentine, Plan::aquatic, Plan::other},
         {{BodyPart::spine, curl, -40, upward}, {BodyPart::tail, curl, 60, upward}}},
        {"arch",
         {Plan::quadruped, Plan::serpentine, Plan::aquatic, Plan::other},
         {{BodyPart::spine, curl, -25, outward}, {BodyPart::tail, curl, 45, outward}}},
        {"coil", {Plan::serpentine}, {{BodyPart::spine, turn, 22, upward}, {BodyPart::tail, turn, -22, upward}}},
        {"fins_up", {Plan::aquatic}, {{BodyPart::fin, turn, 40, ahead, first}, {BodyPart::fluke, turn, 20, ahead}}},
        {"fins_down", {Plan::aquatic}, {{BodyPart::fin, turn, -40, ahead, first}, {BodyPart::dorsal, curl, 20, ahead}}},

        {"tail_swing", {Plan::biped, Plan::avian, Plan::hexapod, Plan::octopod}, {{BodyPart::tail, curl, 45, upward}}},
        {"wings_up", {}, {{BodyPart::wing, turn, 50, ahead, first}, {BodyPart::hindwing, turn, 50, ahead, first}}},
        {"wings_down", {}, {{BodyPart::wing, turn, -35, ahead, first}, {BodyPart::wing, turn, -12, ahead, later}}},
        {"wings_swept", {}, {{BodyPart::wing, turn, 35, upward, first}, {BodyPart::wing, turn, 10, upward, later}}},
        {"limbs_bent",
         {},
         {{BodyPart::limb, bend, 30}, {BodyPart::branch, bend, 25}, {BodyPart::trunk, curl, -60, outward}}},
        {"limbs_swung", {}, {{BodyPart::limb, turn, 35, outward, first}}},
        {"jaw_open", {}, {{BodyPart::jaw, turn, 25, outward}}},
    };
}

bool picks(Pick pick, Role role) {
    const bool first = role.number <= 1, even = (role.pair + (role.side > 0 ? 1 : 0)) % 2 == 0;
    switch (pick) {
        case Pick::left:
            return role.side > 0;
        case Pick::right:
            return role.side < 0;
        case Pick::first:
            return first;
        case Pick::later:
            return !first;
        case Pick::even:
            return first && even;
        case Pick::odd:
            return first && !even;
        default:
            return true;
    }
}

void make_move(const Rig& rig, const Move& move, int joint, int side, int chain_length, Pose& pose) {
    const float sign = side < 0 ? -1 : 1, angle = radians(move.degrees);
    const Vec3 direction =
        rig.left() * (sign * move.direction.x) + rig.up * move.direction.y + rig.forward * move.direction.z;
    Quat turn;
    switch (move.act) {
        case Act::aim:
            aim_bone(rig, pose, joint, direction);
            return;
        case Act::bend:
            turn = rotation_about(rig.axes[joint].hinge, angle);
            break;
        case Act::close: {
            // A joint that rests bent far backward is built to close that way.
            const float rest = rest_bend(rig, joint);
            turn = rotation_about(rig.axes[joint].hinge, (rest < radians(-25) ? -angle : angle) - rest);
            break;
        }
        case Act::twist:
            turn = rotation_about(twist_axis(rig, joint), sign * angle);
            break;
        case Act::turn:
            turn = rotation_about(direction, sign * angle);
            break;
        case Act::curl:
            turn = rotation_about(direction, sign * angle / static_cast<float>(chain_length));
    }
    pose.rotations[joint] = turn * pose.rotations[joint];
}

/// In degrees. `closed` is for a joint whose bends count from a straight limb, and not from rest.
struct RangeRow {
    BodyParts parts;
    float least, most, sway, twist;
    bool closed = false;
};

constexpr RangeRow biped_ranges[] = {
    {{BodyPart::upper_arm}, -45, 90, 70, 60}, {{BodyPart::forearm}, 0, 135, 0, 0, true},
    {{BodyPart::hand}, -30, 30, 60, 90},      {{BodyPart::thigh}, -90, 30, 35, 40},
    {{BodyPart::shin}, 0, 130, 0, 0, true},
};
constexpr RangeRow common_ranges[] = {
    {{BodyPart::upper_arm, BodyPart::thigh}, -55, 55, 20, 20},
    {{BodyPart::forearm, BodyPart::shin}, 0, 110, 0, 0, true},
    {{BodyPart::hand, BodyPart::paw}, -70, 30, 10, 10},
    {{BodyPart::foot}, -40, 40, 15, 15},
    {{BodyPart::toe}, -40, 25, 0, 0},
    {{BodyPart::clavicle}, -20, 20, 25, 0},
    {{BodyPart::pelvis, BodyPart::belly}, -12, 12, 12, 0},
    {{BodyPart::index, BodyPart::middle, BodyPart::ring, BodyPart::little}, -10, 80, 0, 0},
    {{BodyPart::thumb}, -15, 45, 15, 0},
    {{BodyPart::spine}, -15, 25, 20, 20},
    {{BodyPart::neck, BodyPart::head}, -30, 30, 25, 35},
    {{BodyPart::jaw}, 0, 25, 0, 0},
    {{BodyPart::eye}, -15, 15, 15, 0},
    {{BodyPart::leg, BodyPart::wing, BodyPart::hindwing, BodyPart::fin, BodyPart::limb, BodyPart::claw,
      BodyPart::tentacle},
     -40,
     50,
     25,
     10},
};

}  // namespace

std::vector<NamedPose> named_poses(const Rig& rig) {
    std::vector<Role> roles;
    roles.reserve(rig.size());
    for (const Joint& joint : rig.skeleton.joints) roles.push_back(role_of(joint));
    std::vector<NamedPose> poses;
    for (const PoseRecipe& recipe : pose_recipes()) {
        if (!recipe.plans.empty() && !recipe.plans.contains(rig.plan)) continue;
        Pose pose = rest_pose(rig);
        bool moved = false;
        for (const Move& move : recipe.moves) {
            const auto chain_length = static_cast<int>(std::ranges::count(roles, move.part, &Role::part));
            for (const int joint : rig.order) {
                if (roles[joint].part != move.part || !picks(move.pick, roles[joint])) continue;
                make_move(rig, move, joint, roles[joint].side, chain_length, pose);
                moved = true;
            }
        }
        if (moved) poses.push_back({std::string(recipe.name), std::move(pose)});
    }
    if (!poses.empty()) return poses;
    // With no role to go by, every joint bends a little, one way and then the other.
    for (const auto& [name, degrees] : {std::pair("bend_forward", 20.0F), std::pair("bend_back", -20.0F)}) {
        Pose& pose = poses.emplace_back(NamedPose{name, rest_pose(rig)}).pose;
        for (const int joint : rig.order) {
            const JointAxes& axes = rig.axes[joint];
            if (axes.carrier >= 0) pose.rotations[joint] = rotation_about(axes.hinge, radians(degrees));
        }
    }
    return poses;
}

JointRange range_of(const Rig& rig, int joint) {
    const BodyPart part = rig.role(joint).part;
    if (rig.axes[joint].carrier < 0 || rig.axes[joint].driven || part == BodyPart::hips) return {};
    RangeRow found{{}, -25, 25, 25, 15};
    const auto look_in = [&](std::span<const RangeRow> rows) {
        for (const RangeRow& row : rows) found = row.parts.contains(part) ? row : found;
    };
    look_in(common_ranges);
    if (rig.plan == Plan::biped) look_in(biped_ranges);
    JointRange range{radians(found.least), radians(found.most), radians(found.sway), radians(found.twist)};
    if (!found.closed) return range;
    const float rest = rest_bend(rig, joint);
    if (rest < radians(-25)) return {std::min(0.0F, -range.most_bend - rest), -rest};
    return {std::min(0.0F, -rest), std::max(0.0F, range.most_bend - rest)};
}

Vec3 twist_axis(const Rig& rig, int joint) {
    const JointAxes& axes = rig.axes[joint];
    const bool hand = axes.carrier >= 0 && rig.role(joint).is(BodyPart::hand);
    return hand ? rig.axes[axes.carrier].along : axes.along;
}

std::vector<Quat> sweep_of(const Rig& rig, int joint) {
    const JointRange range = range_of(rig, joint);
    const JointAxes& axes = rig.axes[joint];
    std::vector<Quat> turns;
    const auto add = [&](Vec3 axis, float angle) {
        if (std::abs(angle) > radians(5)) turns.push_back(rotation_about(axis, angle));
    };
    const bool backward = -range.least_bend > range.most_bend;
    const float fullest = backward ? range.least_bend : range.most_bend;
    add(axes.hinge, fullest);
    add(axes.hinge, fullest / 2);
    add(axes.hinge, backward ? range.most_bend : range.least_bend);
    const Role role = rig.role(joint);
    const Vec3 across = cross(axes.hinge, axes.along), out = rig.left() * static_cast<float>(role.side);
    for (const float sign : {1.0F, -1.0F}) {
        // A limb that hangs has no room to swing in through the body.
        constexpr float most_inward = 0.2F;  // A sine.
        float sway = range.sway;
        while (sway > 0 && role.is(BodyPart::upper_arm, BodyPart::thigh) &&
               dot(rotate(rotation_about(across, sign * sway), axes.along), out) < -most_inward) {
            sway -= radians(5);
        }
        add(across, sign * std::max(sway, 0.0F));
    }
    for (const float sign : {1.0F, -1.0F}) add(twist_axis(rig, joint), sign * range.twist);
    return turns;
}

}  // namespace sinew
