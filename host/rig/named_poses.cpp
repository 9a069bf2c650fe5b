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

/// Which joints of a stem a move is for: `first` is the first of a chain, `later` the others, and `even` and `odd`
/// are the first joints of the two sets of legs that step in turn.
enum class Pick { all, left, right, first, later, even, odd };

/// Directions are (left, up, forward) on the creature's left, and mirrored on its right.
struct Move {
    std::string_view stem;
    Act act;
    float degrees = 0;
    Vec3 direction;
    Pick pick = Pick::all;
};

struct PoseRecipe {
    std::string_view name;
    std::string_view plans;  ///< Empty for every plan.
    std::vector<Move> moves;
};

constexpr Vec3 outward{1, 0, 0}, upward{0, 1, 0}, ahead{0, 0, 1};

std::vector<PoseRecipe> pose_recipes() {
    using enum Act;
    using enum Pick;
    const auto arms = [](Vec3 direction) {
        return std::vector<Move>{{"upper_arm", aim, 0, direction}, {"forearm", aim, 0, direction}};
    };
    return {
        {"t_pose", "biped", arms(outward)},
        {"arms_forward", "biped", arms({0.1F, 0, 1})},
        {"arms_overhead", "biped", {{"clavicle", turn, 25, ahead}, {"upper_arm", aim, 0, {0.25F, 1, 0}}}},
        {"elbow_bend", "biped", {{"forearm", close, 135}}},
        {"shoulder_raise", "biped", {{"clavicle", turn, 30, ahead}, {"upper_arm", turn, -30, ahead}}},
        {"forearm_twist", "biped", {{"hand", twist, 90}}},
        {"torso_twist", "biped", {{"spine", curl, 50, upward}, {"head", turn, 25, upward}}},
        {"knee_bend", "biped", {{"thigh", aim, 0, {0.25F, -0.1F, 1}}, {"shin", close, 125}, {"foot", bend, -30}}},
        {"stride",
         "biped",
         {{"thigh", aim, 0, {0.05F, -1, 0.75F}, left},
          {"thigh", aim, 0, {0.05F, -1, -0.45F}, right},
          {"shin", close, 35, {}, right},
          {"upper_arm", aim, 0, {0.4F, -1, -0.5F}, left},
          {"upper_arm", aim, 0, {0.4F, -1, 0.5F}, right},
          {"forearm", close, 45}}},
        {"fist",
         "biped",
         {{"thumb", bend, 30}, {"index", bend, 70}, {"middle", bend, 70}, {"ring", bend, 70}, {"little", bend, 70}}},

        {"stride",
         "quadruped avian",
         {{"thigh", turn, -30, outward, left},
          {"thigh", turn, 30, outward, right},
          {"upper_arm", turn, 30, outward, left},
          {"upper_arm", turn, -30, outward, right}}},
        {"leap", "quadruped", {{"upper_arm", turn, -60, outward}, {"thigh", turn, 50, outward}}},
        {"crouch",
         "quadruped avian",
         {{"thigh", bend, -40},
          {"shin", close, 100},
          {"foot", bend, -50},
          {"upper_arm", bend, -40},
          {"forearm", close, 100},
          {"hand", bend, -60}}},
        {"graze", "quadruped avian", {{"neck", curl, 55, outward}, {"head", turn, 20, outward}}},
        {"look_aside", "quadruped avian hexapod", {{"neck", curl, 45, upward}, {"head", turn, 25, upward}}},

        {"step",
         "hexapod octopod",
         {{"leg", turn, 25, upward, even}, {"leg", turn, -25, upward, odd}, {"leg", bend, -20, {}, even}}},
        {"tentacles_swirl", "octopod", {{"tentacle", turn, 20, upward}}},
        {"legs_raised", "hexapod octopod", {{"leg", bend, -35, {}, first}, {"tentacle", bend, -35, {}, first}}},
        {"legs_curled",
         "hexapod octopod",
         {{"leg", bend, 35, {}, later}, {"tentacle", bend, 25, {}, later}, {"claw", bend, 30}}},

        {"bend_left", "quadruped serpentine aquatic other", {{"spine", curl, 40, upward}, {"tail", curl, -60, upward}}},
        {"bend_right", "serpentine aquatic other", {{"spine", curl, -40, upward}, {"tail", curl, 60, upward}}},
        {"arch", "quadruped serpentine aquatic other", {{"spine", curl, -25, outward}, {"tail", curl, 45, outward}}},
        {"coil", "serpentine", {{"spine", turn, 22, upward}, {"tail", turn, -22, upward}}},
        {"fins_up", "aquatic", {{"fin", turn, 40, ahead, first}, {"fluke", turn, 20, ahead}}},
        {"fins_down", "aquatic", {{"fin", turn, -40, ahead, first}, {"dorsal", curl, 20, ahead}}},

        {"tail_swing", "biped avian hexapod octopod", {{"tail", curl, 45, upward}}},
        {"wings_up", "", {{"wing", turn, 50, ahead, first}, {"hindwing", turn, 50, ahead, first}}},
        {"wings_down", "", {{"wing", turn, -35, ahead, first}, {"wing", turn, -12, ahead, later}}},
        {"wings_swept", "", {{"wing", turn, 35, upward, first}, {"wing", turn, 10, upward, later}}},
        {"limbs_bent", "", {{"limb", bend, 30}, {"branch", bend, 25}, {"trunk", curl, -60, outward}}},
        {"limbs_swung", "", {{"limb", turn, 35, outward, first}}},
        {"jaw_open", "", {{"jaw", turn, 25, outward}}},
    };
}

