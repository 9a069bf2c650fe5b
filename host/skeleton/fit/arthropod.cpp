#include "skeleton/fit/arthropod.hpp"

#include "skeleton/trace/bends.hpp"
#include "skeleton/trace/limbs.hpp"
#include "skeleton/trace/trunk.hpp"

namespace sinew::shape {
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

float how_far_ahead(const Choice& leg) {
    const Limb& limb = leg.pair->limb();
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
    std::ranges::stable_sort(parts.legs, std::greater{}, how_far_ahead);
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

float mass_of(const Path& path) {
    float mass = 0;
    for (int k = 0; k < 16; ++k) {
        const float depth = path.point(path.length() * (static_cast<float>(k) + 0.5F) / 16).depth;
        mass += depth * depth * path.length();
    }
    return mass;
}

}  // namespace

Evidence read_arthropod(const Figure& figure, int pairs, int most_pairs) {
    const std::vector<Choice> legs = rank_legs(figure);
    const auto truth = [&](int rank) { return rank < static_cast<int>(legs.size()) ? legs[rank].truth : 0; };
    Evidence evidence;
    evidence.needs(std::sqrt(truth(pairs - 2)) * truth(pairs - 1),
                   pairs == 3 ? "it has fewer than six legs" : "it has fewer than eight legs");
    evidence.needs(1 - 0.7F * truth(most_pairs),
                   pairs == 3 ? "it has more than six legs" : "it has more than ten legs");
    if (legs.size() < 2) return evidence;

    const BugParts parts = find_bug_parts(figure, pairs);
    const Trunk& trunk = parts.trunk;
    // The abdomen outweighs the head, feelers and claws point ahead, and knees are up.
    evidence.bearing = 1.5F * leaning(std::log((mass_of(trunk.rear()) + 1e-5F) / (mass_of(trunk.front()) + 1e-5F)), 1);
    float feelers = 0;
    for (const Pair& pair : figure.pairs) {
        const Limb& limb = pair.limb();
        const bool leg = std::ranges::any_of(legs, [&](const Choice& choice) { return choice.pair == &pair; });
        if (!leg)
            feelers += roundness(limb) * rises(limb.shaft, 0.03F, 0.12F) *
                       leaning(limb.tip().z - trunk.line.at((trunk.hips + trunk.chest) / 2).z, 0.2F);
    }
    evidence.bearing += leaning(feelers, 1);
    for (const Choice& leg : parts.legs) {
        const Path free = leg.pair->limb().free_part();
        evidence.bearing +=
            0.3F * leaning(free.at_share(0.5F).y - lerp(free.start(), free.end(), 0.5F).y, 0.1F * free.length());
    }
    return evidence;
}

void fit_arthropod(SkeletonBuilder& builder, int pairs) {
    const Figure& figure = builder.figure;
    const BugParts parts = find_bug_parts(figure, pairs);
    draw_trunk(builder, parts.trunk, {.spine_bones = 2, .neck_bone = 0, .tail_bone = 0.13F});
    const int bones = parts.legs.size() > 6 ? 3 : 4;
    for (std::size_t k = 0; k < parts.legs.size(); ++k)
        draw_chains(builder, *parts.legs[k].pair, "leg_" + std::to_string(k + 1), 3, bones);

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
            builder.find("hindwing_1_l") >= 0)
            continue;
        draw_chains(builder, pair, builder.find("wing_1_l") < 0 ? "wing" : "hindwing", 1, 1);
    }
}

}  // namespace sinew::shape
