// The few bones that may hold each node, and a first vote among them.
#pragma once

#include "kernels/features/scene.hpp"
#include "kernels/features/series.hpp"

namespace sinew::features {

/// An unobstructed voxel path may exceed the straight line by this ratio plus this many cells.
inline constexpr float path_slack = 1.08F, path_slack_cells = 1.5F;

/// Distances to bones are at least this: a fraction of a voxel.
inline constexpr float min_radius = 2e-3F;

/// A factor on a bone's cost: lower for a thick one, which reaches farther.
SINEW_HD inline float cost_scale(const BoneSegment& segment) {
    return 1 / sqrtf(segment.depths[BoneSegment::depth_samples / 2] / typical_radius + 0.5F);
}

SINEW_HD inline float fraction_enclosed(const Scene& scene, const ShellShape& shell, const BoneShape& bone) {
    constexpr int samples = 5;
    const auto holds = [&](Vec3 point) { return lowest(highest(point, shell.low), shell.high) == point; };
    int inside = 0;
    for (std::uint32_t k = bone.first_segment; k < bone.first_segment + bone.segment_count; ++k) {
        const BoneSegment& segment = scene.segments[k];
        if (holds(segment.head) && holds(segment.tail)) {
            inside += samples;
            continue;
        }
        for (int sample = 0; sample < samples; ++sample)
            inside += holds(lerp(segment.head, segment.tail, (static_cast<float>(sample) + 0.5F) / samples)) ? 1 : 0;
    }
    return static_cast<float>(inside) / static_cast<float>(samples * bone.segment_count);
}

/// All but the vote. If the cost reaches `limit`, the rest may be incomplete.
SINEW_HD inline Candidate measure_bone(const Scene& scene, std::size_t node, std::uint32_t bone,
                                       float limit = INFINITY) {
    const BoneShape& shape = scene.bones[bone];
    const Vec3 point = scene.positions[node];
    Candidate found;
    found.bone = bone;
    found.segment = shape.first_segment;
    float least = INFINITY;
    for (std::uint32_t k = shape.first_segment; k < shape.first_segment + shape.segment_count; ++k) {
        const BoneSegment& segment = scene.segments[k];
        const float along = segment_parameter(point, segment.head, segment.tail);
        const Vec3 away = point - lerp(segment.head, segment.tail, along);
        if (!(squared_length(away) < least)) continue;
        least = squared_length(away);
        found.segment = k;
        found.along = along;
        found.away = away;
    }
    found.straight = bounded(sqrtf(least), min_radius, 1e6F);
    const float inverse = 1 / found.straight;
    found.away = found.away * inverse;
    found.cosine = bounded(dot(found.away, scene.normals[node]), -1, 1);
    const float free_path = path_slack * found.straight + path_slack_cells * scene.solid.grid.spacing;
    found.detour = 1 + bounded((scene.path(node, bone) - free_path) * inverse, 0, 1e3F);
    found.cost = found.straight * (2 * found.detour - 1) / (1.4F + found.cosine) *
                 cost_scale(scene.segments[shape.first_segment]);
    if (found.cost >= limit) return found;
    found.enclosed = fraction_enclosed(scene, scene.shells[scene.shell_of[node]], shape);
    found.cost *= 2 - found.enclosed;
    found.heat_distance = found.straight * found.detour * sqrtf(found.detour) / (found.cosine + 1.04F);
    return found;
}

/// Adds a bone that is not among the candidates yet, if need be in place of the last that is not the best.
SINEW_HD inline void ensure_candidate(const Scene& scene, std::size_t node, std::uint32_t bone, NodeCandidates& found) {
    for (std::uint32_t k = 0; k < found.count; ++k) {
        if (found.of[k].bone == bone) return;
    }
    if (found.count < max_candidates) ++found.count;
    found.of[found.count - (found.best == found.count - 1 ? 2 : 1)] = measure_bone(scene, node, bone);
}

/// The cheapest bones, in order of cost.
SINEW_HD inline void find_cheapest(const Scene& scene, std::size_t node, NodeCandidates& found) {
    constexpr float max_cost_ratio = 3;                 // Over the lowest cost.
    constexpr float path_per_cost = 2.4F * path_slack;  // A cost is at least the path over this.
    const std::uint16_t* paths = scene.paths + node * scene.bone_count;
    std::uint32_t first = 0;
    for (std::uint32_t bone = 1; bone < scene.bone_count; ++bone) first = paths[bone] < paths[first] ? bone : first;
    found.of[0] = measure_bone(scene, node, first);
    found.count = 1;
    float limit = max_cost_ratio * found.of[0].cost;
    for (std::uint32_t bone = 0; bone < scene.bone_count; ++bone) {
        // The bound is squared, which spares `cost_scale` its root.
        const float path = scene.path(node, bone) - path_slack_cells * scene.solid.grid.spacing;
        const float depth = scene.segments[scene.bones[bone].first_segment].depths[BoneSegment::depth_samples / 2];
        const float reach = path_per_cost * limit;
        if (bone == first || path * fabsf(path) > reach * reach * (depth * (1 / typical_radius) + 0.5F)) continue;
        const Candidate next = measure_bone(scene, node, bone, limit);
        if (next.cost >= limit) continue;
        if (found.count < max_candidates) ++found.count;
        std::uint32_t slot = found.count - 1;
        for (; slot > 0 && next.cost < found.of[slot - 1].cost; --slot) found.of[slot] = found.of[slot - 1];
        found.of[slot] = next;
        limit = max_cost_ratio * found.of[0].cost;
        while (found.of[found.count - 1].cost > limit) --found.count;
        if (found.count == max_candidates) limit = found.of[max_candidates - 1].cost;
    }
}

SINEW_HD inline void choose_candidates(const Scene& scene, std::size_t node) {
    NodeCandidates& found = scene.candidates[node];
    found.count = found.best = 0;
    if (const std::uint32_t given = scene.shells[scene.shell_of[node]].bone; given != no_bone) {
        found.of[found.count++] = measure_bone(scene, node, given);
    } else {
        find_cheapest(scene, node, found);
    }
    float least = INFINITY, sum = 0;
    for (std::uint32_t k = 0; k < found.count; ++k) {
        if (!(found.of[k].heat_distance < least)) continue;
        least = found.of[k].heat_distance;
        found.best = k;
    }
    for (std::uint32_t k = 0; k < found.count; ++k) {
        const float ratio = least / found.of[k].heat_distance, cube = ratio * ratio * ratio;
        sum += found.of[k].vote = cube * cube;
    }
    for (std::uint32_t k = 0; k < found.count; ++k) found.of[k].vote /= sum;
}

/// Adds two bones that artists often prefer to any near one: the parent of the best, and the bone that holds most of
/// the shell. They have no vote.
SINEW_HD inline void complete_candidates(const Scene& scene, std::size_t node) {
    constexpr float min_owned = 0.4F;
    NodeCandidates& found = scene.candidates[node];
    const std::uint32_t shell = scene.shell_of[node], parent = scene.bones[found.of[found.best].bone].parent;
    if (scene.shells[shell].bone != no_bone) return;
    if (parent != no_bone) ensure_candidate(scene, node, parent, found);
    if (const ShellVote& vote = scene.shell_votes[shell]; vote.top_fraction > min_owned)
        ensure_candidate(scene, node, vote.owner, found);
}

}  // namespace sinew::features
