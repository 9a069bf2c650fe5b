// The first votes, summed by bone and by shell.
#pragma once

#include "kernels/features/scene.hpp"
#include "kernels/features/series.hpp"

namespace sinew::features {

/// The tally of 1. A term is a few times an area in squared body lengths, or a share of a shell, so sums fit.
inline constexpr float tally_unit = 0x1p40F;

SINEW_HD inline Tally to_tally(float value) {
    return static_cast<Tally>(static_cast<long long>(bounded(value, -100, 100) * tally_unit));
}

SINEW_HD inline float from_tally(Tally tally) {
    return static_cast<float>(static_cast<long long>(tally)) / tally_unit;
}

/// `add(tally, term)` may be called for several nodes at once.
template <typename Add>
SINEW_HD void tally_votes(const Scene& scene, std::size_t node, const Add& add) {
    constexpr float min_vote = 1e-3F;
    const NodeCandidates& found = scene.candidates[node];
    const std::uint32_t shell = scene.shell_of[node];
    if (scene.shells[shell].bone != no_bone) return;  // A cape says nothing of how far a chest's own skin lies.
    for (std::uint32_t k = 0; k < found.count; ++k) {
        const Candidate& one = found.of[k];
        if (one.vote < min_vote) continue;
        // Skin that faces a bone, such as a helmet's lining, says little about it.
        const float area = scene.areas[node] * one.vote * (0.52F + one.cosine / 2);
        add(scene.shell_tallies(shell) + one.bone, to_tally(area / scene.shells[shell].area));
        Tally* sums = scene.tallies + std::size_t{one.bone} * bone_tallies;
        add(sums + tally_skin, to_tally(area));
        add(sums + tally_radius, to_tally(area * log_ratio(one.straight, typical_radius, 4)));
        add(sums + tally_vote, to_tally(area * one.vote));
        add(sums + tally_direction, to_tally(area * one.away.x));
        add(sums + tally_direction + 1, to_tally(area * one.away.y));
        add(sums + tally_direction + 2, to_tally(area * one.away.z));
    }
}

SINEW_HD inline float skin_area(const Scene& scene, std::size_t bone) {
    return from_tally(scene.tallies[bone * bone_tallies + tally_skin]) + 1e-9F;
}

SINEW_HD inline BoneSkin bone_skin(const Scene& scene, std::size_t bone) {
    const float area = skin_area(scene, bone);
    const auto mean = [&](int sum) { return from_tally(scene.tallies[bone * bone_tallies + sum]) / area; };
    const float radius = typical_radius * exponential(mean(tally_radius));
    return {area, mean(tally_radius), log_ratio(area, 6.28F * radius * (scene.bones[bone].length + radius), 4),
            length({mean(tally_direction), mean(tally_direction + 1), mean(tally_direction + 2)}), mean(tally_vote)};
}

/// The fraction of a bone's skin that is on a shell.
SINEW_HD inline float bone_fraction(const Scene& scene, std::size_t shell, std::size_t bone, float negligible = 0) {
    const float area = from_tally(scene.shell_tallies(shell)[bone]) * scene.shells[shell].area;
    return bounded(area / (skin_area(scene, bone) + negligible), 0, 1);
}

SINEW_HD inline ShellVote shell_vote(const Scene& scene, std::size_t shell) {
    constexpr float negligible_area = 1e-3F;  // About a thousandth of a body's.
    const Tally* votes = scene.shell_tallies(shell);
    ShellVote found;
    Tally total = 1;
    for (std::uint32_t bone = 0; bone < scene.bone_count; ++bone) {
        total += votes[bone];
        if (votes[bone] > votes[found.owner]) found.owner = bone;
    }
    found.total = from_tally(total);
    found.top_fraction = from_tally(votes[found.owner]) / found.total;
    for (std::uint32_t bone = 0; bone < scene.bone_count; ++bone) {
        if (bone == found.owner || votes[bone] == 0) continue;
        found.needed = bounded(bone_fraction(scene, shell, bone, negligible_area), found.needed, 1);
    }
    return found;
}

/// The items are the bones, and then the shells.
SINEW_HD inline void summarise_votes(const Scene& scene, std::size_t item) {
    if (item < scene.bone_count) {
        scene.bone_skins[item] = bone_skin(scene, item);
    } else {
        scene.shell_votes[item - scene.bone_count] = shell_vote(scene, item - scene.bone_count);
    }
}

}  // namespace sinew::features
