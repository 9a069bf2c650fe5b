#include "rig/figure_joints.hpp"

#include <algorithm>
#include <charconv>

#include "rig/role.hpp"

namespace sinew {

std::string figure_prefix(Owner owner) {
    return "figure" + std::to_string(owner + 1) + "_";
}

Owner owner_of(const Joint& joint) {
    if (role_of(joint).is(BodyPart::scenery)) return scenery_owner;
    constexpr std::string_view stem = "figure";
    if (!joint.role.empty() || !joint.name.starts_with(stem)) return lead_owner;
    Owner number = 0;
    const char* past = std::from_chars(&joint.name[stem.size()], joint.name.data() + joint.name.size(), number).ptr;
    return number > 1 && *past == '_' ? number - 1 : lead_owner;
}

bool has_scene_joints(const Skeleton& skeleton) {
    // A skeleton with no roles is another tool's, whatever its names.
    return std::ranges::any_of(skeleton.joints, [](const Joint& joint) { return !joint.role.empty(); }) &&
           std::ranges::any_of(skeleton.joints, [](const Joint& joint) { return owner_of(joint) != lead_owner; });
}

std::vector<Owner> point_owners(const Skeleton& skeleton, const Weights& weights) {
    std::vector<Owner> of_joints, of_points;
    if (!has_scene_joints(skeleton)) return of_points;
    std::ranges::transform(skeleton.joints, std::back_inserter(of_joints), owner_of);
    for (std::size_t slot = 0; slot < weights.joints.size(); slot += weights.influences) {
        of_points.push_back(of_joints[weights.joints[slot]]);
    }
    return of_points;
}

}  // namespace sinew
