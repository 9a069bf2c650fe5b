#include "datasets/bodies/bodies.hpp"

namespace sinew::datasets {
namespace {

/// A chair or a table: the hard cases, since they have four legs and mirror symmetry.
void add_furniture(Figure& figure, TraitSampler& sampler, const Style& wood, Vec3 corner, bool backed) {
    const float post = sampler.range("posts", .02F, .04F);
    figure.block({-corner.x, corner.y - .05F, -corner.z}, corner, .01F, wood);
    for (const Side side : both_sides) {
        for (const float end : {-1.0F, 1.0F}) {
            const Vec3 foot = side({corner.x - post, 0, end * (corner.z - post)});
            const float top = backed && end < 0 ? 2.1F * corner.y : corner.y - .02F;
            figure.block(foot - Vec3{post, 0, post}, foot + Vec3{post, top, post}, .008F, wood);
        }
    }
    if (backed) {
        figure.block({-corner.x, 1.5F * corner.y, -corner.z}, {corner.x, 2.1F * corner.y, post - corner.z}, .008F,
                     wood);
    }
}

void add_rock(Figure& figure, const TraitSampler& sampler) {
    for (int blob = 0; blob < 7; ++blob) {
        const auto triple = [&](const char* stream) {
            return Vec3{sampler.draw(stream, 3 * blob), sampler.draw(stream, 3 * blob + 1),
                        sampler.draw(stream, 3 * blob + 2)};
        };
        figure.blob("", triple("centre") * .35F, Vec3{.17F, .14F, .17F} + triple("radii") * .16F,
                    {{.55F, .55F, .57F}, .05F});
    }
}

}  // namespace

Figure non_creature(TraitSampler& sampler) {
    const std::string kind =
        sampler.pick("kind", {"barrel", "chair", "table", "boot", "rock", "crate", "bottle", "mug", "lamp", "sword"});
    const float w = sampler.range("width", .8F, 1.2F), h = sampler.range("height", .8F, 1.2F);
    const Style plain{palette_of(sampler).coat, .01F}, wood{{.62F, .43F, .26F}, .005F};
    Figure figure;
    if (kind == "barrel") {
        figure.blob("", {0, .5F * h, 0}, {.38F * w, .85F * h, .38F * w}, wood);
        for (const float end : {-1.0F, h}) figure.drum("", {0, end, 0}, 1, 1, 1, {.effect = Effect::carve});
    } else if (kind == "chair") {
        add_furniture(figure, sampler, wood, {.22F * w, .45F * h, .22F}, true);
    } else if (kind == "table") {
        add_furniture(figure, sampler, wood, {.3F * w, .5F * h, .5F}, false);
    } else if (kind == "boot") {
        figure.limb("", {{"", {0, .15F, 0}, .16F * w}, {"", {0, .11F, .5F}, .13F * w}}, plain);
        figure.drum("", {}, .8F * h, .14F * w, .17F * w, {plain.colour, .06F});
    } else if (kind == "rock") {
        add_rock(figure, sampler);
    } else if (kind == "crate") {
        figure.block({-.4F * w, 0, -.45F}, {.4F * w, .7F * h, .45F}, .02F, wood);
    } else if (kind == "bottle") {
        figure.drum("", {}, .55F * h, .16F * w, .16F * w, plain);
        figure.limb("", {{"", {0, .53F * h, 0}, .15F * w}, {"", {0, .72F * h, 0}, .05F}, {"", {0, h, 0}, .05F}}, plain);
    } else if (kind == "mug") {
        figure.limb("", knots_of({{.27F * w, .15F * h, 0}, {1, 0, 0}, .7F * h, .04F, .04F, 200, {0, 0, 1}}, "", 4),
                    plain);
        figure.drum("", {}, .75F * h, .3F * w, .33F * w, plain);
        figure.drum("", {0, .08F, 0}, 1, .3F * w - .05F, .33F * w - .05F, {.blend = .01F, .effect = Effect::carve});
    } else if (kind == "lamp") {
        figure.drum("", {}, .04F, .17F * w, .15F * w, wood);
        figure.drum("", {}, .8F * h, .02F, .02F, wood);
        figure.drum("", {0, .72F * h, 0}, .26F, .22F * w, .11F * w, plain);
    } else {
        figure.limb("", {{"", {0, .24F, 0}, .05F * w}, {"", {0, .9F * h, 0}, .04F * w}, {"", {0, h, 0}, .008F}},
                    {.colour = {.8F, .82F, .86F}, .normal = {0, 0, 1}, .thickness = .009F});
        figure.limb("", {{"", {-.13F * w, .2F, 0}, .02F}, {"", {.13F * w, .2F, 0}, .02F}}, wood);
        figure.limb("", {{"", {0, .03F, 0}, .026F}, {"", {0, .2F, 0}, .02F}}, wood);
    }
    return figure;
}

}  // namespace sinew::datasets
