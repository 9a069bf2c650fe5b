#include "rig/rig.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "rig/naming/bone_names.hpp"
#include "rig/figure_joints.hpp"
#include "rig/joint_axes.hpp"
#include "rig/role.hpp"
#include "rig/roles/structure_roles.hpp"

namespace sinew {
namespace {

bool has_stem(const Rig& rig, std::string_view stem) {
    return std::ranges::any_of(rig.skeleton.joints,
                               [&](const Joint& joint) { return split_role(joint.role).stem == stem; });
}

/// Names count only if they explain whole limbs, or nearly every joint: a lone "Head" says little.
bool take_roles_from_names(Rig& rig) {
    std::vector<Joint>& joints = rig.skeleton.joints;
    std::vector<std::string> names(joints.size());
    std::ranges::transform(joints, names.begin(), &Joint::name);
    const std::vector<std::string> roles = roles_of_names(names);
    const auto has = [&](const char* role) { return std::ranges::count(roles, role) > 0; };
    const bool limbs = std::ranges::all_of(std::array{"upper_arm_l", "forearm_l", "thigh_l", "shin_l", "thigh_r"}, has);
    if (!has("hips") || (!limbs && 10 * std::ranges::count(roles, "") > std::ssize(roles))) return false;
    for (std::size_t k = 0; k < joints.size(); ++k) joints[k].role = roles[k];
    return true;
}

/// Up is the axis that legs hang along, and left is where the left joints are.
void directions_from_roles(Rig& rig) {
    Vec3 left, up;
    for (const Joint& joint : rig.skeleton.joints) {
        const int twin = joint.role.ends_with("_l") ? rig.find(mirrored_role(joint.role)) : -1;
        if (twin >= 0) left += joint.position - rig.position(twin);
        if (twin < 0 || joint.role != "thigh_l") continue;
        if (const int foot = rig.find("foot_l"); foot >= 0) up = normalized(joint.position - rig.position(foot));
    }
    if (std::abs(up.z) > 0.9F) rig.up = {0, 0, up.z > 0 ? 1.0F : -1.0F};
    Vec3 forward = cross(left, rig.up);
    if (const int head = rig.find("head"); length(forward) == 0 && head >= 0) {
        forward = rig.position(head) - rig.position(rig.order.front());
        forward -= rig.up * dot(forward, rig.up);
    }
    rig.forward = length(forward) > 0 ? normalized(forward) : cross({1, 0, 0}, rig.up);
    // A raised arm tilts the sum, and few creatures stand just off an axis.
    for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
        const float along = dot(axis, rig.forward);
        if (std::abs(along) > 0.99F) rig.forward = axis * (along > 0 ? 1.0F : -1.0F);
    }
}

std::string plan_from_roles(const Rig& rig) {
    if (has_stem(rig, "tentacle") || rig.find("leg_4_1_l") >= 0) return "octopod";
    if (has_stem(rig, "leg")) return "hexapod";
    if (has_stem(rig, "fin") || has_stem(rig, "fluke") || has_stem(rig, "dorsal")) return "aquatic";
    const int arm = rig.find("upper_arm_l"), leg = rig.find("thigh_l");
    if (arm >= 0 && leg >= 0) {
        const Vec3 trunk = rig.position(arm) - rig.position(leg);
        return dot(trunk, rig.up) > dot(trunk, rig.forward) ? "biped" : "quadruped";
    }
    if (has_stem(rig, "wing")) return "avian";
    return leg < 0 && has_stem(rig, "head") && has_stem(rig, "tail") ? "serpentine" : "other";
}

}  // namespace

int Rig::find(std::string_view wanted) const {
    const auto found = std::ranges::find(skeleton.joints, wanted, &Joint::role);
    return wanted.empty() || found == skeleton.joints.end() ? -1 : static_cast<int>(found - skeleton.joints.begin());
}

std::vector<int> Rig::chain(std::string_view stem, std::string_view side) const {
    std::vector<int> joints;
    for (;;) {
        const int joint = find(std::string(stem).append("_").append(std::to_string(joints.size() + 1)).append(side));
        if (joint < 0) return joints;
        joints.push_back(joint);
    }
}

bool Rig::carries(int above, int joint) const {
    while (joint >= 0 && joint != above) joint = axes[joint].carrier;
    return joint >= 0;
}

RolePlace place_of(const std::string& role) {
    const RoleParts parts = split_role(role);
    return {.stem = parts.stem,
            .pair = parts.numbers.size() > 1 ? parts.numbers.front() : 0,
            .number = parts.numbers.empty() ? 0 : parts.numbers.back(),
            .side = parts.side.empty() ? 0 : (parts.side == "_l" ? 1 : -1)};
}

bool lists_word(std::string_view words, std::string_view word) {
    for (std::size_t start = 0; start < words.size();) {
        const std::size_t end = std::min(words.find(' ', start), words.size());
        if (words.substr(start, end - start) == word) return true;
        start = end + 1;
    }
    return false;
}

Rig make_rig(Skeleton skeleton, const RigNotes& notes, const SkinView& skin) {
    Rig rig{.skeleton = std::move(skeleton), .plan = notes.plan, .correctives = notes.correctives};
    rig.axes.resize(rig.size());
    if (rig.size() == 0) return rig;
    for (const Drive& drive : notes.drives) {
        if (rig.skeleton.joints[drive.joint].parent < 0) continue;
        rig.drives.push_back(drive);
        rig.axes[drive.joint].driven = true;
    }
    if (const int still = rig.find(scenery_role); still > 0) rig.axes[still].driven = true;
    if (std::ranges::all_of(rig.skeleton.joints, &std::string::empty, &Joint::role)) {
        rig.source = take_roles_from_names(rig) ? RoleSource::names : RoleSource::structure;
    }
    SkinBounds flesh = skin_bounds_of(rig.skeleton, skin);
    // A helper's skin is its parent's, or a repair would change what the skeleton is taken for.
    for (const Drive& drive : rig.drives) {
        flesh.own[rig.skeleton.joints[drive.joint].parent].add(std::exchange(flesh.own[drive.joint], {}));
    }
    find_carriers(rig, flesh, rig.source != RoleSource::notes && skin.weights != nullptr);
    gather_skin_bounds(rig, flesh);
    if (rig.source == RoleSource::structure) {
        find_bones(rig, flesh);
        roles_from_structure(rig, flesh);
    } else if (notes.up && notes.forward) {
        rig.up = *notes.up;
        rig.forward = *notes.forward;
    } else {
        directions_from_roles(rig);
    }
    if (rig.plan.empty() || rig.plan == "none") rig.plan = plan_from_roles(rig);
    find_bones(rig, flesh);
    find_hinges(rig);
    return rig;
}

}  // namespace sinew
