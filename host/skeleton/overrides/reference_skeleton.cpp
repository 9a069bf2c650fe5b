#include "skeleton/overrides/reference_skeleton.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "skeleton/trace/path.hpp"

namespace sinew {
namespace {

std::map<std::string, std::vector<int>> numbered_chains(const Skeleton& skeleton) {
    std::map<std::string, std::vector<int>> chains;
    for (int k = 0; k < std::ssize(skeleton.joints); ++k) {
        const Role role = role_of(skeleton.joints[k]);
        if (role.number > 0) chains[role.chain().text()].push_back(k);
    }
    return chains;
}

/// A last bone of unknown length is taken to be as long as the one before.
Path chain_path(const Skeleton& skeleton, const std::vector<int>& chain) {
    std::vector<Vec3> corners;
    corners.reserve(chain.size() + 1);
    for (const int joint : chain) corners.push_back(skeleton.joints[joint].position);
    const Joint& last = skeleton.joints[chain.back()];
    const Vec3 end = bone_end(skeleton, chain.back());
    const bool unknown = end == last.position && last.parent >= 0;
    corners.push_back(unknown ? end * 2 - skeleton.joints[last.parent].position : end);
    return Path::through(corners);
}

struct JointTarget {
    Vec3 position, end;
};

/// Where each joint of the reference goes, if its role says. A chain with another number of joints is laid along the
/// fitted one, in its own proportions.
std::vector<std::optional<JointTarget>> targets_by_role(const Skeleton& reference, const Skeleton& fitted) {
    std::vector<std::optional<JointTarget>> targets(reference.joints.size());
    for (std::size_t k = 0; k < targets.size(); ++k) {
        const int twin = joint_with_role(fitted, reference.joints[k].role);
        if (twin >= 0) targets[k] = {fitted.joints[twin].position, bone_end(fitted, twin)};
    }
    const auto fitted_chains = numbered_chains(fitted);
    for (const auto& [name, chain] : numbered_chains(reference)) {
        const auto twin = fitted_chains.find(name);
        if (twin == fitted_chains.end() || twin->second.size() == chain.size()) continue;
        const Path from = chain_path(reference, chain), to = chain_path(fitted, twin->second);
        for (const int joint : chain) {
            const float share = from.length() > 0 ? from.nearest(reference.joints[joint].position) / from.length() : 0;
            targets[joint] = {to.at_share(share), to.end()};
        }
    }
    return targets;
}

/// Across the body and along it, as these joints show them. `farthest` marks the way along.
Quat body_axes_of(const Skeleton& skeleton, int farthest) {
    Vec3 across;
    for (const Joint& joint : skeleton.joints) {
        const int twin = role_of(joint).side == left_side ? find_joint(skeleton, role_of(joint).mirrored()) : -1;
        if (twin >= 0) across += joint.position - skeleton.joints[twin].position;
    }
    const Vec3 y = normalized(skeleton.joints[farthest].position - skeleton.joints.front().position);
    if (y == Vec3{}) return {};
    if (cross(across, y) == Vec3{}) across = std::abs(y.x) < 0.9F ? Vec3{1, 0, 0} : perpendicular(y);
    const Vec3 z = normalized(cross(across, y));
    return rotation_to_axes(cross(y, z), y, z);
}

/// The turn from one body to another with the same joints. A lesser difference from a quarter turn is one of posture.
Quat turn_between_bodies(const Skeleton& from, const Skeleton& to) {
    constexpr float least_cosine = 0.8F;
    const int head = find_joint(from, BodyPart::head);
    const int farthest = head >= 0 ? head : static_cast<int>(from.joints.size()) - 1;
    const Quat turn = body_axes_of(to, farthest) * inverse(body_axes_of(from, farthest));
    const auto squared = [&](Vec3 axis) {
        const auto whole = [](float part) { return std::abs(part) > least_cosine ? std::round(part) : 0; };
        const Vec3 image = rotate(turn, axis);
        return Vec3{whole(image.x), whole(image.y), whole(image.z)};
    };
    const Vec3 x = squared({1, 0, 0}), y = squared({0, 1, 0});
    // Across the body there is no posture: a model that is turned by a few degrees really is.
    const Vec3 across = rotate(body_axes_of(from, farthest), {1, 0, 0});
    if (cross(x, y) == Vec3{}) return turn;
    const Quat square = rotation_to_axes(x, y, cross(x, y));
    return rotation_between(rotate(square, across), rotate(turn, across)) * square;
}

/// The similarity that takes the surroundings of a joint of the reference to their new place.
struct LocalTransform {
    Vec3 from, to;
    Quat rotation;
    float scale = 1;

