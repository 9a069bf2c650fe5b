#include <algorithm>
#include <cmath>

#include "datasets/bodies/bodies.hpp"

namespace sinew::datasets {
namespace {

constexpr int snake_joints = 16, snake_knots_a_joint = 4;
constexpr int snake_steps = snake_joints * snake_knots_a_joint;

/// The centre line from the head back, found by steering: each step turns about Y, and the first few descend.
Knots snake_line(TraitSampler& sampler) {
    const std::string pose = sampler.pick("pose", {"straight", "winding", "reared", "coiled"});
    const bool coiled = pose == "coiled", raised = coiled || pose == "reared";
    const float total = coiled ? 2.4F : 1.4F, step = total / snake_steps, girth = sampler.range("girth", .024F, .04F);
    const float sway = pose == "straight" || coiled ? 0 : radians(sampler.range("sway", 30, 65));
    const float waves = sampler.range("waves", 1.2F, 2.2F), lifted = raised ? sampler.range("rear", .2F, .3F) : 0;

    Knots knots;
    Vec3 at;
    float heading = 0, coil_radius = .1F;
    for (int k = 0; k <= snake_steps; ++k) {
        const float t = static_cast<float>(k) / snake_steps;
        knots.push_back({"", at, girth * std::min({.75F + t, 1.0F, .25F + 2 * (1 - t)})});
        const float descent = t < lifted ? radians(88) * std::sin(pi * t / lifted) : 0;
        if (!coiled) {
            heading = sway * std::sin(2 * pi * waves * std::max(t - lifted, 0.0F));
        } else if (t > .8F * lifted) {
            // The turns of the spiral lie three radii apart, so they leave a gap.
            heading += step / coil_radius;
            coil_radius += 3.2F * girth * step / (2 * pi * coil_radius);
        }
        at -= Vec3{std::sin(heading) * std::cos(descent), std::sin(descent), std::cos(heading) * std::cos(descent)} *
              step;
    }
    return knots;
}

}  // namespace

Figure serpentine(TraitSampler& sampler) {
    const Palette palette = palette_of(sampler);
    Knots line = snake_line(sampler);
    constexpr int hips = 6;  // Counted in joints from the head.
    for (int joint = 0; joint < snake_joints; ++joint) {
        const std::string number = std::to_string(std::abs(joint - hips));
        line[joint * snake_knots_a_joint].name = joint < hips ? "spine_" + number : "tail_" + number;
    }
    const auto middle = line.begin() + hips * snake_knots_a_joint;
    middle->name = "hips";
    line.front().name = "head";

    const float r = line.front().radius * sampler.range("head", 1.3F, 1.7F);
    const Vec3 skull = line.front().at + Vec3{0, 0, .7F * r}, snout = skull + Vec3{0, -.1F, 1.1F} * r;
    Figure figure;
    figure.limb("", Knots(std::make_reverse_iterator(middle + 1), line.rend()), {palette.coat});
    figure.skeleton.joints.back().tip = snout;
    figure.limb("head", {{"", skull, r}, {"", snout, .62F * r}},
                {.colour = palette.coat, .blend = .01F, .squash = {1, .75F, 1}});
    figure.pair_of_eyes(sampler, skull, {.7F, .5F, .7F}, .24F * r);
    middle->name.clear();
    figure.limb("hips", Knots(middle, line.end()), {palette.coat, 0});
    for (int k = 3; k < snake_steps; k += snake_knots_a_joint) {
        figure.blob("", line[k].at + Vec3{0, .7F, -.2F} * line[k].radius, Vec3{1, 1, 1} * (.85F * line[k].radius),
                    {.colour = palette.dark, .blend = 0, .effect = Effect::paint});
    }
    return figure;
}

}  // namespace sinew::datasets
