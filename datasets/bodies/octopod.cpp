#include <cmath>

#include "datasets/bodies/bodies.hpp"

namespace sinew::datasets {
namespace {

Figure octopus(TraitSampler& sampler, const Palette& palette) {
    const float r = sampler.range("head", .1F, .15F), arm = sampler.range("leg_girth", .026F, .036F);
    const Vec3 crown{0, .17F, 0}, mantle = crown + Vec3{0, .05F + r, -.25F * r};
    Figure figure;
    figure.limb("", {{"hips", crown, .085F}, {"head", crown + Vec3{0, .07F, 0}, .075F}, {"", mantle, .05F}},
                {palette.coat});
    figure.blob("head", mantle, Vec3{1, 1.12F, 1.08F} * r, {palette.coat, .04F});
    figure.pair_of_eyes(sampler, crown + Vec3{0, .085F, 0}, {.6F, .1F, 1}, .024F);
    for (int pair = 1; pair <= 4; ++pair) {
        const float angle = radians(112.5F - 45 * static_cast<float>(pair));
        const Vec3 out{std::cos(angle), 0, std::sin(angle)};
        const Curl curl{crown + out * .065F - Vec3{0, .025F, 0},
                        out - Vec3{0, sampler.range("slope", .5F, 1.1F), 0},
                        sampler.range("reach", .38F, .5F),
                        arm,
                        .01F,
                        sampler.range("curl", 50, 120),
                        cross(out, {0, 1, 0})};
        for (const Side side : both_sides) {
            figure.limb("hips", on_side(side, knots_of(curl, "leg_" + std::to_string(pair), 5)), {palette.coat});
        }
    }
    return figure;
}

void add_scorpion_parts(Figure& figure, TraitSampler& sampler, const Palette& palette, float height, float r) {
    const Curl tail{{0, height, -.13F},
                    {0, .1F, -1},
                    sampler.range("tail_length", .5F, .65F),
                    .7F * r,
                    .018F,
                    sampler.range("tail_curl", 130, 190)};
    figure.limb("hips", knots_of(tail, "tail", 5), {palette.coat});
    const Vec3 wrist{.17F, height, .29F};
    for (const Side side : both_sides) {
        figure.limb("spine_1",
                    on_side(side, {{"claw_1", {.5F * r, height, .14F}, .018F},
                                   {"claw_2", {.15F, height + .02F, .21F}, .018F},
                                   {"claw_3", wrist, .02F},
                                   {"", wrist + Vec3{-.01F, 0, .05F}, .038F},
                                   {"", wrist + Vec3{-.04F, 0, .14F}, .012F}}),
                    {palette.accent, .01F});
    }
}

}  // namespace

Figure octopod(TraitSampler& sampler) {
    const Palette palette = palette_of(sampler);
    const std::string kind = sampler.pick("kind", {"spider", "scorpion", "octopus"});
    if (kind == "octopus") return octopus(sampler, palette);

    const bool spider = kind == "spider";
    const float h = sampler.range("legs", .1F, .16F), r = sampler.range("girth", .062F, .085F);
    const Vec3 skull{0, h + .01F, .12F + .5F * r};
    Figure figure;
    figure.limb("",
                {{"hips", {0, h, -.05F}, .95F * r},
                 {"spine_1", {0, h, .04F}, r},
                 {"head", {0, h + .005F, .12F}, .7F * r},
                 {"", skull, .62F * r}},
                {.colour = palette.coat, .squash = {1, .8F, 1}});
    figure.pair_of_eyes(sampler, skull, {.45F, .45F, 1}, .2F * r);
    if (spider) {
        const float belly = sampler.range("belly", .09F, .14F);
        figure.limb("hips",
                    {{"tail_1", {0, h + .01F, -.05F - .8F * r}, .5F * r},
                     {"", {0, h + .05F, -.04F - r - belly}, belly},
                     {"", {0, h + .04F, -.04F - r - 1.5F * belly}, .75F * belly}},
                    {palette.coat, .01F});
    } else {
        add_scorpion_parts(figure, sampler, palette, h, r);
    }
    const float reach = sampler.range("reach", .85F, 1.15F) * (spider ? .4F : .27F);
    for (int pair = 1; pair <= 4; ++pair) {
        const float offset = 2.5F - static_cast<float>(pair);
        const JointedLeg leg{pair,
                             {.7F * r, h - .2F * r, .052F * offset},
                             spider ? 32 * offset + 6 : 22 * offset - 10,
                             reach,
                             sampler.range("leg_girth", .012F, .017F)};
        add_leg_pair(figure, pair <= 2 ? "spine_1" : "hips", leg, palette.dark);
    }
    return figure;
}

}  // namespace sinew::datasets
