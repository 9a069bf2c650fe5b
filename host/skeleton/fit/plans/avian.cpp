// A bird: two legs, and wings that are spread or lie folded against the flanks.
#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/bends.hpp"
#include "skeleton/trace/limbs.hpp"
#include "skeleton/trace/trunk.hpp"

namespace sinew::shape {
namespace {

struct BirdParts {
    Choice wings, legs;
    Trunk trunk;
};

BirdParts find_bird_parts(const Figure& figure) {
    BirdParts parts;
    const auto like_wings = [&](const Pair& pair) {
        const Limb& limb = pair.limb();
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

Evidence read_avian(const Figure& figure) {
    const BirdParts parts = find_bird_parts(figure);
    const Trunk& trunk = parts.trunk;
    Evidence evidence;
    float arms = 0;
    for (const Pair& pair : figure.pairs) {
        const Limb& limb = pair.limb();
        if ((&pair == parts.wings.pair && parts.wings.truth > 0.3F) || &pair == parts.legs.pair) continue;
        const float least = parts.legs.pair != nullptr ? parts.legs.pair->limb().shaft : 0.2F;
        arms = std::max(
            arms, (1 - trailing(limb)) * falls(limb.flatness, 1.3F, 1.6F) * rises(limb.shaft / least, 0.35F, 0.6F) *
                      rises(limb.shaft, 0.04F, 0.08F) *
                      std::max(falls(limb.tip().y - limb.base().y, 0.02F, 0.08F), rises(limb.shaft, 0.25F, 0.35F)));
    }

    const float span = parts.wings.pair != nullptr ? 2 * parts.wings.pair->limb().tip().x / trunk.line.length() : 0;
    // A bird in flight may be modelled without legs, and a bird at rest without wings.
    const float flying = parts.wings.truth * rises(span, 0.7F, 1.1F);
    evidence.needs(1 - (0.75F - 0.45F * flying) * arms, "it has arms or more than two legs");
    const float perched = parts.legs.pair == nullptr
                              ? 0
                              : standing(figure, *parts.legs.pair, 0.05F) *
                                    falls(parts.legs.pair->limb().thickness / figure.body->core_depth, 0.22F, 0.4F) *
                                    rises(figure.body->core_depth, 0.06F, 0.1F);
    evidence.needs(std::max(parts.legs.truth, 0.65F * flying), "it has no legs");
    evidence.needs(std::max(parts.wings.truth * rises(span, 0.25F, 0.5F), 0.75F * perched), "it has no wings");
    evidence.needs(0.4F + 0.6F * rises(trunk.line.end().z - trunk.line.start().z, 0.1F, 0.25F),
                   "it has no beak or tail");

    const auto flatness = [](const Path& path) {
        const PathPoint end = path.mean(0.45F * path.length(), 0.9F * path.length());
        return std::log((std::max(end.wide, end.girth) + 0.005F) / (end.depth + 0.005F));
    };
    evidence.bearing = 0.7F * head_ahead(figure, trunk) +
                       leaning(flatness(trunk.rear()) - flatness(trunk.front()), 0.5F) +
                       0.7F * leaning(trunk.hips - trunk.front().length(), 0.4F) +
                       0.6F * leaning(trunk.line.end().y - trunk.line.start().y, 0.2F);
    if (parts.legs.pair != nullptr) evidence.bearing += 0.9F * toes_ahead(figure, parts.legs.pair->limb());
    if (parts.wings.pair != nullptr) {
        // The thick of a wing is its leading edge, and its line follows the thick.
        const Limb& wing = parts.wings.pair->limb();
        for (const float share : {0.2F, 0.4F, 0.6F}) {
            const Vec3 at = wing.free_part().at_share(share);
            evidence.bearing +=
                0.25F * leaning(figure.space.run(at, -onward, 0.2F) - figure.space.run(at, onward, 0.2F), 0.04F);
        }
        evidence.bearing +=
            0.6F * leaning(wing.root().z - wing.tip().z, 0.15F) + 0.4F * leaning(wing.root().y - wing.base().y, 0.02F);
    }
    return evidence;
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

void fit_avian(SkeletonBuilder& builder) {
    const BirdParts parts = find_bird_parts(builder.figure);
    draw_trunk(builder, parts.trunk, {.spine_bones = 3, .neck_bone = 0.045F, .tail_bone = 0.1F, .lift = 0.05F});
    if (parts.wings.truth > 0.3F && (trailing(parts.wings.pair->limb()) < 0.9F ||
                                     parts.wings.pair->limb().tip().x > 1.6F * builder.figure.body->core_depth)) {
        draw_wing(builder, *parts.wings.pair, "wing");
    } else if (builder.hints.plan ||
               std::ranges::any_of(builder.figure.pairs, [](const Pair& pair) { return trailing(pair.limb()) > 0; })) {
        draw_folded_wings(builder, parts.trunk);
        builder.leave_no_spares();
    }
    if (parts.legs.pair != nullptr) {
        builder.on_both_sides(*parts.legs.pair,
                              [&](const Space& space, const Limb& leg) { draw_hind_leg(builder, space, leg, 0); });
    }
}

}  // namespace

const PlanTemplate avian_plan{Plan::avian, "it has a bird's wings, or a bird's legs and no arms", read_avian,
                              fit_avian};

}  // namespace sinew::shape