    [[nodiscard]] Vec3 operator()(Vec3 point) const { return to + rotate(rotation, point - from) * scale; }
};

float reach_of(const Skeleton& skeleton) {
    float sum = 0;
    for (const Joint& joint : skeleton.joints) sum += distance(joint.position, skeleton.joints.front().position);
    return sum;
}

/// One for each joint of two skeletons that differ only in their places.
std::vector<LocalTransform> local_transforms(const Skeleton& from, const Skeleton& to, bool biped,
                                             const Stance& stance) {
    const Quat whole = turn_between_bodies(from, to);
    const Stance before{rotate(inverse(whole), stance.up), rotate(inverse(whole), stance.forward)};
    const std::vector<Quat> posed_from = rotations_from_t_pose(from, before),
                            posed_to = rotations_from_t_pose(to, stance);
    const float scale = reach_of(to) / reach_of(from);
    std::vector<LocalTransform> transforms;
    for (int k = 0; k < std::ssize(from.joints); ++k) {
        const int parent = from.joints[k].parent;
        LocalTransform local{from.joints[k].position, to.joints[k].position,
                             parent < 0 ? whole : transforms[parent].rotation, scale};
        const Vec3 old_bone = bone_end(from, k) - local.from, new_bone = bone_end(to, k) - local.to;
        const bool measured = old_bone != Vec3{} && new_bone != Vec3{};
        if (measured && parent >= 0 && next_in_line(from, k) >= 0) local.scale = length(new_bone) / length(old_bone);
        if (biped && (measured || parent < 0)) {
            local.rotation = posed_to[k] * inverse(posed_from[k]);
        } else if (measured && parent >= 0) {
            local.rotation = rotation_between(rotate(local.rotation, old_bone), new_bone) * local.rotation;
        }
        transforms.push_back(local);
    }
    return transforms;
}

}  // namespace

Skeleton fit_reference(const Context& context, const Skeleton& reference, const Skeleton& fitted, Plan plan,
                       const Stance& stance) {
    const std::vector<std::optional<JointTarget>> targets = targets_by_role(reference, fitted);
    std::vector<bool> loose(targets.size());
    std::vector<int> matched;
    for (int k = 0; k < std::ssize(targets); ++k) {
        loose[k] = !targets[k];
        if (targets[k]) matched.push_back(k);
    }
    const Skeleton from = without_joints(reference, loose);
    if (matched.size() < 3 || reach_of(from) == 0) {
        context.refuse("too few joints of the skeleton have a role that this model has too",
                       "Give a skeleton of the same body plan, or a skeleton file that states each joint's role.");
    }
    Skeleton to = from;
    for (std::size_t k = 0; k < matched.size(); ++k) {
        to.joints[k].position = targets[matched[k]]->position;
        if (to.joints[k].tip || children_of(to, static_cast<int>(k)).empty())
            to.joints[k].tip = targets[matched[k]]->end;
    }
    const std::vector<LocalTransform> transforms = local_transforms(from, to, plan == Plan::biped, stance);

    // An IK bone stands on the joint that it drives, to within this share of a typical joint's distance from the hips.
    const float coincident = 0.01F * reach_of(from) / static_cast<float>(matched.size());
    std::vector<bool> leads_on(targets.size());  // To a joint that has a target.
    for (std::size_t k = targets.size(); k-- > 0;) {
        if (reference.joints[k].parent >= 0 && (targets[k] || leads_on[k])) leads_on[reference.joints[k].parent] = true;
    }
    Skeleton result = reference;
    std::vector<int> carrier(targets.size(), -1);  // A place in `matched`.
    for (std::size_t k = 0; k < matched.size(); ++k) carrier[matched[k]] = static_cast<int>(k);
    for (std::size_t k = 0; k < targets.size(); ++k) {
        Joint& joint = result.joints[k];
        if (loose[k] && joint.parent >= 0) carrier[k] = carrier[joint.parent];
        LocalTransform local = transforms[std::max(carrier[k], 0)];
        // A bone of the reference's face, hair or gear has nothing to move here, and would only take the head's skin.
        const bool on_limb = carrier[k] >= 0 && role_of(from.joints[carrier[k]]).side != 0;
        if (loose[k] && !on_limb && (carrier[k] < 0 || !leads_on[k])) joint.deforms = false;
        if (carrier[k] < 0) {
            const auto twin = std::ranges::find_if(transforms, [&](const LocalTransform& other) {
                return distance(other.from, joint.position) < coincident;
            });
            if (twin != transforms.end()) {
                local = *twin;
            } else if (dot(rotate(local.rotation, joint.position - local.from), stance.up) < 0) {
                local = {joint.position, floor_point(to, stance), local.rotation, local.scale};
            }
        }
        joint.position = local(joint.position);
        joint.orientation = local.rotation * joint.orientation;
        if (joint.tip) joint.tip = local(*joint.tip);
        if (!loose[k] && children_of(reference, static_cast<int>(k)).empty()) joint.tip = targets[k]->end;
    }
    return result;
}

}  // namespace sinew
