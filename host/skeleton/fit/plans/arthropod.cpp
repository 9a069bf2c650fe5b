// Six or eight limbs: jointed and in pairs, as on an insect or a spider, or soft and in a ring, as on an octopus.
#include "core/rotation.hpp"
#include "skeleton/fit/labelled_limbs.hpp"
#include "skeleton/fit/plans.hpp"
#include "skeleton/trace/bends.hpp"
#include "skeleton/trace/limbs.hpp"
#include "skeleton/trace/trunk.hpp"

namespace sinew::skeleton {
namespace {

/// A jointed leg is long and thin, and ends below the body, whether or not the creature is standing on it.
float like_jointed_leg(const Figure& figure, const Pair& pair) {
    const Limb& limb = pair.limb();
    const float drop = limb.base().y - limb.tip().y, lift = limb.tip().y - figure.floor();
    const float reaches_down =
        std::max(rises(drop / limb.free_length(), 0.15F, 0.4F), falls(lift, 0.04F, 0.1F) * rises(drop, -0.02F, 0.02F));
    return roundness(limb) * reaches_down * rises(limb.shaft / limb.thickness, 3, 7) * rises(limb.shaft, 0.04F, 0.1F) *
           (pair.whole() ? 1 : 0.5F);
}

/// Every pair that may be legs, the likeliest first.
std::vector<Choice> rank_legs(const Figure& figure) {
    std::vector<Choice> legs;
    std::vector<float> lengths;
    for (const Pair& pair : figure.pairs) {
        legs.push_back({&pair, like_jointed_leg(figure, pair)});
        if (legs.back().truth > 0.5F) lengths.push_back(pair.limb().free_length());
    }
    // Palps and jaws are much shorter than legs. The pairs come longest first.
    const float usual = lengths.empty() ? 1 : lengths[(lengths.size() - 1) / 2];
    for (Choice& leg : legs) leg.truth *= rises(leg.pair->limb().free_length() / usual, 0.38F, 0.55F);
    std::erase_if(legs, [](const Choice& leg) { return leg.truth < 0.1F; });
    std::ranges::stable_sort(legs, std::greater{}, &Choice::truth);
    return legs;
}

float how_far_ahead(const Pair& leg) {
    const Limb& limb = leg.limb();
    return limb.path.at(limb.exit + 0.35F * limb.free_length()).z;
}

struct BugParts {
    std::vector<Choice> legs;  ///< From the front.
    const Pair* claws = nullptr;
    Trunk trunk;
};

BugParts find_bug_parts(const Figure& figure, std::size_t pairs) {
    BugParts parts{rank_legs(figure)};
    while (parts.legs.size() > pairs && parts.legs.back().truth < 0.6F) parts.legs.pop_back();
    std::ranges::stable_sort(parts.legs, std::greater{}, [](const Choice& leg) { return how_far_ahead(*leg.pair); });
    if (parts.legs.size() > pairs) {
        parts.claws = parts.legs.front().pair;
        parts.legs.erase(parts.legs.begin());
    }
    const Vec3 core = figure.ends.front().start();
    Vec3 front = parts.legs.empty() ? core : parts.legs.front().pair->limb().base(), rear = front;
    for (const Choice& leg : parts.legs) {
        // A line may run some way along a wide body before it turns into its leg, so its base says little.
        const Vec3 base = figure.stem_near(leg.pair->limb().root()).end();
        if (base.z > front.z) front = base;
        if (base.z < rear.z) rear = base;
    }
    parts.trunk = find_trunk(figure, rear, front);
    return parts;
}

/// A pair that no line shows runs from the thorax to the lower flank. `fan` is from 1 at the front to -1 at the rear.
Pair hidden_legs(const Space& space, const Trunk& trunk, float fan) {
    const Vec3 base = trunk.line.at(std::lerp(trunk.hips, trunk.chest, (1 + fan) / 2));
    const Vec3 heading = normalized({1, -0.7F, 0.8F * fan});
    const float run = std::max(space.run(base, heading), 6 * space.spacing());
    const Limb limb = measure_limb(measured_line(space, {base, base + heading * run}), 0, run / 2, space.spacing());
    return {{limb, limb}, true};
}

/// Fills the widest gaps in the row of legs, until there are `pairs` of them.
void complete_legs(const Space& space, const Trunk& trunk, int pairs, std::vector<Pair>& legs) {
    for (Pair& pair : legs) pair = made_whole(pair);
    std::vector<Pair> usual;
    usual.reserve(pairs);
    for (int k = 0; k < pairs; ++k)
        usual.push_back(hidden_legs(space, trunk, 1 - 2 * static_cast<float>(k) / static_cast<float>(pairs - 1)));
    const auto gap = [&](const Pair& pair) {
        float least = Box::far;
        for (const Pair& leg : legs) least = std::min(least, std::abs(how_far_ahead(leg) - how_far_ahead(pair)));
        return least;
    };
    while (std::ssize(legs) < pairs) legs.push_back(*std::ranges::max_element(usual, {}, gap));
    std::ranges::stable_sort(legs, std::greater{}, how_far_ahead);
}

void fit_arthropod(SkeletonBuilder& builder, int pairs) {
    const Figure& figure = builder.figure;
    const BugParts parts = find_bug_parts(figure, pairs);
    draw_trunk(builder, parts.trunk, {.spine_bones = 2, .neck_bone = 0, .tail_bone = 0.13F});
    const int bones = parts.legs.size() > 6 ? 3 : 4;
    std::vector<Pair> legs;
    legs.reserve(parts.legs.size());
    for (const Choice& leg : parts.legs) legs.push_back(*leg.pair);
    if (builder.hints.plan) complete_legs(figure.space, parts.trunk, pairs, legs);
    for (std::size_t k = 0; k < legs.size(); ++k)
        draw_chains(builder, legs[k], "leg_" + std::to_string(k + 1), 3, bones);

    const Pair* claws = parts.claws;
    const Pair* antennae = nullptr;
    const float thorax = parts.trunk.line.at((parts.trunk.hips + parts.trunk.chest) / 2).z;
    for (const Pair& pair : figure.pairs) {
        const Limb& limb = pair.limb();
        if (builder.drawn(pair) || &pair == claws || roundness(limb) < 0.5F || limb.shaft < 0.08F ||
            limb.root().z < thorax)
            continue;
        const Pair*& slot = limb.root().y > limb.base().y + 0.2F * limb.exit ? antennae : claws;
        if (slot == nullptr) slot = &pair;
    }
    if (claws != nullptr) draw_chains(builder, *claws, "claw", 2, 4);
    if (antennae != nullptr) draw_chains(builder, *antennae, "antenna", 2, 3);
    // An insect's wing has no joint but the one at its root.
    for (const Pair& pair : figure.pairs) {
        const Limb& limb = pair.limb();
        if (builder.drawn(pair) || !pair.whole() || limb.shaft < 0.1F || limb.tip().y < limb.base().y - 0.05F ||
            builder.find({BodyPart::hindwing, left_side, 1}) >= 0)
            continue;
        draw_chains(builder, pair, builder.find({BodyPart::wing, left_side, 1}) < 0 ? "wing" : "hindwing", 1, 1);
    }
}

/// The long, round lines about the hub of a body that has no left and right.
std::vector<Path> find_tentacles(const Figure& figure) {
    const Affine to_view = figure.space.from_body();
    const float spacing = figure.space.spacing();
    std::vector<Path> tentacles;
    for (const CentreLine& line : figure.body->lines) {
        const float exit =
            line.path.first(line.fork, [&](const PathPoint& p) { return p.depth < 0.5F * figure.body->core_depth; });
        const Limb limb = measure_limb(line.path, line.fork, exit, spacing);
        if (limb.shaft > 0.25F && roundness(limb) > 0.7F) {
            tentacles.push_back(
                line.path.between(std::max(exit - 0.5F * figure.body->core_depth, 0.0F), line.path.length())
                    .mapped(to_view));
        }
    }
    return tentacles;
}

Vec3 hub_of(const std::vector<Path>& tentacles) {
    Vec3 hub;
    for (const Path& tentacle : tentacles) hub += tentacle.start() / static_cast<float>(tentacles.size());
    return hub;
}

/// From 0 to 1: how much the tentacles are about eight limbs that grow from one place.
float like_octopus(const Figure& figure, const std::vector<Path>& tentacles) {
    const auto count = static_cast<float>(tentacles.size());
    const Vec3 hub = hub_of(tentacles);
    float spread = 0;
    for (const Path& tentacle : tentacles) spread += distance(tentacle.start(), hub) / count;
    return rises(count, 4.5F, 7) * falls(count, 10, 13) * falls(spread, 0.14F, 0.22F) *
           (figure.body->symmetric ? 0.5F : 0.8F);
}

}  // namespace

void fit_hexapod(SkeletonBuilder& builder) {
    fit_arthropod(builder, 3);
}

void fit_octopod(SkeletonBuilder& builder) {
    const Figure& figure = builder.figure;
    std::vector<Path> tentacles = find_tentacles(figure);
    const std::vector<Choice> legs = rank_legs(figure);
    const float jointed = legs.size() < 4 ? 0 : std::sqrt(legs[2].truth) * legs[3].truth;
    if (like_octopus(figure, tentacles) <= jointed) return fit_arthropod(builder, 4);
    const Vec3 core = figure.ends.front().start();
    const Vec3 hub = figure.space.sunk(hub_of(tentacles), core, 0.4F * figure.body->core_depth);
    const Vec3 rise = normalized(core - hub + upward * 0.03F);
    const Vec3 top = core + rise * figure.space.run(core, rise);
    builder.chain({"hips", "head"}, {hub, lerp(hub, top, 0.35F), top}, -1);
    std::ranges::sort(tentacles, {}, [&](const Path& tentacle) {
        const Vec3 out = tentacle.at_share(0.2F) - hub;
        return std::atan2(-out.x, -out.z);
    });
    for (std::size_t k = 0; k < tentacles.size(); ++k) {
        const Path& tentacle = tentacles[k];
        builder.numbered_chain("tentacle_" + std::to_string(k + 1),
                               cut_evenly(tentacle, bones_in(tentacle.length(), 0.11F, 6)), 0,
                               cross(tentacle.at_share(0.3F) - hub, -upward));
    }
    builder.leave_no_spares();
}

}  // namespace sinew::skeleton