bool picks(Pick pick, const RolePlace& role) {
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
    pose.turns[joint] = turn * pose.turns[joint];
}

/// In degrees. `closed` is for a joint whose bends count from a straight limb, and not from rest.
struct RangeRow {
    std::string_view stems;
    float least, most, sway, twist;
    bool closed = false;
};

constexpr RangeRow biped_ranges[] = {
    {"upper_arm", -45, 90, 70, 60}, {"forearm", 0, 135, 0, 0, true}, {"hand", -30, 30, 60, 90},
    {"thigh", -90, 30, 35, 40},     {"shin", 0, 130, 0, 0, true},
};
constexpr RangeRow common_ranges[] = {
    {"upper_arm thigh", -55, 55, 20, 20},
    {"forearm shin", 0, 110, 0, 0, true},
    {"hand paw", -70, 30, 10, 10},
    {"foot", -40, 40, 15, 15},
    {"toe", -40, 25, 0, 0},
    {"clavicle", -20, 20, 25, 0},
    {"pelvis belly", -12, 12, 12, 0},
    {"index middle ring little", -10, 80, 0, 0},
    {"thumb", -15, 45, 15, 0},
    {"spine", -15, 25, 20, 20},
    {"neck head", -30, 30, 25, 35},
    {"jaw", 0, 25, 0, 0},
    {"eye", -15, 15, 15, 0},
    {"leg wing hindwing fin limb claw tentacle", -40, 50, 25, 10},
};

}  // namespace

std::vector<NamedPose> named_poses(const Rig& rig) {
    std::vector<RolePlace> roles;
    roles.reserve(rig.size());
    for (const Joint& joint : rig.skeleton.joints) roles.push_back(place_of(joint.role));
    std::vector<NamedPose> poses;
    for (const PoseRecipe& recipe : pose_recipes()) {
        if (!recipe.plans.empty() && !lists_word(recipe.plans, rig.plan)) continue;
        Pose pose = rest_pose(rig);
        bool moved = false;
        for (const Move& move : recipe.moves) {
            const auto chain_length = static_cast<int>(std::ranges::count(roles, move.stem, &RolePlace::stem));
            for (const int joint : rig.order) {
                if (roles[joint].stem != move.stem || !picks(move.pick, roles[joint])) continue;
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
            const JointAxes& lever = rig.axes[joint];
            if (lever.carrier >= 0) pose.turns[joint] = rotation_about(lever.hinge, radians(degrees));
        }
    }
    return poses;
}

JointRange range_of(const Rig& rig, int joint) {
    const std::string stem = place_of(rig.role(joint)).stem;
    if (rig.axes[joint].carrier < 0 || rig.axes[joint].driven || stem == "hips") return {};
    RangeRow found{"", -25, 25, 25, 15};
    const auto look_in = [&](std::span<const RangeRow> rows) {
        for (const RangeRow& row : rows) found = lists_word(row.stems, stem) ? row : found;
    };
    look_in(common_ranges);
    if (rig.plan == "biped") look_in(biped_ranges);
    JointRange range{radians(found.least), radians(found.most), radians(found.sway), radians(found.twist)};
    if (!found.closed) return range;
    const float rest = rest_bend(rig, joint);
    if (rest < radians(-25)) return {std::min(0.0F, -range.most_bend - rest), -rest};
    return {std::min(0.0F, -rest), std::max(0.0F, range.most_bend - rest)};
}

Vec3 twist_axis(const Rig& rig, int joint) {
    const JointAxes& lever = rig.axes[joint];
    const bool hand = lever.carrier >= 0 && place_of(rig.role(joint)).stem == "hand";
    return hand ? rig.axes[lever.carrier].along : lever.along;
}

std::vector<Quat> sweep_of(const Rig& rig, int joint) {
    const JointRange range = range_of(rig, joint);
    const JointAxes& lever = rig.axes[joint];
    std::vector<Quat> turns;
    const auto add = [&](Vec3 axis, float angle) {
        if (std::abs(angle) > radians(5)) turns.push_back(rotation_about(axis, angle));
    };
    const bool backward = -range.least_bend > range.most_bend;
    const float fullest = backward ? range.least_bend : range.most_bend;
    add(lever.hinge, fullest);
    add(lever.hinge, fullest / 2);
    add(lever.hinge, backward ? range.most_bend : range.least_bend);
    const RolePlace role = place_of(rig.role(joint));
    const Vec3 across = cross(lever.hinge, lever.along), out = rig.left() * static_cast<float>(role.side);
    for (const float sign : {1.0F, -1.0F}) {
        // A limb that hangs has no room to swing in through the body.
        constexpr float most_inward = 0.2F;  // A sine.
        float sway = range.sway;
        while (sway > 0 && lists_word("upper_arm thigh", role.stem) &&
               dot(rotate(rotation_about(across, sign * sway), lever.along), out) < -most_inward) {
            sway -= radians(5);
        }
        add(across, sign * std::max(sway, 0.0F));
    }
    for (const float sign : {1.0F, -1.0F}) add(twist_axis(rig, joint), sign * range.twist);
    return turns;
}

}  // namespace sinew
