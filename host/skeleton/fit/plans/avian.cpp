// A level back on two legs: a bird or a wyvern, with wings spread or folded against the flanks, or a dinosaur with
// arms.
#include "skeleton/fit/labelled_limbs.hpp"
#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/bends.hpp"
#include "skeleton/trace/limbs.hpp"
#include "skeleton/trace/trunk.hpp"

namespace sinew::skeleton {
namespace {

struct BirdParts {
    Choice wings, legs;
    Trunk trunk;
};

BirdParts find_bird_parts(const Figure& figure) {
    BirdParts parts;
    const auto like_wings = [&](const Pair& pair) {
        const Limb& limb = pair.limb();
        // A webbed foot is as flat as a wing.
        if (limb.tip().y < figure.floor() + 0.04F && limb.tip().x < 0.25F) return 0.0F;
        const float spread = rises(limb.tip().x, 0.3F, 0.42F) * rises(limb.free_length(), 0.25F, 0.35F);
        return std::max(rises(limb.flatness, 1.3F, 1.6F), 0.5F * spread * rises(limb.flatness, 1.15F, 1.35F)) *
               rises(limb.shaft, 0.08F, 0.2F) * (pair.mirrored ? 1 : (pair.whole() ? 0.85F : 0.5F));
    };
    // Long tail feathers are as flat as wings, but trail behind.
    parts.wings = choose_pair(figure, like_wings,
                              [](const Limb& limb) { return limb.free_length() * limb.tip().x * limb.flatness; });
    const auto like_legs = [&](const Pair& pair) {
        const Limb& limb = pair.limb();
        if (&pair == parts.wings.pair && parts.wings.truth > 0.5F) return 0.0F;
        const float drop = limb.base().y - lowest_point(limb).y;
        return roundness(limb) * rises(drop / limb.path.length(), 0.15F, 0.4F) * rises(limb.shaft, 0.02F, 0.05F) *
               falls(lowest_point(limb).y - figure.floor(), 0.1F, 0.3F) * (pair.whole() ? 1 : 0.5F);
    };
    parts.legs = choose_pair(figure, like_legs, [](const Limb& limb) { return limb.base().y - lowest_point(limb).y; });
    if (parts.wings.pair == parts.legs.pair) parts.wings = {};

    const Vec3 core = figure.ends.front().start();
    const Path way = find_trunk(figure, core, core).line;
    const float middle = centre_of_mass(way), radius = figure.body->core_depth;
    const auto along = [&](const Choice& limbs, float otherwise) {
        return limbs.pair != nullptr ? way.nearest(limbs.pair->limb().root()) : otherwise;
    };
    const float hips = std::max(along(parts.legs, middle - radius) - 0.3F * radius, 0.1F * way.length());
    const float chest = std::max(along(parts.wings, middle), hips + radius);
    parts.trunk = {way, std::min(hips, 0.6F * way.length()), std::min(chest, 0.85F * way.length())};
    return parts;
}

/// Wings that do not stand clear of the body lie along its flanks. Only their tips show.
void draw_folded_wings(SkeletonBuilder& builder, const Trunk& trunk) {
    const Pair wings{{Limb{}, Limb{}}, true};
    builder.on_both_sides(wings, [&](const Space& space, const Limb&) {
        const float rump = std::max(trunk.hips - 0.8F * trunk.line.point(trunk.hips).depth, 0.0F);
        std::vector<Vec3> corners;
        for (const float share : {0.0F, 0.35F, 0.7F, 1.0F}) {
            const PathPoint p = trunk.line.point(trunk.chest + share * (rump - trunk.chest));
            const Vec3 high = p.at + upward * (0.3F * p.depth);
            corners.push_back(high + leftward * ((share == 0 ? 0.65F : 0.88F) * space.run(high, leftward)));
        }
        builder.numbered_chain("wing", corners, builder.trunk_bone_near(trunk.line.at(trunk.chest)), -upward);
    });
}

void fit_theropod(SkeletonBuilder& builder) {
    const Figure& figure = builder.figure;
    const Pair legs = labelled_pair(builder, LimbKind::leg);
    const Pair arms = labelled_pair(builder, LimbKind::arm);
    const auto root = [&](LimbKind kind) { return builder.labels.limb(kind, 0).joints[0]; };
    Trunk trunk = labelled_trunk(figure, builder.labels, {0, root(LimbKind::leg).y, root(LimbKind::leg).z},
                                 {0, root(LimbKind::arm).y, root(LimbKind::arm).z});
    trunk.head = labelled_head(builder.labels, trunk);
    draw_trunk(builder, trunk, {.spine_bones = 3, .neck_bone = 0.05F, .tail_bone = 0.06F, .lift = 0.1F});
    builder.on_both_sides(legs, [&](const Space& space, const Limb& leg) { draw_hind_leg(builder, space, leg, 0); });
    if (!arms.limb().traced && !builder.labels.has(LimbKind::arm) && !builder.hints.plan) return;
    builder.on_both_sides(arms, [&](const Space&, const Limb& arm) {
        const std::vector<Vec3> corners =
            cut_at_bends(arm.path.between(0.8F * arm.exit, arm.path.length()), {0.4F, 0.72F}, 0.03F);
        builder.chain({"upper_arm", "forearm", "hand"}, corners, builder.find({BodyPart::spine, 0, 3}),
                      hinge_of(corners, -leftward));
    });
}

}  // namespace

void fit_avian(SkeletonBuilder& builder) {
    const Labels& labels = builder.labels;
    const bool marked_wings = is_stated(labels, LimbKind::wing);
    if ((labels.likeliest() == BodyClass::theropod && !marked_wings) || is_stated(labels, LimbKind::arm))
        return fit_theropod(builder);
    BirdParts parts = find_bird_parts(builder.figure);
    if (labels.head_stated) {
        const Path& line = parts.trunk.line;
        parts.trunk = labelled_trunk(builder.figure, labels, line.at(parts.trunk.hips), line.at(parts.trunk.chest));
    }
    parts.trunk.head = labelled_head(labels, parts.trunk);
    draw_trunk(builder, parts.trunk, {.spine_bones = 3, .neck_bone = 0.045F, .tail_bone = 0.1F});
    const auto ends_at_marker = [&](const Limb& wing) {
        return distance(wing.tip(), labels.limb(LimbKind::wing, 0).joints[3]) < 0.3F * wing.free_length();
    };
    if (marked_wings && parts.wings.pair != nullptr && ends_at_marker(parts.wings.pair->limb())) {
        draw_wing(builder, made_whole(*parts.wings.pair), "wing");
    } else if (marked_wings) {
        draw_wing(builder, labelled_pair(builder, LimbKind::wing), "wing");
    } else if (parts.wings.truth > 0.3F &&
               (trailing(parts.wings.pair->limb()) < 0.9F ||
                parts.wings.pair->limb().tip().x > 1.6F * builder.figure.body->core_depth)) {
        draw_wing(builder, builder.hints.plan ? made_whole(*parts.wings.pair) : *parts.wings.pair, "wing");
    } else if (builder.hints.plan ||
               std::ranges::any_of(builder.figure.pairs, [](const Pair& pair) { return trailing(pair.limb()) > 0; })) {
        draw_folded_wings(builder, parts.trunk);
        builder.leave_no_spares();
    }
    // A bird in flight may be modelled without legs.
    const Pair legs = labelled_pair(builder, LimbKind::leg);
    const bool untraced = parts.legs.truth < 0.3F || !parts.legs.pair->whole();
    const bool labelled = legs.limb().traced || is_stated(labels, LimbKind::leg) || (builder.hints.plan && untraced) ||
                          (parts.legs.truth < 0.3F && labels.has(LimbKind::leg));
    if (labelled || parts.legs.pair != nullptr) {
        builder.on_both_sides(labelled ? legs : *parts.legs.pair,
                              [&](const Space& space, const Limb& leg) { draw_hind_leg(builder, space, leg, 0); });
    }
}

}  // namespace sinew::skeleton
