#include "skinning/methods/features.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/parallel.hpp"

namespace sinew {
namespace {

constexpr std::size_t most_candidates_per_node = 6;

/// A bone whose reach is over this many times the least is no candidate.
constexpr float widest_reach = 2.5F;

/// A path through voxels may be this much longer than a straight line, as a ratio and in cells, with nothing in the
/// way.
constexpr float path_slack = 1.08F, path_slack_cells = 1.5F;

/// Skin is taken to lie at least this far from a bone, in body lengths, which is a fraction of a voxel.
constexpr float least_radius = 2e-3F;

/// Points at which a bone is tried against a box, and a line against the solid.
constexpr int bone_samples = 5, line_samples = 4;

/// How one bone lies from one node.
struct Sighting {
    std::uint32_t bone = 0;
    float straight = 0, cosine = 0;
    float detour = 0;    ///< The path through the solid over `straight`, at least 1.
    float enclosed = 0;  ///< As `cue_enclosed`.
    float reach = 0;     ///< Orders the bones before any is looked at closely.
};

struct Sightings {
    std::array<Sighting, most_candidates_per_node> nearest;
    std::size_t count = 0;

    void offer(const Sighting& sighting) {
        std::size_t place = std::min(count, nearest.size() - 1);
        if (count == nearest.size() && sighting.reach >= nearest[place].reach) return;
        count = place + 1;
        for (; place > 0 && sighting.reach < nearest[place - 1].reach; --place) nearest[place] = nearest[place - 1];
        nearest[place] = sighting;
    }
    [[nodiscard]] float bar() const {
        if (count == 0) return Box::far;
        return std::min(widest_reach * nearest[0].reach, count == nearest.size() ? nearest.back().reach : Box::far);
    }
};

float share_within(const Box& box, const Bone& bone) {
    int inside = 0;
    for (const auto& [head, tail] : bone.segments) {
        for (int sample = 0; sample < bone_samples; ++sample) {
            const Vec3 point = lerp(head, tail, (static_cast<float>(sample) + 0.5F) / bone_samples);
            inside += point == highest(box.low, lowest(point, box.high)) ? 1 : 0;
        }
    }
    return static_cast<float>(inside) / static_cast<float>(bone_samples * bone.segments.size());
}

struct Survey {
    const Surface& surface;
    const Volume& volume;
    const SkinGraph& graph;
    const Bvh& tree;
    std::span<const Bone> bones;
    std::vector<float> paths;    ///< nodes × bones
    std::vector<float> slights;  ///< For each bone, a factor on its reach: thick bones reach farther.

    [[nodiscard]] Sightings sight(std::size_t node) const {
        const Vec3 point = graph.positions[node];
        const float* path = &paths[node * bones.size()];
        const float slack = path_slack_cells * volume.grid.spacing;
        Sightings found;
        const auto look = [&](std::uint32_t bone) {
            const Vec3 away = point - bones[bone].nearest(point);
            Sighting seen{bone, std::max(length(away), least_radius)};
            seen.cosine = dot(away, graph.normals[node]) / seen.straight;
            seen.detour = 1 + std::max(path[bone] - path_slack * seen.straight - slack, 0.0F) / seen.straight;
            seen.reach = seen.straight * (2 * seen.detour - 1) / (1.4F + seen.cosine) * slights[bone];
            if (seen.reach >= found.bar()) return;
            seen.enclosed = share_within(surface.shells[graph.shells[node]].box, bones[bone]);
            seen.reach *= 2 - seen.enclosed;
            found.offer(seen);
        };
        // A reach is at least the path over this, so most bones are ruled out by their paths alone.
        constexpr float path_per_reach = 2.4F * path_slack;
        const auto first = static_cast<std::uint32_t>(std::min_element(path, path + bones.size()) - path);
        look(first);
        for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
            if (bone != first && (path[bone] - slack) * slights[bone] < path_per_reach * found.bar()) look(bone);
        }
        while (found.nearest[found.count - 1].reach > widest_reach * found.nearest[0].reach) --found.count;
        for (std::size_t k = 1; k < found.count; ++k) {
            Sighting* const next = &found.nearest[k];
            std::rotate(std::ranges::upper_bound(found.nearest.data(), next, next->bone, {}, &Sighting::bone), next,
                        next + 1);
        }
        return found;
    }

    [[nodiscard]] float narrowing(Vec3 point, Vec3 foot, float depth) const {
        const float slack = volume.grid.spacing / 2;
        float least = 1;
        for (int sample = 1; sample <= line_samples; ++sample) {
            const float along = static_cast<float>(sample) / (line_samples + 1);
            least = std::min(least, (volume.depth_at(lerp(point, foot, along)) + slack) / (along * depth + slack));
        }
        return 1 - least;
    }

    /// The cues that need no other node or bone.
    [[nodiscard]] Cues local_cues(std::size_t node, const Sighting& seen) const {
        const Vec3 point = graph.positions[node];
        const Segment& segment = bones[seen.bone].nearest_segment(point);
        const Vec3 foot = nearest_on_segment(point, segment.head, segment.tail);
        const float axial = dot(point - foot, normalized(segment.tail - segment.head)) / seen.straight;
        const float depth = volume.depth_at(foot);
        Cues cues{};
        cues[cue_one] = 1;
        cues[cue_distance] = std::log(seen.straight / typical_radius);
        cues[cue_facing] = std::log((1 + seen.cosine) / 2 + 0.02F);
        cues[cue_slant] = 1 - seen.cosine;
        cues[cue_detour] = std::log(seen.detour);
        cues[cue_past_end] = std::min(4 * std::abs(axial), 1.0F);
        cues[bones[seen.bone].ends_limb ? cue_tip : cue_beyond] = std::max(axial, 0.0F);
        cues[cue_enclosed] = seen.enclosed;
        cues[cue_neck] = narrowing(point, foot, depth);
        cues[cue_depth] = std::log(depth / typical_radius + 0.25F);
        return cues;
    }

