// Naming standards: the names, hierarchy, required bones, bone axes and root that an engine or a studio expects.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "rig/plan.hpp"
#include "rig/t_pose.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"

namespace sinew {

struct StandardBone {
    std::string name;
    std::string role;  ///< Empty for a marker, which takes no skin: a root, an IK bone, a socket or an end.
    int parent = -1;   ///< An earlier bone. If a skeleton lacks that one, the nearest above it that it has.
    bool required = false;

    /// For a marker, the role of the joint that it stands on and is turned like. Empty means the floor below the hips.
    std::string at;
    bool at_end = false;  ///< It stands at the far end of that joint's bone.
    std::string toward;   ///< If not empty, it is a bone that takes skin, on the way from `at` to this role's joint.

    /// Its orientation in a T pose that faces +Z, with +Y up. Without one, it has sinew's axes, or those of `at`...
    std::optional<Quat> in_t_pose;
    Quat relabel;  ///< ...under this turn, which takes the standard's local axes to those.
};

struct Standard {
    std::string name;
    std::optional<Plan> plan;  ///< The body plan that it is for, or nothing for any.
    std::vector<StandardBone> bones;
    Vec3 thumb{1, 0, 1};  ///< The way that the left thumb points in its T pose.
};

/// mixamo, unreal, unreal5, unity, vrm and godot.
std::span<const Standard> built_in_standards();

/// `skeleton`, whose joints have roles, with the standard's names, hierarchy, axes and markers. A required bone that it
/// lacks is added. Joints that the standard does not name, such as a tail's, stay as they are. On a body of another
/// plan only the names and the root apply, with a warning.
Skeleton conform(Context& context, const Skeleton& skeleton, Plan plan, const Stance& stance, const Standard& standard);

/// The roles that every skeleton of this plan has under the standard.
std::vector<std::string> required_roles(const Standard& standard, Plan plan);

/// Gives each deforming joint with one of `roles` a share of the nearest skin, if it has next to none, as happens
/// where a mesh has no vertices along a bone. `weights` has a row for each of `points`; equal points keep equal rows.
void give_skin_to(std::span<const std::string> roles, const Skeleton& skeleton, std::span<const Vec3> points,
                  Weights& weights);

}  // namespace sinew
