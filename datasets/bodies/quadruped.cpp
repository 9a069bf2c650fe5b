#include "datasets/bodies/bodies.hpp"

namespace sinew::datasets {
namespace {

struct QuadrupedBuild {
    Palette palette;
    bool sprawls;
    float height, half_length, trunk, leg;  ///< The spine's height, and the radii of the trunk and of a leg.
};

QuadrupedBuild quadruped_build(TraitSampler& sampler) {
    const std::string build = sampler.pick("build", {"dog", "dog", "horse", "stout", "lizard"});
    const bool lizard = build == "lizard", stout = build == "stout";
    const float height = lizard ? .11F : (stout ? .27F : (build == "horse" ? .46F : .33F));
    return {.palette = palette_of(sampler),
            .sprawls = lizard,
            .height = height * sampler.range("legs", .88F, 1.12F),
            .half_length = sampler.range("torso", .15F, .22F),
            .trunk = sampler.range("girth", .85F, 1.15F) * (lizard ? .055F : (stout ? .13F : .092F)),
            .leg = sampler.range("leg_girth", .85F, 1.2F) * (lizard ? .017F : (stout ? .033F : .023F))};
}

void add_quadruped_head(Figure& figure, TraitSampler& sampler, const QuadrupedBuild& build) {
    const bool long_neck = sampler.pick("neck", {"short", "short", "long"}) == "long";
    const float r = sampler.range("head", .85F, 1.25F) * (.025F + .48F * build.trunk);
    const float rise = build.sprawls ? .25F : sampler.range("neck_rise", .4F, 1.3F) * (long_neck ? 1.8F : 1);
    const Curl curl{{0, build.height + .2F * build.trunk, build.half_length + .4F * build.trunk},
                    {0, rise, 1},
                    long_neck ? .3F : .06F + .4F * build.trunk,
                    .66F * build.trunk,
                    .62F * r};
    Knots neck = knots_of(curl, "neck", long_neck ? 3 : 1);
    if (!long_neck) neck.front().name = "neck";
    neck.back().name = "head";
    const Vec3 skull = neck.back().at + Vec3{0, .25F, .4F} * r;
    const Vec3 nose = skull + Vec3{0, -.38F, sampler.range("muzzle", 1, 1.8F)} * r;
    figure.limb("spine_2", neck, {build.palette.coat, .03F});
    figure.blob("head", skull, Vec3{1, .9F, 1} * r, {build.palette.coat});
    figure.limb("head", {{"", skull + Vec3{0, -.25F, .4F} * r, .56F * r}, {"", nose, .3F * r}}, {build.palette.light});
    figure.blob("head", nose + Vec3{0, .1F, .24F} * r, Vec3{.18F, .15F, .15F} * r, {build.palette.dark, .002F});
    figure.skeleton.joints.back().tip = nose;
    if (!build.sprawls && !long_neck && sampler.chance("trunk", .12F)) {
        const Curl trunk{nose, {0, -1, .35F}, .62F * build.height, .3F * r, .2F * r};
        figure.limb("head", knots_of(trunk, "trunk", 4), {build.palette.coat, .01F});
    }
    figure.pair_of_eyes(sampler, skull, {.6F, .28F, .85F}, .16F * r);

    const std::string ears = sampler.pick("ears", {"pointed", "pointed", "wide", "none"});
    if (ears == "none") return;
    const Vec3 root = skull + Vec3{.5F, .55F, -.15F} * r;
    const Vec3 end =
        root + (ears == "wide" ? Vec3{1.1F, .15F, 0} : Vec3{.35F, 1, 0}) * (r * sampler.range("ear", .8F, 1.4F));
    for (const Side side : both_sides) {
        figure.limb("head", on_side(side, {{"ear", root, .42F * r}, {"", end, .12F * r}}),
                    {.colour = build.palette.dark, .blend = .01F, .squash = {1, 1, .55F}});
    }
}

/// An elbow points back and a knee forward; the hind foot is long, as in animals that walk on their toes.
void add_quadruped_legs(Figure& figure, const QuadrupedBuild& build, Side side) {
    const float h = build.height, z = build.half_length, r = build.leg, x = .58F * build.trunk + .2F * r;
    const float out = build.sprawls ? .11F : .006F, bend = build.sprawls ? .85F : .52F, top = h - .15F * build.trunk;
    const float upper = .5F * r + .36F * build.trunk;
    const Style coat{build.palette.coat, .02F};
    figure.limb("spine_2",
                on_side(side, {{"clavicle", {.5F * x, h + .35F * build.trunk, z - .02F}, r},
                               {"upper_arm", {x, top, z + .01F}, upper},
                               {"forearm", {x + .8F * out, bend * h, z - .025F}, 1.12F * r},
                               {"hand", {x + out, .08F * h + r, z - .005F}, .8F * r},
                               {"", {x + out, r, z + .02F}, r}}),
                coat);
    figure.limb("hips",
                on_side(side, {{"thigh", {x, top, -z}, 1.2F * upper},
                               {"shin", {x + .8F * out, (bend + .06F) * h, -z + .04F}, 1.25F * r},
                               {"foot", {x + out, .2F * h + r, -z - .045F}, .8F * r},
                               {"toe", {x + out, 1.05F * r, -z - .03F}, .82F * r},
                               {"", {x + out, r, -z - .002F}, r}}),
                coat);
}

}  // namespace

Figure quadruped(TraitSampler& sampler) {
    const QuadrupedBuild build = quadruped_build(sampler);
    const float h = build.height, z = build.half_length, r = build.trunk;
    Figure figure;
    figure.limb("",
                {{"hips", {0, h + .1F * r, -z}, .84F * r},
                 {"spine_1", {0, h + .05F * r, -.3F * z}, sampler.range("belly", .78F, 1.05F) * r},
                 {"spine_2", {0, h - .03F * r, .45F * z}, r},
                 {"", {0, h, .9F * z}, .95F * r}},
                {.colour = build.palette.coat, .squash = {.9F, 1, 1}});
    figure.skeleton.joints.back().tip.reset();
    figure.blob("", {0, h - .8F * r, .7F * z}, {.55F * r, .9F * r, 1.3F * z},
                {.colour = build.palette.light, .effect = Effect::paint});
    add_quadruped_head(figure, sampler, build);
    for (const Side side : both_sides) add_quadruped_legs(figure, build, side);
    figure.block({-1, -1, -1}, {1, .2F * h, 1}, 0, {.colour = build.palette.dark, .effect = Effect::paint});

    const std::string tail = sampler.pick("tail", {"long", "long", "bushy", "short", "none"});
    const Vec3 rump{0, h + .35F * r, -z - .55F * r};
    const float lift = build.sprawls ? -.1F : sampler.range("tail_lift", -.7F, .7F);
    if (tail == "none") return figure;
    const Curl curl{rump,
                    {0, lift, -1},
                    tail == "short" ? .11F : .33F,
                    (build.sprawls ? .6F : .25F) * r,
                    .011F,
                    build.sprawls ? 0.0F : 35.0F};
    Knots knots = knots_of(curl, "tail", tail == "short" ? 2 : 4);
    for (std::size_t k = 0; tail == "bushy" && k < knots.size(); ++k) {
        knots[k].radius += .034F * std::sin(pi * static_cast<float>(k) / static_cast<float>(knots.size() - 1));
    }
    figure.limb("hips", knots, {build.palette.coat});
    figure.blob("", knots.back().at, Vec3{1, 1, 1} * (.28F * curl.length),
                {.colour = build.palette.light, .blend = .005F, .effect = Effect::paint});
    return figure;
}

}  // namespace sinew::datasets
