#include <cmath>

#include "datasets/bodies/bodies.hpp"

namespace sinew::datasets {
namespace {

constexpr Vec3 bare_skin{.96F, .76F, .62F};

struct BipedBuild {
    Palette palette;
    float girth, leg, torso, arm, head, hand;

    /// A point on the spine, from 0 at the hips to 1 at the neck.
    [[nodiscard]] Vec3 spine(float t, float forward = 0) const { return {0, leg + .03F + torso * t, forward}; }
};

BipedBuild biped_build(TraitSampler& sampler) {
    const std::string build = sampler.pick("build", {"realistic", "realistic", "chibi", "stocky"});
    const bool chibi = build == "chibi", stocky = build == "stocky";
    return {.palette = palette_of(sampler),
            .girth = sampler.range("girth", .85F, 1.15F) * (stocky ? 1.45F : (chibi ? 1.2F : 1)),
            .leg = sampler.range("legs", .9F, 1.1F) * (chibi ? .3F : (stocky ? .41F : .5F)),
            .torso = sampler.range("torso", .92F, 1.08F) * (chibi ? .23F : .3F),
            .arm = sampler.range("arm_length", .92F, 1.1F) * (chibi ? .22F : .31F),
            .head = sampler.range("head", .9F, 1.15F) * (chibi ? .15F : .064F),
            .hand = sampler.range("hands", 1, 1.3F) * (stocky ? 1.2F : 1)};
}

void add_biped_head(Figure& figure, TraitSampler& sampler, const BipedBuild& build) {
    const float r = build.head;
    const Vec3 base = build.spine(1) + Vec3{0, .05F, 0}, centre = base + Vec3{0, .72F * r, .1F * r};
    figure.limb("spine_2",
                {{"neck", build.spine(1, -.005F), .03F * build.girth},
                 {"head", base, .026F * build.girth},
                 {"", centre + Vec3{0, .6F * r, 0}, .02F}},
                {bare_skin, .025F});
    figure.blob("head", centre, Vec3{r > .1F ? 1.05F : .84F, 1, .95F} * r, {bare_skin, .012F});
    figure.blob("head", centre + Vec3{0, -.45F, .25F} * r, Vec3{.58F, .56F, .6F} * r, {bare_skin, .02F});
    figure.blob("head", centre + Vec3{0, -.22F, .93F} * r, Vec3{.11F, .12F, .12F} * r, {bare_skin, .008F});
    figure.blob("head", centre + Vec3{0, .22F, -.2F} * r, Vec3{r > .1F ? 1.1F : .9F, .9F, .98F} * r,
                {build.palette.dark, .004F});
    figure.pair_of_eyes(sampler, centre, {.42F, -.04F, 1}, .13F * r);
    if (sampler.chance("hat", .25F)) {
        const Vec3 brim = centre + Vec3{0, .6F * r, -.1F * r};
        const Style felt{build.palette.accent, .01F};
        figure.limb("head", {{"", brim, 1.55F * r}, {"", brim, 1.55F * r}},
                    {.colour = felt.colour, .blend = .004F, .normal = {0, 1, 0}, .thickness = .1F * r});
        const bool pointed = sampler.pick("hat_shape", {"pointed", "flat"}) == "pointed";
        figure.drum("head", brim, (pointed ? 1.7F : .95F) * r, .95F * r, (pointed ? .08F : .8F) * r, felt);
    }
}

/// `along` runs down the left arm, whose palm faces the floor in a T pose.
void add_biped_hand(Figure& figure, TraitSampler& sampler, const BipedBuild& build, Side side, Vec3 wrist, Vec3 along) {
    const int fingers = std::stoi(sampler.pick("fingers", {"0", "0", "1", "2", "3", "4", "5", "5"}));
    const std::string hand = std::string("hand") + side.suffix;
    const float size = build.hand;
    const Vec3 forward{0, 0, 1}, knuckles = wrist + along * (.05F * size);
    const Vec3 palm_end = wrist + along * ((fingers > 1 ? .036F : .066F) * size);
    figure.limb(hand, on_side(side, {{"", wrist + along * .015F, .02F * size}, {"", palm_end, .028F * size}}),
                {.colour = bare_skin,
                 .blend = .01F,
                 .normal = side(normalized(cross(forward, along))),
                 .thickness = .011F * size});
    figure.skeleton.joints[figure.find(hand)].tip = side(fingers > 1 ? knuckles : palm_end);

    const auto finger = [&](const char* name, Vec3 start, Vec3 direction, float reach) {
        const Curl curl{start, direction, reach * size, .0075F * size, .0062F * size};
        figure.limb(hand, on_side(side, knots_of(curl, name, 3)), {bare_skin, .003F});
    };
    if (fingers > 0) finger("thumb", wrist + (along * .018F + forward * .016F) * size, along * .6F + forward, .048F);
    constexpr std::array names = {"index", "middle", "ring", "little"};
    for (int k = 0; k < fingers - 1; ++k) {
        const float across = fingers == 2 ? 0 : 1 - 2 * static_cast<float>(k) / static_cast<float>(fingers - 2);
        const float width = fingers == 3 ? .6F : 1;
        finger(names[k], knuckles + (forward * (.022F * width * across) - along * (.006F * across * across)) * size,
               along + forward * (.42F * width * across), .056F - .006F * across * across);
    }
}

void add_biped_arm(Figure& figure, TraitSampler& sampler, const BipedBuild& build, Side side) {
    const std::string pose = sampler.pick("pose", {"t", "a", "down"});
    const std::string arms =
        sampler.pick("arms", {"even", "even", "even", "even", "even", "even", "raised", "missing"});
    if (arms == "missing" && side.sign < 0) return;
    float degrees = pose == "t" ? 0 : (pose == "a" ? 42.0F : 72.0F) + sampler.range("droop", -5, 5);
    if (sampler.chance("fused", 0)) degrees = 86;
    if (arms == "raised" && side.sign < 0) degrees = build.head > .1F ? -25 : -55;

    const float g = build.girth;
    const Vec3 along{std::cos(radians(degrees)), -std::sin(radians(degrees)), 0};
    const Vec3 shoulder = build.spine(.88F) + Vec3{.085F * g + .02F, 0, -.005F};
    const Vec3 elbow = shoulder + along * (.53F * build.arm) + Vec3{0, 0, -.012F}, wrist = shoulder + along * build.arm;
    figure.limb("spine_2",
                on_side(side, {{"clavicle", build.spine(.9F) + Vec3{.02F, 0, 0}, .03F * g},
                               {"upper_arm", shoulder, .033F * g},
                               {"forearm", elbow, .022F * g},
                               {"", lerp(elbow, wrist, .3F), .024F * g},
                               {"hand", wrist, .015F * g}}),
                {build.palette.coat, .015F});
    add_biped_hand(figure, sampler, build, side, wrist, along);
    if (side.sign < 0 && sampler.chance("sword", .1F)) {
        const Vec3 grip = wrist + along * .04F;
        figure.limb(std::string("hand") + side.suffix,
                    on_side(side, {{"", grip - Vec3{0, 0, .05F}, .007F}, {"", grip + Vec3{0, 0, .45F}, .007F}}),
                    {build.palette.light, .003F});
    }
}

void add_biped_leg(Figure& figure, TraitSampler& sampler, const BipedBuild& build, Side side) {
    const float g = build.girth, foot = .8F + .2F * g;
    const Vec3 hip{(sampler.chance("fused", 0) ? .032F : .05F) * g, build.leg, 0},
        ankle{hip.x + sampler.range("stance", .012F, .06F), .048F * foot, -.012F};
    const Vec3 knee = lerp(hip, ankle, .5F) + Vec3{0, 0, .018F};
    const std::string suffix = side.suffix;
    figure.limb("hips",
                on_side(side, {{"thigh", hip, .047F * g},
                               {"shin", knee, .03F * g},
                               {"", lerp(knee, ankle, .3F) - Vec3{0, 0, .005F}, .032F * g},
                               {"foot", ankle, .02F * g}}),
                {build.palette.dark, .012F});
    figure.limb("foot" + suffix,
                on_side(side, {{"", {ankle.x, .026F * foot, -.02F}, .026F * foot},
                               {"toe", {ankle.x + .005F, .022F * foot, .055F * foot}, .022F * foot},
                               {"", {ankle.x + .007F, .018F * foot, .088F * foot}, .018F * foot}}),
                {.colour = build.palette.accent, .blend = .015F, .squash = {1.2F, 1, 1}});
}

}  // namespace

Figure biped(TraitSampler& sampler) {
    const BipedBuild build = biped_build(sampler);
    const float g = build.girth;
    Figure figure;
    figure.limb("",
                {{"hips", build.spine(0), .082F * g},
                 {"spine_1", build.spine(.3F, .004F), .071F * g},
                 {"spine_2", build.spine(.62F, .004F), .088F * g},
                 {"", build.spine(.76F), .088F * g}},
                {.colour = build.palette.coat, .squash = {1, .8F, .72F}});
    figure.skeleton.joints.back().tip.reset();
    add_biped_head(figure, sampler, build);
    for (const Side side : both_sides) add_biped_arm(figure, sampler, build, side);
    for (const Side side : both_sides) add_biped_leg(figure, sampler, build, side);
    if (sampler.chance("skirt", .2F)) {
        const float hem = build.leg * sampler.range("hem", .4F, .7F);
        figure.drum("hips", {0, hem, 0}, build.spine(.2F).y - hem, .12F * g + .04F, .07F * g,
                    {build.palette.accent, .01F});
    }
    if (sampler.chance("tail", .2F)) {
        const Curl tail{build.spine(0, -.04F * g),          {0, -.5F, -1}, .36F, .026F, .01F,
                        sampler.range("tail_curl", 10, 100)};
        figure.limb("hips", knots_of(tail, "tail", 4), {build.palette.coat});
    }
    return figure;
}

}  // namespace sinew::datasets
