#include "skeleton/overrides/trunk_pose.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/rotation.hpp"

namespace sinew {
namespace {

struct Girdle {
    Vec3 middle, across;  ///< `across` runs from the right joint to the left.
};

std::optional<Girdle> girdle_of(const Skeleton& skeleton, BodyPart part) {
    const int left = find_joint(skeleton, part, left_side), right = find_joint(skeleton, part, right_side);
    if (left < 0 || right < 0) return {};
    const Vec3 a = skeleton.joints[left].position, b = skeleton.joints[right].position;
    return Girdle{lerp(a, b, 0.5F), a - b};
}

/// The rotation from one direction to another, unless it is as slight as the errors of the fit.
Quat clear_rotation(Vec3 from, Vec3 to) {
    const bool clear = dot(normalized(from), to) < std::cos(radians(5)) && squared_length(from) > 0;
    return clear ? rotation_between(from, to) : Quat{};
}

/// Near enough to a slerp for the turns of a trunk.
Quat blend(Quat a, Quat b, float share) {
    const float own = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? share - 1 : 1 - share;
    const Quat sum{a.x * own + b.x * share, a.y * own + b.y * share, a.z * own + b.z * share, a.w * own + b.w * share};
    const float size = std::sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z + sum.w * sum.w);
    return {sum.x / size, sum.y / size, sum.z / size, sum.w / size};
}

}  // namespace

bool is_in_action(const Skeleton& skeleton) {
    constexpr float least_difference = 0.15F;  // Of the back's length.
    const std::optional<Girdle> hips = girdle_of(skeleton, BodyPart::thigh);
    const std::optional<Girdle> shoulders = girdle_of(skeleton, BodyPart::upper_arm);
    if (!hips || !shoulders) return false;
    // On a symmetric body each pair of joints lies across the hips' axis, and is centred between them.
    const Vec3 left = normalized(hips->across);
    const float allowed = least_difference * distance(hips->middle, shoulders->middle);
    return std::ranges::any_of(
        std::array{BodyPart::upper_arm, BodyPart::hand, BodyPart::shin, BodyPart::foot}, [&](BodyPart part) {
            const std::optional<Girdle> pair = girdle_of(skeleton, part);
            return pair &&
                   length(cross(pair->across, left)) + std::abs(dot(pair->middle - hips->middle, left)) > allowed;
        });
}

std::optional<Quat> TrunkRotations::of(Role role) const {
    if (role.is(BodyPart::hips)) return pelvis;
    if (role.is(BodyPart::spine))
        return blend(waist, chest,
                     static_cast<float>(role.number) / static_cast<float>(std::max(spine_joints, role.number)));
    // A head tends to stay level and look ahead, whatever the chest does.
    if (role.is(BodyPart::head)) return blend({}, chest, 0.5F);
    return {};
}

TrunkRotations straightening_rotations(const Skeleton& skeleton, const Stance& stance) {
    const std::optional<Girdle> hips = girdle_of(skeleton, BodyPart::thigh);
    const std::optional<Girdle> shoulders = girdle_of(skeleton, BodyPart::upper_arm);
    if (!hips || !shoulders || !is_in_action(skeleton)) return {};
    const Quat lean = clear_rotation(shoulders->middle - hips->middle, stance.up);
    const auto untwisted = [&](Vec3 across) {
        const Vec3 upright = rotate(lean, across);
        return clear_rotation(upright - stance.up * dot(upright, stance.up), stance.left()) * lean;
    };
    const auto levelled = [&](Vec3 across) {
        return clear_rotation(rotate(untwisted(across), across), stance.left()) * untwisted(across);
    };
    const auto on_spine = [](const Joint& joint) { return role_of(joint).is(BodyPart::spine); };
    return {levelled(hips->across), untwisted(hips->across), levelled(shoulders->across),
            static_cast<int>(std::ranges::count_if(skeleton.joints, on_spine))};
}

}  // namespace sinew
