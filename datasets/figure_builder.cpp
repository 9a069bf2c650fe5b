#include "datasets/figure_builder.hpp"

#include <algorithm>
#include <stdexcept>

namespace sinew::datasets {
namespace {

int next_part(const Figure& figure) {
    return figure.shapes.empty() ? 0 : figure.shapes.back().part + 1;
}

}  // namespace

Knots on_side(Side side, Knots knots) {
    for (Knot& knot : knots) {
        knot.at = side(knot.at);
        if (!knot.name.empty()) knot.name += side.suffix;
    }
    return knots;
}

Knots knots_of(const Curl& curl, const std::string& stem, int joints) {
    constexpr int knots_a_joint = 3;
    const int steps = joints * knots_a_joint;
    const auto count = static_cast<float>(steps);
    Knots knots;
    Vec3 at = curl.start;
    for (int k = 0; k <= steps; ++k) {
        const float t = static_cast<float>(k) / count;
        const bool is_joint = k < steps && k % knots_a_joint == 0 && !stem.empty();
        knots.push_back({is_joint ? stem + "_" + std::to_string(k / knots_a_joint + 1) : "", at,
                         curl.first_radius + (curl.last_radius - curl.first_radius) * t});
        const Quat rotation = rotation_about(normalized(curl.axis), radians(curl.degrees) * t);
        at += rotate(rotation, normalized(curl.direction)) * (curl.length / count);
    }
    return knots;
}

Palette palette_of(TraitSampler& sampler) {
    const std::string name = sampler.pick("colours", {"amber", "teal", "moss", "berry", "slate"});
    if (name == "amber") return {{.93F, .52F, .2F}, {.99F, .93F, .83F}, {.3F, .2F, .18F}, {.2F, .55F, .6F}};
    if (name == "teal") return {{.18F, .6F, .68F}, {.9F, .96F, .93F}, {.14F, .27F, .4F}, {.97F, .72F, .22F}};
    if (name == "moss") return {{.42F, .66F, .3F}, {.95F, .92F, .7F}, {.3F, .27F, .2F}, {.86F, .33F, .24F}};
    if (name == "berry") return {{.8F, .26F, .32F}, {.98F, .88F, .82F}, {.24F, .17F, .26F}, {.97F, .76F, .3F}};
    return {{.4F, .5F, .72F}, {.92F, .94F, .97F}, {.2F, .23F, .34F}, {.95F, .55F, .3F}};
}

int Figure::find(const std::string& joint) const {
    if (joint.empty()) return -1;
    const auto found = std::ranges::find(skeleton.joints, joint, &Joint::name);
    if (found == skeleton.joints.end()) throw std::logic_error("no joint is named " + joint);
    return static_cast<int>(found - skeleton.joints.begin());
}

void Figure::limb(const std::string& parent, const Knots& knots, const Style& style) {
    const int part = next_part(*this), first_joint = static_cast<int>(skeleton.joints.size());
    const Form form = squared_length(style.normal) > 0 ? Form::plate : Form::cone;
    int joint = find(parent);
    for (std::size_t k = 0; k < knots.size(); ++k) {
        const Knot& knot = knots[k];
        if (!knot.name.empty()) {
            skeleton.joints.push_back({.name = knot.name, .role = knot.name, .parent = joint, .position = knot.at});
            joint = static_cast<int>(skeleton.joints.size()) - 1;
        }
        if (k + 1 < knots.size()) {
            shapes.push_back({form, knot.at, knots[k + 1].at, knot.radius, knots[k + 1].radius, part, joint, style});
        } else if (knot.name.empty() && joint >= first_joint) {
            skeleton.joints[joint].tip = knot.at;
        }
    }
}

void Figure::blob(const std::string& joint, Vec3 centre, Vec3 radii, Style style) {
    const float radius = std::max({radii.x, radii.y, radii.z});
    style.squash = radii / radius;
    shapes.push_back({Form::cone, centre, centre, radius, radius, next_part(*this), find(joint), style});
}

void Figure::drum(const std::string& joint, Vec3 base, float height, float base_radius, float top_radius,
                  const Style& style) {
    shapes.push_back(
        {Form::drum, base, base + Vec3{0, height, 0}, base_radius, top_radius, next_part(*this), find(joint), style});
}

void Figure::block(Vec3 low, Vec3 high, float rounding, const Style& style) {
    shapes.push_back({Form::block, low, high, rounding, rounding, next_part(*this), -1, style});
}

void Figure::pair_of_eyes(TraitSampler& sampler, Vec3 from, Vec3 direction, float radius) {
    if (!sampler.chance("eyes", 0.5F)) return;
    for (const Side side : both_sides) eyes.push_back({from, normalized(side(direction)), radius});
}

}  // namespace sinew::datasets
