#include "rig/rig.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "rig/joint_axes.hpp"
#include "rig/joint_edits.hpp"
#include "rig/naming/bone_names.hpp"
#include "rig/role.hpp"
#include "rig/roles/structure_roles.hpp"

namespace sinew {
namespace {

/// Names count only if they explain whole limbs, or nearly every joint: a lone "Head" says little.
bool take_roles_from_names(Rig& rig, bool has_skin) {
    std::vector<Role> roles = roles_of_names(joint_names(rig.skeleton));
    const auto has = [&](BodyPart part, int side) { return std::ranges::count(roles, Role{part, side}) > 0; };
    const bool limbs = has(BodyPart::upper_arm, left_side) && has(BodyPart::forearm, left_side) &&
                       has(BodyPart::thigh, left_side) && has(BodyPart::shin, left_side) &&
                       has(BodyPart::thigh, right_side);
    if (!has(BodyPart::hips, 0) || (!limbs && 10 * std::ranges::count(roles, Role{}) > std::ssize(roles))) {
        // The shape of a skin says more about other animals than their names do.
        roles = roles_of_anatomical_names(rig.skeleton, has_skin);
    }
    if (roles.empty()) return false;
    for (std::size_t k = 0; k < rig.size(); ++k) rig.skeleton.joints[k].role = roles[k].text();
    return true;
}

/// Up is the axis that legs hang along, and left is where the left joints are.
void directions_from_roles(Rig& rig) {
    Vec3 left, up;
    for (const Joint& joint : rig.skeleton.joints) {
        const Role role = role_of(joint);
        const int twin = role.side == left_side ? rig.find(role.mirrored()) : -1;
        if (twin >= 0) left += joint.position - rig.position(twin);
        if (twin < 0 || !role.is(BodyPart::thigh)) continue;
        if (const int foot = rig.find(BodyPart::foot, left_side); foot >= 0)
            up = normalized(joint.position - rig.position(foot));
    }
    if (std::abs(up.z) > 0.9F) rig.up = {0, 0, up.z > 0 ? 1.0F : -1.0F};
    Vec3 forward = cross(left, rig.up);
    if (const int head = rig.find(BodyPart::head); length(forward) == 0 && head >= 0) {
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

LimbCount count_named_limbs(const Rig& rig) {
    const auto has = [&](auto... parts) {
        return std::ranges::any_of(rig.skeleton.joints,
                                   [&](const Joint& joint) { return role_of(joint).is(parts...); });
    };
    if (has(BodyPart::tentacle) || rig.find({BodyPart::leg, left_side, 1, 4}) >= 0) return {4};
    if (has(BodyPart::leg)) return {3};
    const int arm = rig.find(BodyPart::upper_arm, left_side), leg = rig.find(BodyPart::thigh, left_side);
    LimbCount limbs{leg >= 0 ? 1U : 0U, arm >= 0, has(BodyPart::wing),
                    has(BodyPart::fin, BodyPart::fluke, BodyPart::dorsal), has(BodyPart::head) && has(BodyPart::tail)};
    if (arm < 0 || leg < 0) return limbs;
    // The arms of a level trunk are forelegs.
    const Vec3 trunk = rig.position(arm) - rig.position(leg);
    if (!(dot(trunk, rig.up) > dot(trunk, rig.forward))) limbs.leg_pairs = 2;
    return limbs;
}

}  // namespace

std::vector<int> Rig::chain(BodyPart part, int side, int pair) const {
    std::vector<int> joints;
    for (Role link{part, side, 1, pair};; ++link.number) {
        const int joint = find(link);
        if (joint < 0) return joints;
        joints.push_back(joint);
    }
}

bool Rig::carries(int above, int joint) const {
    while (joint >= 0 && joint != above) joint = axes.empty() ? skeleton.joints[joint].parent : axes[joint].carrier;
    return joint >= 0;
}

Rig analysed(Rig rig, const Mesh& mesh) {
    const SkinView skin = skin_of(mesh, rig);
    rig.axes.assign(rig.size(), {});
    if (rig.size() == 0) return rig;
    std::erase_if(rig.drives, [&](const Drive& drive) { return rig.skeleton.joints[drive.joint].parent < 0; });
    for (const Drive& drive : rig.drives) rig.axes[drive.joint].driven = true;
    if (const int still = rig.find(BodyPart::scenery); still > 0) rig.axes[still].driven = true;
    if (std::ranges::all_of(rig.skeleton.joints, &std::string::empty, &Joint::role)) {
        rig.source = take_roles_from_names(rig, skin.weights != nullptr) ? RoleSource::names : RoleSource::structure;
    }
    // Feet are looked for under +Y, whichever way is up.
    const Vec3 up = std::exchange(rig.up, {0, 1, 0}), forward = std::exchange(rig.forward, {0, 0, 1});
    SkinBounds bounds = skin_bounds_of(rig.skeleton, skin);
    // A helper's skin is its parent's, or a repair would change what the skeleton is taken for.
    for (const Drive& drive : rig.drives) {
        bounds.own[rig.skeleton.joints[drive.joint].parent].add(std::exchange(bounds.own[drive.joint], {}));
    }
    find_carriers(rig, bounds, rig.source != RoleSource::notes && skin.weights != nullptr);
    gather_skin_bounds(rig, bounds);
    if (rig.source == RoleSource::structure) {
        find_bones(rig, bounds);
        if (rig.oriented) rig.forward = forward;
        roles_from_structure(rig, bounds);
    } else if (rig.oriented) {
        rig.up = up;
        rig.forward = forward;
    } else {
        directions_from_roles(rig);
    }
    if (rig.plan == Plan::none) rig.plan = plan_of(count_named_limbs(rig));
    find_bones(rig, bounds);
    find_hinges(rig);
    rig.oriented = true;
    return rig;
}

}  // namespace sinew
