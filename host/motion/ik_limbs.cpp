#include "ik_limbs.hpp"

#include <algorithm>

#include "role_parts.hpp"

namespace sinew::motion {
namespace {

void add_two_bones(const Puppet& puppet, const std::string& name, int upper, int lower, int end,
                   std::vector<IkLimb>& limbs) {
    if (upper < 0 || lower < 0 || !puppet.carries(upper, lower)) return;
    if (end >= 0 && !puppet.carries(lower, end)) end = -1;
    const Effector effector = end < 0 ? Effector{lower, puppet.levers[lower].end} : Effector{end, puppet.position(end)};
    limbs.push_back({name, Solver::two_bones, {upper, lower}, effector, end});
}

}  // namespace

std::vector<IkLimb> ik_limbs(const Puppet& puppet) {
    std::vector<IkLimb> limbs;
    for (const int joint : puppet.order) {
        const RoleParts role = split_role(puppet.role(joint));
        if (role.numbers.empty() || role.is_finger() || lists_word("spine feather", role.stem)) continue;
        auto limb = std::ranges::find(limbs, role.chain(), &IkLimb::name);
        if (limb == limbs.end()) limb = limbs.insert(limb, {.name = role.chain()});
        if (!limb->joints.empty() && !puppet.carries(limb->joints.back(), joint)) continue;
        limb->joints.push_back(joint);
        limb->effector = {joint, puppet.levers[joint].end};
    }
    for (const std::string side : {"_l", "_r"}) {
        const auto find = [&](const char* stem) { return puppet.find(stem + side); };
        add_two_bones(puppet, "arm" + side, find("upper_arm"), find("forearm"), find("hand"), limbs);
        add_two_bones(puppet, "leg" + side, find("thigh"), find("shin"), find("foot"), limbs);
    }
    if (const int head = puppet.find("head"); head >= 0) {
        float reach = 0;
        for (const Lever& lever : puppet.levers) reach = std::max(reach, distance(lever.end, puppet.position(head)));
        const Vec3 ahead = puppet.position(head) + puppet.forward * (0.5F * reach);
        const auto neck = std::ranges::find(limbs, "neck", &IkLimb::name);
        limbs.insert(neck == limbs.end() ? limbs.begin() : neck + 1, {"head", Solver::look, {head}, {head, ahead}});
    }
    return limbs;
}

Vec3 rest_pole(const Puppet& puppet, const IkLimb& limb) {
    const int upper = limb.joints.front(), lower = limb.joints.back();
    const Vec3 hip = puppet.position(upper), end = limb.effector.point, knee = puppet.position(lower);
    const float out = distance(hip, knee) + distance(knee, end);
    return nearest_on_segment(knee, hip, end) + knee_direction(puppet, upper, lower, end) * out;
}

void solve_limb(const Puppet& puppet, Pose& pose, const IkLimb& limb, const IkGoal& goal, bool within_limits) {
    const Pose before = pose;
    std::vector<int> turned = limb.joints;
    if (limb.solver == Solver::chain) {
        reach_with_chain(puppet, pose, turned, limb.effector, goal.target, within_limits);
    } else if (limb.solver == Solver::look) {
        // A neck that is still at rest helps.
        std::vector<int> neck = puppet.chain("neck");
        std::erase_if(neck, [&](int joint) { return angle_of(pose.turns[joint]) > 1e-4F; });
        turned.insert(turned.begin(), neck.begin(), neck.end());
        look_at(puppet, pose, turned, goal.target, within_limits);
    } else {
        // The solver keeps the knee within its own limits, and a hip or a shoulder must be free to follow.
        reach_with_two_bones(puppet, pose, turned.front(), turned.back(), limb.effector, goal.target, goal.pole);
        if (limb.held >= 0 && (limb.name.starts_with("leg") || puppet.plan == "quadruped")) {
            set_world_turn(puppet, pose, limb.held, before.turns[limb.held]);
            if (within_limits) pose.turns[limb.held] = limited_turn(puppet, limb.held, pose.turns[limb.held]);
            turned.push_back(limb.held);
        }
    }
    blend_joints(pose, before, turned, goal.blend);
}

}  // namespace sinew::motion
