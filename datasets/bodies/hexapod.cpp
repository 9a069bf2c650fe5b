#include <cmath>

#include "datasets/bodies/bodies.hpp"

namespace sinew::datasets {

void add_leg_pair(Figure& figure, const std::string& parent, const JointedLeg& leg, Vec3 colour) {
    const Vec3 out = Vec3{std::cos(radians(leg.degrees)), 0, std::sin(radians(leg.degrees))} * leg.reach;
    const Vec3 below{leg.root.x, 0, leg.root.z};
    const std::string stem = "leg_" + std::to_string(leg.pair) + "_";
    const Knots knots = {{stem + "1", leg.root, leg.radius},
                         {stem + "2", leg.root + out * .45F + Vec3{0, .2F * leg.reach, 0}, 1.1F * leg.radius},
                         {stem + "3", below + out * .82F + Vec3{0, .45F * leg.root.y, 0}, .85F * leg.radius},
                         {"", below + out + Vec3{0, .6F * leg.radius, 0}, .6F * leg.radius}};
    for (const Side side : both_sides) figure.limb(parent, on_side(side, knots), {colour, .008F});
}

Figure hexapod(TraitSampler& sampler) {
    const Palette palette = palette_of(sampler);
    const bool beetle = sampler.pick("kind", {"ant", "beetle"}) == "beetle";
    const float h = sampler.range("legs", .13F, .2F), r = sampler.range("girth", .85F, 1.2F) * (beetle ? .08F : .058F);
    const float head = sampler.range("head", .055F, .085F), belly = sampler.range("belly", .085F, .125F);
    const Vec3 skull{0, h + .03F, .1F + r + .7F * head};
    const float waist = beetle ? .8F * r : .45F * r, rear = -.07F - r;

    Figure figure;
    figure.limb("",
                {{"hips", {0, h, -.05F}, .9F * r},
                 {"spine_1", {0, h + .01F, .05F}, r},
                 {"head", {0, h + .02F, .09F + r}, waist},
                 {"", skull + Vec3{0, 0, .6F * head}, .3F * head}},
                {palette.coat});
    figure.blob("head", skull, Vec3{1, .88F, 1} * head, {palette.coat, .01F});
    figure.pair_of_eyes(sampler, skull, {.8F, .3F, .7F}, .36F * head);
    figure.limb("hips",
                {{"tail_1", {0, h, rear + .015F}, waist},
                 {"tail_2", {0, h + .01F, rear - 1.1F * belly}, belly},
                 {"", {0, h - .025F, rear - 2.3F * belly}, (beetle ? .6F : .3F) * belly}},
                {palette.coat, .01F});
    for (const float stripe : {.9F, 1.65F}) {
        figure.block({-belly - .02F, h - belly, rear - (stripe + .35F) * belly},
                     {belly + .02F, 1, rear - stripe * belly}, 0,
                     {.colour = palette.accent, .blend = 0, .effect = Effect::paint});
    }

    const float reach = sampler.range("reach", .24F, .36F), fan = sampler.range("fan", 32, 48);
    const float radius = sampler.range("leg_girth", .012F, .018F);
    for (int pair = 1; pair <= 3; ++pair) {
        const auto offset = static_cast<float>(2 - pair);
        add_leg_pair(figure, pair == 3 ? "hips" : "spine_1",
                     {pair, {.65F * r, h - .4F * r, .005F + .06F * offset}, fan * offset, reach, radius}, palette.dark);
    }
    const bool antennae = sampler.pick("antennae", {"yes", "yes", "no"}) == "yes", wings = sampler.chance("wings", .4F);
    for (const Side side : both_sides) {
        const Curl feeler{skull + Vec3{.35F, .7F, .3F} * head, {.45F, 1, .3F}, .2F, .009F, .007F, 75};
        if (antennae) figure.limb("head", on_side(side, knots_of(feeler, "antenna", 2)), {palette.dark, .006F});
        if (!wings) continue;
        const Vec3 root{.4F * r, h + .75F * r, .03F}, span{.3F, .19F, -.16F};
        figure.limb("spine_1", on_side(side, {{"wing_1", root, .014F}, {"", root + span, .06F}}),
                    {.colour = palette.light,
                     .blend = .006F,
                     .normal = side(normalized(cross({0, 0, 1}, span))),
                     .thickness = .005F});
    }
    return figure;
}

}  // namespace sinew::datasets
