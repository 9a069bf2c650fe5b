#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "rig/joint_edits.hpp"
#include "rig/naming/standard.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

bool suits(const Standard& standard, Plan plan) {
    return !standard.plan || standard.plan == plan;
}

/// The skeleton's joint for the nearest bone above `bone` that it has, or -1.
int joint_above(const Skeleton& skeleton, const Standard& standard, int bone) {
    for (int k = standard.bones[bone].parent; k >= 0; k = standard.bones[k].parent) {
        if (const int joint = joint_with_role(skeleton, standard.bones[k].role); joint >= 0) return joint;
    }
    return -1;
}

/// The skeleton's joint for the nearest bone below `bone` on the same side, or -1. `steps` gets how far below.
int joint_below(const Skeleton& skeleton, const Standard& standard, int bone, int& steps) {
    const int side = parse_role(standard.bones[bone].role).side;
    for (int below = bone + 1; below < std::ssize(standard.bones); ++below) {
        const int joint = joint_with_role(skeleton, standard.bones[below].role);
        if (joint < 0 || parse_role(standard.bones[below].role).side != side) continue;
        steps = 0;
        int k = below;
        for (; k > bone; k = standard.bones[k].parent) ++steps;
        if (k == bone) return joint;
    }
    return -1;
}

/// Adds a required bone that the mesh gave no reason for: between its neighbours, or along its parent's bone. A limb
/// that is not there at all gets the mirror image of its twin, which takes no skin.
void add_missing_bone(Context& context, Skeleton& skeleton, const Stance& stance, const Standard& standard, int bone) {
    const StandardBone& wanted = standard.bones[bone];
    const int above = joint_above(skeleton, standard, bone);
    int steps = 0;
    const int below = joint_below(skeleton, standard, bone, steps);
    const int twin = find_joint(skeleton, parse_role(wanted.role).mirrored());
    const bool on_its_limb = above >= 0 && skeleton.joints[above].deforms && next_in_line(skeleton, above) < 0 &&
                             role_of(skeleton.joints[above]).side == parse_role(wanted.role).side;
    if (above < 0 || (below < 0 && !on_its_limb && twin < 0)) {
        context.refuse(
            fmt::format(R"({} requires the bone "{}", and the model has no place for it)", standard.name, wanted.name),
            "Rig it without --names, or with a map of your own that does not require that bone.");
    }
    std::vector<Joint> joints = skeleton.joints;
    Joint added{.name = wanted.role, .role = wanted.role, .parent = above, .orientation = joints[above].orientation};
    if (below >= 0) {
        // A clavicle starts beside the spine, at the height of the shoulder.
        const Vec3 end = joints[below].position;
        Vec3 start = joints[above].position;
        if (parse_role(wanted.role).is(BodyPart::clavicle)) start += stance.up * dot(end - start, stance.up);
        added.position = lerp(start, end, 1 / static_cast<float>(steps + 1));
        joints[below].parent = static_cast<int>(joints.size());
    } else if (on_its_limb) {
        constexpr float kept_share = 0.6F;  // As a foot keeps of its length, when it gains a toe.
        added.tip = bone_end(skeleton, above);
        added.position = lerp(joints[above].position, *added.tip, kept_share);
        joints[above].tip.reset();
    } else {
        const auto image = [&](Vec3 p) { return p - stance.left() * (2 * dot(p - joints[0].position, stance.left())); };
        added.position = image(joints[twin].position);
        added.tip = image(bone_end(skeleton, twin));
        added.deforms = false;
        if (joints[above].deforms) {
            context.warnings.push_back(fmt::format(
                R"({} requires a limb at "{}" that the model lacks. Its bones mirror the other side's, and move no skin.)",
                standard.name, wanted.name));
        }
    }
    joints.push_back(std::move(added));
    skeleton = in_tree_order(joints);
}

/// Joints that the standard does not name may not stand between two that it does.
Skeleton without_unnamed_links(const Skeleton& skeleton, const Standard& standard) {
    std::vector<bool> named(skeleton.joints.size()), unwanted(named.size());
    for (const StandardBone& bone : standard.bones) {
        if (const int joint = joint_with_role(skeleton, bone.role); joint >= 0) named[joint] = true;
    }
    for (int bone = 0; bone < std::ssize(standard.bones); ++bone) {
        const int joint = joint_with_role(skeleton, standard.bones[bone].role);
        const int above = joint_above(skeleton, standard, bone);
        if (joint < 0 || above < 0 || !joints_below(skeleton, above)[joint]) continue;
        for (int k = skeleton.joints[joint].parent; k != above; k = skeleton.joints[k].parent) unwanted[k] = !named[k];
    }
    return without_joints(skeleton, unwanted);
}

