#include "rig/spring_rig.hpp"

#include <algorithm>

namespace sinew {
namespace {

/// Chosen by eye, so that a runner's cape trails by about 40°, hair by 20°, and a skirt hardly at all.
struct SpringMaterial {
    BodyPart part;
    float stiffness, drag;
};
constexpr SpringMaterial spring_materials[] = {{BodyPart::chain, 0.5F, 1.8F},
                                               {BodyPart::hair, 0.4F, 1.4F},
                                               {BodyPart::cape, 0.35F, 3},
                                               {BodyPart::skirt, 0.2F, 0.3F},
                                               {BodyPart::belt, 0.3F, 1}};

/// Round the points that lie along the segment, and moved across it to their middle. `enclosed` is the share of them
/// that it holds.
Capsule fitted_capsule(Capsule capsule, std::span<const Vec3> points, float enclosed) {
    const Vec3 along = normalized(capsule.tail - capsule.head);
    const auto across = [&](Vec3 point) { return point - capsule.head - along * dot(point - capsule.head, along); };
    Vec3 low = across(points.front()), high = low;
    for (const Vec3 point : points) {
        low = lowest(low, across(point));
        high = highest(high, across(point));
    }
    const Vec3 shift = across(capsule.head + (low + high) / 2);
    capsule.head += shift;
    capsule.tail += shift;
    std::vector<float> radii;
    for (const Vec3 point : points) radii.push_back(length(across(point)));
    const auto rank = radii.begin() + static_cast<std::ptrdiff_t>(enclosed * static_cast<float>(radii.size() - 1));
    std::ranges::nth_element(radii, rank);
    capsule.radius = *rank;
    return capsule;
}

}  // namespace

std::vector<SpringChain> spring_chains(const Rig& rig) {
    std::vector<SpringChain> chains;
    for (const int joint : rig.order) {
        const Role role = rig.role(joint);
        if (!role.is_spring() || role.number != 1 || rig.axes[joint].carrier < 0) continue;
        const SpringMaterial& material = *std::ranges::find(spring_materials, role.part, &SpringMaterial::part);
        SpringChain chain{role.part, {joint}, rig.axes[joint].carrier, material.stiffness, material.drag};
        for (const int link : rig.chain(role.part, role.side, role.pair)) {
            if (link != chain.joints.back() && rig.carries(chain.joints.back(), link)) chain.joints.push_back(link);
        }
        if (role.is(BodyPart::skirt) && rig.role(chain.holder).is(BodyPart::thigh)) {
            chain.holder = std::max(rig.axes[chain.holder].carrier, 0);
        }
        chains.push_back(std::move(chain));
    }
    return chains;
}

std::vector<Capsule> body_capsules(const Rig& rig, std::span<const OwnedPoint> skin) {
    constexpr std::size_t fewest_points = 6;
    constexpr float usual_girth = 0.14F;  // A leg's radius, in lengths of its bone.
    std::vector<std::vector<Vec3>> owned(rig.size());
    for (const auto& [at, joint] : skin) {
        const JointAxes& axes = rig.axes[joint];
        owned[axes.driven && axes.carrier >= 0 ? axes.carrier : joint].push_back(at);
    }
    std::vector<Capsule> capsules;
    for (const int joint : rig.order) {
        const Role role = rig.role(joint);
        // These taper, so each half gets its own.
        const bool long_bone = role.is(BodyPart::thigh, BodyPart::shin);
        if (!long_bone && !role.is(BodyPart::hips, BodyPart::spine, BodyPart::neck, BodyPart::head, BodyPart::upper_arm,
                                   BodyPart::forearm, BodyPart::foot, BodyPart::toe)) {
            continue;
        }
        const Vec3 head = rig.position(joint), tail = rig.axes[joint].end;
        const float step = long_bone ? 0.5F : 1;
        for (int half = 0; half < (long_bone ? 2 : 1); ++half) {
            const float from = step * static_cast<float>(half);
            Capsule capsule{joint, lerp(head, tail, from), lerp(head, tail, from + step),
                            usual_girth * distance(head, tail), role.part};
            std::vector<Vec3> points = owned[joint];
            std::erase_if(points, [&](Vec3 point) {
                const float along = segment_parameter(point, head, tail);
                return along < from || along > from + step;
            });
            // A trunk is wider than it is deep, and cloth lies on its back.
            const float enclosed = capsule.is_leg() ? 0.85F : 0.35F;
            if (points.size() < fewest_points) points = owned[joint];
            if (points.size() >= fewest_points) capsule = fitted_capsule(capsule, points, enclosed);
            if (capsule.radius > 0 && (long_bone || points.size() >= fewest_points)) capsules.push_back(capsule);
        }
    }
    return capsules;
}

bool collides(const SpringChain& chain, const Capsule& capsule) {
    if (chain.part == BodyPart::skirt || chain.part == BodyPart::belt) return capsule.is_leg();
    if (chain.part == BodyPart::hair) return !capsule.is_leg() && capsule.part != BodyPart::head;
    return capsule.joint != chain.holder;
}

}  // namespace sinew