    /// Rays are dear, so a bone with few votes is taken to be as hidden as the one with most.
    void cast_rays(std::size_t node, const Candidate& best, std::span<Candidate> candidates) const {
        constexpr float few_votes = 0.15F;
        const Vec3 point = graph.positions[node];
        const auto hidden = [&](const Candidate& one) { return tree.blocks(point, bones[one.bone].nearest(point)); };
        const bool best_hidden = hidden(best);
        for (Candidate& candidate : candidates) {
            const bool own_ray = &candidate != &best && candidate.vote > few_votes;
            candidate.cues[cue_hidden] = (own_ray ? hidden(candidate) : best_hidden) ? 1 : 0;
        }
    }
};

/// Fills in the votes and `cue_runner_up`, and returns the candidate with most votes.
const Candidate& cast_votes(std::span<Candidate> candidates) {
    constexpr float tie_width = 0.05F, vote_sharpness = 6;  // Both on the log of a distance.
    const auto remoteness = [](const Cues& cues) {
        return cues[cue_distance] - cues[cue_facing] + 1.5F * cues[cue_detour];
    };
    const Candidate& best =
        *std::ranges::min_element(candidates, {}, [&](const auto& c) { return remoteness(c.cues); });
    float sum = 0;
    for (Candidate& candidate : candidates) {
        const float lag = remoteness(candidate.cues) - remoteness(best.cues);
        candidate.cues[cue_runner_up] = 1 - std::exp(-lag / tie_width);
        candidate.vote = std::exp(-vote_sharpness * lag);
        sum += candidate.vote;
    }
    for (Candidate& candidate : candidates) candidate.vote /= sum;
    return best;
}

/// Counts the votes by bone and by shell, and fills in the cues that follow from them.
void tally_votes(const Surface& surface, const SkinGraph& graph, std::size_t bone_count, Candidates& found) {
    // Skin that faces a bone, such as a helmet's lining, says little about it.
    const auto weight = [&](std::size_t node, const Candidate& candidate) {
        return graph.areas[node] * candidate.vote * (1.02F - candidate.cues[cue_slant] / 2);
    };
    std::vector<float> skin(bone_count, 1e-20F), girth(bone_count), held(bone_count);
    for (std::size_t node = 0; node < graph.size(); ++node) {
        for (const Candidate& candidate : found.of[node]) {
            skin[candidate.bone] += weight(node, candidate);
            girth[candidate.bone] += weight(node, candidate) * candidate.cues[cue_distance];
        }
    }
    const Csr<std::uint32_t> members = nodes_by_shell(graph, surface.shells.size());
    found.shells.resize(members.size());
    for (std::size_t shell = 0; shell < members.size(); ++shell) {
        if (members[shell].empty()) continue;
        std::ranges::fill(held, 0.0F);
        float whole = 0;
        for (const std::uint32_t node : members[shell]) {
            found.shells[shell].area += graph.areas[node];
            for (const Candidate& candidate : found.of[node]) {
                held[candidate.bone] += weight(node, candidate);
                whole += weight(node, candidate);
            }
        }
        for (const std::uint32_t node : members[shell]) {
            for (auto& [bone, vote, cues] : found.of[node]) {
                cues[cue_held] = held[bone] / whole;
                cues[cue_outlier] = std::max(0.0F, cues[cue_distance] - girth[bone] / skin[bone]);
            }
        }
        *std::ranges::max_element(held) = 0;
        const float negligible = 1e-3F * surface.area;
        for (std::size_t bone = 0; bone < bone_count; ++bone) {
            found.shells[shell].needed = std::max(found.shells[shell].needed, held[bone] / (skin[bone] + negligible));
        }
    }
}

}  // namespace

Candidates find_candidates(Backend& backend, const Surface& surface, const Volume& volume, const SkinGraph& graph,
                           const Bvh& tree, std::span<const Bone> bones) {
    Survey survey{surface, volume, graph, tree, bones, path_lengths(backend, volume, bones, graph.voxels)};
    for (const Bone& bone : bones) {
        const auto& [head, tail] = bone.segments.front();
        survey.slights.push_back(1 / std::sqrt(volume.depth_at(lerp(head, tail, 0.5F)) / typical_radius + 0.5F));
    }
    std::vector<Sightings> sightings(graph.size());
    parallel_each(graph.size(), 256, [&](std::size_t node) { sightings[node] = survey.sight(node); });

    Candidates found;
    found.of = Csr<Candidate>(graph.size(), [&](const auto& add) {
        for (std::size_t node = 0; node < graph.size(); ++node) {
            for (std::size_t k = 0; k < sightings[node].count; ++k)
                add(node, Candidate{sightings[node].nearest[k].bone});
        }
    });
    found.radii.resize(graph.size());
    parallel_each(graph.size(), 128, [&](std::size_t node) {
        const std::span<Candidate> candidates = found.of[node];
        for (std::size_t k = 0; k < candidates.size(); ++k) {
            candidates[k].cues = survey.local_cues(node, sightings[node].nearest[k]);
        }
        const Candidate& best = cast_votes(candidates);
        survey.cast_rays(node, best, candidates);
        found.radii[node] = typical_radius * std::exp(best.cues[cue_distance]);
    });
    tally_votes(surface, graph, bones.size(), found);
    return found;
}

}  // namespace sinew
