#include "skeleton/landmarks/pins.hpp"

#include "core/rotation.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "skeleton/trace/cross_section.hpp"

namespace sinew {
namespace {

/// Whether the joint's place follows from its neighbours', more than from the shape of the mesh.
bool is_spaced(Role role) {
    return role.is(BodyPart::forearm, BodyPart::shin, BodyPart::spine) || role.number > 1;
}

/// How far each joint and each tip moves.
struct Shifts {
    std::vector<Vec3> joints, tips;
};

Shifts carried_shifts(const Skeleton& skeleton, std::span<const std::optional<Vec3>> pins) {
    constexpr float far_share = 0.75F;  // Of the gap between the two.
    const auto carried = [](Vec3 shift, Vec3 from, Vec3 to) {
        return length(shift) > far_share * distance(from, to) ? shift : Vec3{};
    };
    Shifts shifts;
    for (std::size_t k = 0; k < pins.size(); ++k) {
        const Joint& joint = skeleton.joints[k];
        Vec3 shift;
        if (pins[k]) {
            shift = *pins[k] - joint.position;
        } else if (joint.parent >= 0) {
            shift = carried(shifts.joints[joint.parent], skeleton.joints[joint.parent].position, joint.position);
        }
        shifts.joints.push_back(shift);
        shifts.tips.push_back(carried(shift, joint.position, joint.tip.value_or(joint.position)));
    }
    return shifts;
}

/// Parents come first, so each spaced joint need only look from its parent on to the next firm place.
void space_joints(const Skeleton& skeleton, std::span<const std::optional<Vec3>> pins, Shifts& shifts) {
    const auto spaced = [&](int k) { return !pins[k] && is_spaced(role_of(skeleton.joints[k])); };
    for (int k = 0; k < std::ssize(pins); ++k) {
        const int parent = skeleton.joints[k].parent;
        if (parent < 0 || !spaced(k)) continue;
        const float before = distance(skeleton.joints[parent].position, skeleton.joints[k].position);
        float after = 0;
        Vec3 firm_shift;
        for (int at = k; at >= 0 && spaced(at);) {
            after += distance(skeleton.joints[at].position, bone_end(skeleton, at));
            const int next = next_in_line(skeleton, at);
            firm_shift = next >= 0 ? shifts.joints[next] : shifts.tips[at];
            at = next;
        }
        if (before + after > 0) shifts.joints[k] = lerp(shifts.joints[parent], firm_shift, before / (before + after));
    }
}

}  // namespace

Vec3 landmark_in_body(const Surface& surface, const std::filesystem::path& file, const std::string& word, Vec3 place) {
    constexpr float farthest = 2;  // Body lengths from its middle.
    const Vec3 at = surface.frame.to_body(place);
    if (length(at) < farthest) return at;
    throw Error(ErrorKind::bad_input, file.string(), "the joint \"" + word + "\" is far from the model",
                "Give its place in the model's own world space and units.");
}

void aim_joint(Joint& joint, Vec3 target) {
    if (target == joint.position) return;
    joint.orientation =
        rotation_between(rotate(joint.orientation, {0, 1, 0}), target - joint.position) * joint.orientation;
}

Vec3 back_in_solid(const Volume& volume, Vec3 point, Vec3 along) {
    if (volume.voxel_holding(point) != no_voxel) return point;
    const Vec3 nearest = volume.centre(volume.nearest_voxel(point));
    return squared_length(along) > 0 ? cross_section(volume, nearest, normalized(along)).centre : nearest;
}

Skeleton with_pins(const Skeleton& skeleton, std::span<const std::optional<Vec3>> pins, const Volume& volume) {
    Shifts shifts = carried_shifts(skeleton, pins);
    space_joints(skeleton, pins, shifts);
    Skeleton moved = skeleton;
    const auto bone = [](const Skeleton& of, int k) { return bone_end(of, k) - of.joints[k].position; };
    for (int k = 0; k < std::ssize(pins); ++k) {
        Joint& joint = moved.joints[k];
        if (joint.tip) *joint.tip += shifts.tips[k];
        if (pins[k]) {
            joint.position = *pins[k];
        } else if (shifts.joints[k] != Vec3{}) {
            joint.position = back_in_solid(volume, joint.position + shifts.joints[k], bone(skeleton, k));
        }
    }
    for (int k = 0; k < std::ssize(pins); ++k) {
        const Vec3 before = bone(skeleton, k), after = bone(moved, k);
        if (before == after || before == Vec3{} || after == Vec3{}) continue;
        moved.joints[k].orientation = rotation_between(before, after) * moved.joints[k].orientation;
    }
    return moved;
}

}  // namespace sinew
