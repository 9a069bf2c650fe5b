#include "animation/springs/leg_envelope.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "core/smoothstep.hpp"

namespace sinew::animation {
namespace {

/// From straight down toward `outward`, in radians.
float flare_of(const ChainPlane& plane, Vec3 direction) {
    return std::atan2(dot(direction, plane.outward), -direction.y);
}

/// The flare at which a line from `head` just clears the sphere. It falls away for one that the cloth cannot reach.
float tangent_flare(const ChainPlane& plane, Vec3 head, float reach, Vec3 centre, float radius, float displacement) {
    // Cloth between two chains runs along the chord, so both must go farther out than the leg that lies between them.
    constexpr float sector = radians(40), allowance = 0.12F;  // The angle to the next chain; of the leg's displacement.
    constexpr float far = 1.5F, near = 1.3F;  // In reaches and in radii: between these a sphere counts in full.
    const Vec3 level{centre.x - plane.axis.x, 0, centre.z - plane.axis.z};
    const float projected = dot(level, plane.outward);
    const float aside = std::atan2(length(cross(level, plane.outward)), projected);
    const float radial = length(level) * std::cos(std::clamp(2 * (aside - sector), 0.0F, pi));
    const float moved = smoothstep(displacement, 0, 2 * radius);
    const float out = projected + moved * std::max(radial - projected, 0.0F) - dot(head - plane.axis, plane.outward);
    const float down = head.y - centre.y, range = std::hypot(out, down);
    const float padded = radius + allowance * std::min(displacement, 4 * radius);
    const float beyond =
        smoothstep(range - radius, reach, far * reach) + smoothstep(range, near * padded, 0.7F * padded);
    return std::atan2(out, down) + std::asin(std::min(padded / std::max(range, 1e-6F), 0.95F)) - beyond * pi / 2;
}

}  // namespace

std::vector<LegSphere> leg_spheres(std::span<const Capsule> capsules, std::span<const Affine> matrices, int holder) {
    const Affine to_holder = inverse(matrices[holder]);
    std::vector<LegSphere> spheres;
    for (const Capsule& capsule : capsules) {
        if (!capsule.is_leg()) continue;
        const Affine motion = to_holder * matrices[capsule.joint];
        for (const float along : {0.0F, 0.5F, 1.0F}) {
            const Vec3 centre = lerp(capsule.head, capsule.tail, along);
            spheres.push_back({map_point(motion, centre), centre, capsule.radius});
        }
    }
    return spheres;
}

Vec3 direction_over_legs(const ChainPlane& plane, const HangingBone& bone, std::span<const LegSphere> legs) {
    constexpr float most_flare = radians(125);
    const float flare = flare_of(plane, bone.direction), at_rest = flare_of(plane, bone.direction_at_rest);
    float needed = flare;
    for (const LegSphere& leg : legs) {
        const float now =
            tangent_flare(plane, bone.head, bone.reach, leg.centre, leg.radius, distance(leg.centre, leg.at_rest));
        if (now <= needed) continue;
        const float overlap = tangent_flare(plane, bone.head_at_rest, bone.reach, leg.at_rest, leg.radius, 0) - at_rest;
        needed = std::max(needed, std::min(now - std::max(overlap, 0.0F), most_flare));
    }
    return rotate(rotation_about(cross(plane.outward, {0, 1, 0}), needed - flare), bone.direction);
}

}  // namespace sinew::animation
