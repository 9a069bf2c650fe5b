#include "datasets/bodies/bodies.hpp"

namespace sinew::datasets {

Figure aquatic(TraitSampler& sampler) {
    const Palette palette = palette_of(sampler);
    const std::string kind = sampler.pick("kind", {"fish", "shark", "whale"});
    const bool fish = kind == "fish", whale = kind == "whale";
    const float r = sampler.range("girth", .85F, 1.2F) * (fish ? .14F : (whale ? .11F : .085F));
    const float width = fish ? sampler.range("width", .45F, .65F) : .92F, fin = sampler.range("fins", .85F, 1.25F);
    const Style hide{.colour = palette.coat, .blend = 0, .squash = {width, 1, 1}};
    const Vec3 snout{0, -.1F * r, whale ? .34F : .4F}, wrist{0, 0, -.36F};

    Figure figure;
    figure.limb("",
                {{"hips", {}, .96F * r},
                 {"spine_1", {0, 0, .11F}, r},
                 {"head", {0, 0, .22F}, .9F * r},
                 {"", snout, (whale ? .66F : .32F) * r}},
                hide);
    figure.limb("hips",
                {{"", {}, .96F * r},
                 {"tail_1", {0, 0, -.11F}, .78F * r},
                 {"tail_2", {0, 0, -.24F}, .48F * r},
                 {"tail_3", wrist, .22F * r},
                 {"", wrist - Vec3{0, 0, .05F}, .14F * r}},
                hide);
    figure.blob("", {0, -.9F * r, .12F}, {1.4F * r, .7F * r, .42F}, {.colour = palette.light, .effect = Effect::paint});
    figure.pair_of_eyes(sampler, {0, .1F * r, .29F}, {1, .2F, .3F}, .02F);

    const auto membrane = [&](Vec3 normal) {
        return Style{
            .colour = fish ? palette.accent : palette.coat, .blend = .015F, .normal = normal, .thickness = .009F};
    };
    // A whale's flukes lie flat; a fish's tail stands upright.
    for (const float lobe : {1.0F, whale || fish ? -1.0F : -.6F}) {
        const Vec3 spread = (whale ? Vec3{.13F, 0, 0} : Vec3{0, .13F, 0}) * (lobe * fin);
        figure.limb("tail_3", {{"", wrist - Vec3{0, 0, .04F}, .045F}, {"", wrist + spread - Vec3{0, 0, .14F}, .016F}},
                    membrane(whale ? Vec3{0, 1, 0} : Vec3{1, 0, 0}));
    }
    if (sampler.pick("dorsal_fin", {"yes", "yes", "no"}) == "yes") {
        figure.limb("hips", {{"", {0, .75F * r, .04F}, .07F}, {"", {0, r + (whale ? .04F : .1F) * fin, -.06F}, .014F}},
                    membrane({1, 0, 0}));
    }
    const int pairs = !whale && sampler.chance("pelvic_fins", .5F) ? 2 : 1;
    for (int pair = 1; pair <= pairs; ++pair) {
        const Vec3 root = pair == 1 ? Vec3{.75F * width * r, -.4F * r, .15F} : Vec3{.45F * width * r, -.65F * r, -.06F};
        const Vec3 span = Vec3{.14F, -.06F, -.08F} * (fin * (pair == 1 ? 1 : .6F));
        const std::string stem = "fin_" + std::to_string(pair) + "_";
        const Knots knots = {
            {stem + "1", root, .03F}, {stem + "2", root + span * .5F, .036F}, {"", root + span, .016F}};
        for (const Side side : both_sides) {
            figure.limb(pair == 1 ? "spine_1" : "hips", on_side(side, knots),
                        membrane(side(normalized(cross({0, 0, 1}, span)))));
        }
    }
    return figure;
}

}  // namespace sinew::datasets