/// A standard's names are its own: any other joint that has one of them gives way.
void keep_names_apart(std::vector<Joint>& joints, const std::vector<int>& joint_of) {
    std::set<std::string> taken;
    for (const int joint : joint_of) {
        if (joint >= 0) taken.insert(joints[joint].name);
    }
    for (int k = 0; k < std::ssize(joints); ++k) {
        if (std::ranges::count(joint_of, k) > 0) continue;
        while (!taken.insert(joints[k].name).second) joints[k].name += "_extra";
    }
}

}  // namespace

Skeleton conform(Context& context, const Skeleton& skeleton, Plan plan, const Stance& stance,
                 const Standard& standard) {
    const bool whole = suits(standard, plan);
    Skeleton fitted = skeleton;
    if (whole) {
        for (int bone = 0; bone < std::ssize(standard.bones); ++bone) {
            const StandardBone& wanted = standard.bones[bone];
            if (!wanted.required || wanted.role.empty() || joint_with_role(fitted, wanted.role) >= 0) continue;
            add_missing_bone(context, fitted, stance, standard, bone);
        }
        fitted = without_unnamed_links(fitted, standard);
    } else {
        context.warnings.push_back(fmt::format(
            "{} is a standard for the plan {}, and this model's is {}. It gets the root and the names that apply, "
            "but clips for {} will not play on it.",
            standard.name, name_of(standard.plan.value_or(plan)), name_of(plan), standard.name));
    }

    const std::vector<Quat> turns = rotations_from_t_pose(fitted, stance, standard.thumb);
    std::vector<Joint> joints = fitted.joints;
    std::vector<int> joint_of(standard.bones.size(), -1);
    for (std::size_t k = 0; k < joint_of.size(); ++k) {
        const StandardBone& bone = standard.bones[k];
        const int source = joint_with_role(fitted, bone.role.empty() ? bone.at : bone.role);
        const bool on_floor = bone.role.empty() && bone.at.empty();
        if ((source < 0 && !on_floor) || (bone.role.empty() && !whole && bone.parent >= 0)) continue;
        const int onward = joint_with_role(fitted, bone.toward);
        if (!bone.toward.empty() && onward < 0) continue;
        joint_of[k] = source;
        if (bone.role.empty()) {
            joint_of[k] = static_cast<int>(joints.size());
            Joint marker{.position = floor_point(fitted, stance), .orientation = stance.turn(), .deforms = false};
            if (!on_floor) {
                marker.position = bone.at_end ? bone_end(fitted, source) : joints[source].position;
                marker.orientation = joints[source].orientation;
            }
            if (onward >= 0) {
                constexpr float share = 0.4F;  // Of the way, as in the mannequin's spine and palms.
                marker.position = lerp(marker.position, joints[onward].position, share);
                marker.orientation = rotation_between(bone_end(fitted, source) - joints[source].position,
                                                      joints[onward].position - joints[source].position) *
                                     marker.orientation;
                marker.deforms = joints[source].deforms;
            }
            joints.push_back(marker);
        }
        Joint& joint = joints[joint_of[k]];
        joint.name = bone.name;
        if (bone.in_t_pose && (whole || on_floor)) {
            joint.orientation = (on_floor ? stance.turn() : turns[source]) * *bone.in_t_pose;
        } else if (whole) {
            joint.orientation = joint.orientation * bone.relabel;
        }
        int above = bone.parent;
        while (above >= 0 && joint_of[above] < 0) above = standard.bones[above].parent;
        if (above >= 0 && (whole || joint.parent < 0)) joint.parent = joint_of[above];
        if (above < 0 && bone.role.empty()) joint.parent = source;
    }
    keep_names_apart(joints, joint_of);
    Skeleton ordered = in_tree_order(joints);
    if (ordered.joints.size() != joints.size()) {
        context.refuse(fmt::format("{} puts a bone under one that hangs from it in the body", standard.name),
                       "Correct the parents in the map.");
    }
    return ordered;
}

std::vector<std::string> required_roles(const Standard& standard, Plan plan) {
    std::vector<std::string> roles;
    for (const StandardBone& bone : standard.bones) {
        if (bone.required && !bone.role.empty() && suits(standard, plan)) roles.push_back(bone.role);
    }
    return roles;
}

}  // namespace sinew
