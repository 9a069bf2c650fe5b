#include "animation/generate/body_form.hpp"

#include <algorithm>
#include <cmath>

namespace sinew::animation {
namespace {

bool has_wings(const Rig& rig) {
    return !chains_of(rig, {BodyPart::wing, BodyPart::hindwing}).empty();
}

}  // namespace

Form usual_form(Plan plan) {
    switch (plan) {
        case Plan::biped:
            return Form::upright;
        case Plan::avian:
            return Form::two_legs;
        case Plan::quadruped:
            return Form::four_legs;
        case Plan::hexapod:
        case Plan::octopod:
            return Form::many_legs;
        case Plan::aquatic:
            return Form::swimmer;
        case Plan::serpentine:
            return Form::crawler;
        default:
            return Form::limbless;
    }
}

bool has_long_tail(const NormalizedRig& body) {
    constexpr float shortest = 0.8F;  // Leg lengths.
    const std::vector<int> tail = body.rig.chain(BodyPart::tail);
    return !tail.empty() && length(span_of(body.rig, tail)) > shortest * body.leg_length;
}

Form form_of(const NormalizedRig& body) {
    const Rig& rig = body.rig;
    const Form usual = usual_form(rig.plan);
    if (body.legs.empty() || usual == Form::swimmer || usual == Form::crawler) return usual;
    if (usual == Form::upright) {
        const int head = rig.find(BodyPart::head);
        const Vec3 trunk = head < 0 ? rig.up : rig.position(head) - rig.position(body.hips);
        return trunk.z > trunk.y && has_long_tail(body) ? Form::two_legs : Form::upright;
    }
    if (body.legs.size() <= 2) return Form::two_legs;
    return body.legs.size() <= 4 && usual != Form::many_legs ? Form::four_legs : Form::many_legs;
}

bool is_theropod(const NormalizedRig& body) {
    return !body.legs.empty() && form_of(body) == Form::two_legs && !has_wings(body.rig) && has_long_tail(body);
}

bool can_fly(const NormalizedRig& body) {
    const Rig& rig = body.rig;
    if (form_of(body) == Form::swimmer) return false;
    const bool has_arms =
        rig.find(BodyPart::upper_arm, left_side) >= 0 || rig.find(BodyPart::upper_arm, right_side) >= 0;
    return has_wings(rig) || (rig.plan == Plan::avian && !has_arms && !is_theropod(body));
}

float pace_of(const NormalizedRig& body, float height) {
    // Animals of any size walk at about one Froude number, so a step's time goes as the root of the leg's length
    // (Alexander, Principles of Animal Locomotion). The bounds are tight because many files are not to scale.
    constexpr float human_leg = 0.9F, quickest = 0.6F, slowest = 1.6F;  // Metres, then factors.
    constexpr float longest_animal = 35;  // Metres. A longer model is taken to be in centimetres.
    constexpr float unit_tolerance = 0.06F;
    float metres = length(body.to_world.x);
    if (height > 0) {
        const float top = std::ranges::max(body.skin, {}, [](const SkinPoint& point) { return point.at.y; }).at.y;
        metres = top > 0 ? height / top : height;
    } else if (std::abs(metres - 1) < unit_tolerance || std::abs(metres / 2 - 1) < unit_tolerance) {
        return 1;  // Generators fit every model to a box of side 1 or 2, which says nothing of its size.
    } else if (metres > longest_animal) {
        metres /= 100;
    }
    return std::clamp(std::sqrt(metres * body.leg_length / human_leg), quickest, slowest);
}

}  // namespace sinew::animation
