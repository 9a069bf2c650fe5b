#include "datasets/bodies/bodies.hpp"

namespace sinew::datasets {
namespace {

/// The bones run along the leading edge, and a fan of long feathers trails from them.
void add_spread_wing(Figure& figure, TraitSampler& sampler, const Palette& palette, Side side, Vec3 shoulder) {
    const float span = sampler.range("span", .36F, .55F), chord = sampler.range("chord", .1F, .16F);
    const Vec3 out = normalized({1, sampler.range("wing_lift", -.1F, .5F), 0}) * span;
    const Knots bones = {{"wing_1", shoulder, .032F},
                         {"wing_2", shoulder + out * .3F - Vec3{0, 0, .02F}, .022F},
                         {"wing_3", shoulder + out * .62F + Vec3{0, 0, .02F}, .018F},
                         {"", shoulder + out - Vec3{0, 0, .03F}, .01F}};
    figure.limb("spine_1", on_side(side, bones), {palette.coat});
    constexpr int feathers_a_bone = 3;
    for (int k = 1; k <= 3 * feathers_a_bone; ++k) {
        const int bone = (k - 1) / feathers_a_bone;
        const float t = static_cast<float>(k) / (3 * feathers_a_bone);
        const Vec3 root = lerp(bones[bone].at, bones[bone + 1].at, 3 * t - static_cast<float>(bone) - .2F);
        const Vec3 end = root + out * (.16F * t * t) - Vec3{0, 0, chord * (1 - .65F * t * t * t)};
        figure.limb(bones[bone].name + side.suffix,
                    on_side(side, {{"", root - Vec3{0, 0, .02F}, .075F * span}, {"", end, .06F * span}}),
                    {.colour = k > 2 * feathers_a_bone ? palette.dark : palette.coat,
                     .blend = .003F,
                     .normal = side(normalized(cross({0, 0, 1}, out))),
                     .thickness = .007F});
    }
}

/// Shut like a Z against the flank.
void add_folded_wing(Figure& figure, const Palette& palette, Side side, Vec3 shoulder, float r) {
    figure.limb("spine_1",
                on_side(side, {{"wing_1", shoulder, .03F},
                               {"wing_2", {.95F * r, shoulder.y - .02F, -.03F}, .04F},
                               {"wing_3", {1.05F * r, shoulder.y - .045F, .045F}, .055F},
                               {"", {.9F * r, shoulder.y - .07F, -.2F}, .018F}}),
                {.colour = palette.dark, .blend = .006F, .squash = {.5F, 1, 1}});
}

}  // namespace

Figure avian(TraitSampler& sampler) {
    const Palette palette = palette_of(sampler);
    const bool spread = sampler.pick("wings", {"spread", "folded"}) == "spread";
    const bool long_neck = sampler.pick("neck", {"short", "short", "long"}) == "long";
    const float r = sampler.range("girth", .08F, .115F), h = r + sampler.range("legs", .09F, .24F);
    const float head = sampler.range("head", .05F, .075F);
    const Vec3 hips{0, h, -.05F}, chest{0, h + sampler.range("upright", .02F, .08F), .05F};

    Figure figure;
    figure.limb("", {{"hips", hips, .88F * r}, {"spine_1", chest, r}, {"", chest, r}}, {palette.coat});
    figure.skeleton.joints.back().tip.reset();
    const Curl curl{chest + Vec3{0, .4F, .5F} * r, {0, 1, .7F}, long_neck ? .26F : .09F, .55F * r, .55F * head, -25};
    Knots neck = knots_of(curl, "neck", long_neck ? 4 : 2);
    neck.back().name = "head";
    const Vec3 skull = neck.back().at + Vec3{0, .3F, .15F} * head;
    const Vec3 beak = skull + Vec3{0, -.2F, sampler.range("beak", 1.5F, 2.4F)} * head;
    figure.limb("spine_1", neck, {palette.coat, .03F});
    figure.skeleton.joints.back().tip = beak;
    figure.blob("head", skull, Vec3{.92F, .95F, 1} * head, {palette.coat});
    figure.blob("", chest + Vec3{0, -.45F, .6F} * r, Vec3{.72F, 1.1F, .9F} * r,
                {.colour = palette.light, .effect = Effect::paint});
    figure.limb("head", {{"", skull + Vec3{0, -.1F, .7F} * head, .36F * head}, {"", beak, .005F}},
                {palette.accent, .004F});
    figure.pair_of_eyes(sampler, skull, {.8F, .25F, .7F}, .18F * head);

    const Curl tail{hips - Vec3{0, 0, .6F * r}, {0, .15F, -1}, sampler.range("tail_length", .1F, .24F), .04F, .065F};
    figure.limb("hips", knots_of(tail, "tail", 2),
                {.colour = palette.dark, .blend = .04F, .normal = normalized({0, 1, .15F}), .thickness = .011F});
    for (const Side side : both_sides) {
        const Vec3 shoulder = chest + Vec3{.7F * r, .4F * r, .01F};
        if (spread) {
            add_spread_wing(figure, sampler, palette, side, shoulder);
        } else {
            add_folded_wing(figure, palette, side, shoulder, r);
        }
        const float x = .55F * r, clear = h - .8F * r;
        const Vec3 ball{x, .012F, -.02F};
        figure.limb("hips",
                    on_side(side, {{"thigh", {x, h - .1F * r, -.04F}, .4F * r},
                                   {"shin", {x, clear, 0}, .28F * r},
                                   {"foot", {x, .55F * clear, -.045F}, .012F}}),
                    {palette.coat, .015F});
        figure.limb(
            std::string("foot") + side.suffix,
            on_side(side,
                    {{"", {x, .55F * clear, -.045F}, .012F}, {"toe", ball, .011F}, {"", {x, .009F, .04F}, .009F}}),
            {palette.accent, .003F});
        for (const float splay : {-.03F, .03F}) {
            figure.limb(std::string("toe") + side.suffix,
                        on_side(side, {{"", ball, .01F}, {"", {x + splay, .008F, .025F}, .008F}}),
                        {palette.accent, .003F});
        }
    }
    return figure;
}

}  // namespace sinew::datasets
