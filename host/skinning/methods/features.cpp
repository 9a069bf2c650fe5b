#include "skinning/methods/features.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/parallel.hpp"

namespace sinew {
namespace {

constexpr std::size_t max_candidates = 6;

/// A bone whose cost is over this many times the lowest is not a candidate.
constexpr float max_cost_ratio = 2.5F;

/// An unobstructed voxel path may exceed the straight line by this ratio plus this many cells.
constexpr float path_slack = 1.08F, path_slack_cells = 1.5F;

/// Distances to bones are clamped to this, in body lengths: a fraction of a voxel.
constexpr float min_radius = 2e-3F;

/// Samples for testing a bone against a box, and a line against the solid.
constexpr int bone_samples = 5, line_samples = 4;

/// The distances from one node to one bone.
struct BoneDistance {
    std::uint32_t bone = 0;
    float straight = 0, cosine = 0;
    float detour = 0;    ///< The path through the solid over `straight`, at least 1.
    float enclosed = 0;  ///< As `feature_enclosed`.
    float cost = 0;      ///< Ranks the bones before the full features are computed.
};

struct NearestBones {
    std::array<BoneDistance, max_candidates> nearest;
    std::size_t count = 0;

    void insert(const BoneDistance& entry) {
        std::size_t index = std::min(count, nearest.size() - 1);
        if (count == nearest.size() && entry.cost >= nearest[index].cost) return;
        count = index + 1;
        for (; index > 0 && entry.cost < nearest[index - 1].cost; --index) nearest[index] = nearest[index - 1];
        nearest[index] = entry;
    }
    [[nodiscard]] float cost_limit() const {
        if (count == 0) return Box::far;
        return std::min(max_cost_ratio * nearest[0].cost, count == nearest.size() ? nearest.back().cost : Box::far);
    }
};

float fraction_inside(const Box& box, const Bone& bone) {
    int inside = 0;
    for (const auto& [head, tail] : bone.segments) {
        for (int sample = 0; sample < bone_samples; ++sample) {
            const Vec3 point = lerp(head, tail, (static_cast<float>(sample) + 0.5F) / bone_samples);
            inside += box.contains(point) ? 1 : 0;
        }
    }
    return static_cast<float>(inside) / static_cast<float>(bone_samples * bone.segments.size());
}

struct FeatureExtractor {
    const Surface& surface;
    const Volume& volume;
    const SkinGraph& graph;
    const Bvh& bvh;
    std::span<const Bone> bones;
    std::vector<float> paths;        ///< nodes × bones
    std::vector<float> cost_scales;  ///< For each bone, a factor on its cost: lower for thick bones.

    [[nodiscard]] NearestBones nearest_to(std::size_t node) const {
        const Vec3 point = graph.positions[node];
        const float* path = &paths[node * bones.size()];
        const float slack = path_slack_cells * volume.grid.spacing;
        NearestBones found;
        const auto consider = [&](std::uint32_t bone) {
            const Vec3 away = point - bones[bone].nearest(point);
            BoneDistance measure{bone, std::max(length(away), min_radius)};
            measure.cosine = dot(away, graph.normals[node]) / measure.straight;
            measure.detour = 1 + std::max(path[bone] - path_slack * measure.straight - slack, 0.0F) / measure.straight;
            measure.cost = measure.straight * (2 * measure.detour - 1) / (1.4F + measure.cosine) * cost_scales[bone];
            if (measure.cost >= found.cost_limit()) return;
            measure.enclosed = fraction_inside(surface.shells[graph.shells[node]].box, bones[bone]);
            measure.cost *= 2 - measure.enclosed;
            found.insert(measure);
        };
        // A cost is at least the path length over this, which rules out most bones early.
        constexpr float path_per_cost = 2.4F * path_slack;
        const auto first = static_cast<std::uint32_t>(std::min_element(path, path + bones.size()) - path);
        consider(first);
        for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
            if (bone != first && (path[bone] - slack) * cost_scales[bone] < path_per_cost * found.cost_limit())
                consider(bone);
        }
        while (found.nearest[found.count - 1].cost > max_cost_ratio * found.nearest[0].cost) --found.count;
        for (std::size_t k = 1; k < found.count; ++k) {
            BoneDistance* const next = &found.nearest[k];
            std::rotate(std::ranges::upper_bound(found.nearest.data(), next, next->bone, {}, &BoneDistance::bone), next,
                        next + 1);
        }
        return found;
    }

    [[nodiscard]] float narrowing(Vec3 point, Vec3 closest, float depth) const {
        const float slack = volume.grid.spacing / 2;
        float min_ratio = 1;
        for (int sample = 1; sample <= line_samples; ++sample) {
            const float along = static_cast<float>(sample) / (line_samples + 1);
            min_ratio =
                std::min(min_ratio, (volume.depth_at(lerp(point, closest, along)) + slack) / (along * depth + slack));
        }
        return 1 - min_ratio;
    }

    /// The features that depend on no other node or bone.
    [[nodiscard]] Features local_features(std::size_t node, const BoneDistance& measure) const {
        const Vec3 point = graph.positions[node];
        const Segment& segment = bones[measure.bone].nearest_segment(point);
        const Vec3 closest = nearest_on_segment(point, segment.head, segment.tail);
        const float axial = dot(point - closest, normalized(segment.tail - segment.head)) / measure.straight;
        const float depth = volume.depth_at(closest);
        Features features{};
        features[feature_bias] = 1;
        features[feature_distance] = std::log(measure.straight / typical_radius);
        features[feature_facing] = std::log((1 + measure.cosine) / 2 + 0.02F);
        features[feature_slant] = 1 - measure.cosine;
        features[feature_detour] = std::log(measure.detour);
        features[feature_past_end] = std::min(4 * std::abs(axial), 1.0F);
        features[bones[measure.bone].ends_limb ? feature_tip : feature_beyond] = std::max(axial, 0.0F);
        features[feature_enclosed] = measure.enclosed;
        features[feature_narrowing] = narrowing(point, closest, depth);
        features[feature_depth] = std::log(depth / typical_radius + 0.25F);
        return features;
    }

    /// Ray casts are expensive, so a bone with a low vote takes the occlusion of the best one.
    void cast_rays(std::size_t node, const Candidate& best, std::span<Candidate> candidates) const {
        constexpr float few_votes = 0.15F;
        const Vec3 point = graph.positions[node];
        const auto occluded = [&](const Candidate& one) { return bvh.blocks(point, bones[one.bone].nearest(point)); };
        const bool best_occluded = occluded(best);
        for (Candidate& candidate : candidates) {
            const bool own_ray = &candidate != &best && candidate.vote > few_votes;
            candidate.features[feature_occluded] = (own_ray ? occluded(candidate) : best_occluded) ? 1 : 0;
        }
    }
};

/// Fills in the votes and `feature_runner_up`, and returns the candidate with most votes.
const Candidate& initial_votes(std::span<Candidate> candidates) {
    constexpr float tie_width = 0.05F, vote_sharpness = 6;  // Both on the log of a distance.
    const auto log_cost = [](const Features& features) {
        return features[feature_distance] - features[feature_facing] + 1.5F * features[feature_detour];
    };
    const Candidate& best =
        *std::ranges::min_element(candidates, {}, [&](const auto& c) { return log_cost(c.features); });
    float sum = 0;
    for (Candidate& candidate : candidates) {
        const float excess = log_cost(candidate.features) - log_cost(best.features);
        candidate.features[feature_runner_up] = 1 - std::exp(-excess / tie_width);
        candidate.vote = std::exp(-vote_sharpness * excess);
        sum += candidate.vote;
    }
    for (Candidate& candidate : candidates) candidate.vote /= sum;
    return best;
}

/// Sums the votes by bone and by shell, and fills in the features that depend on those sums.
void tally_votes(const Surface& surface, const SkinGraph& graph, std::size_t bone_count, Candidates& found) {
    // Skin that faces a bone, such as a helmet's lining, says little about it.
    const auto weight = [&](std::size_t node, const Candidate& candidate) {
        return graph.areas[node] * candidate.vote * (1.02F - candidate.features[feature_slant] / 2);
    };
    std::vector<float> skin(bone_count, 1e-20F), log_radius_sum(bone_count), shell_votes(bone_count);
    for (std::size_t node = 0; node < graph.size(); ++node) {
        for (const Candidate& candidate : found.of[node]) {
            skin[candidate.bone] += weight(node, candidate);
            log_radius_sum[candidate.bone] += weight(node, candidate) * candidate.features[feature_distance];
        }
    }
    const Csr<std::uint32_t> members = indices_by_label(graph.shells, surface.shells.size());
    found.shells.resize(members.size());
    for (std::size_t shell = 0; shell < members.size(); ++shell) {
        if (members[shell].empty()) continue;
        std::ranges::fill(shell_votes, 0.0F);
        float total = 0;
        for (const std::uint32_t node : members[shell]) {
            found.shells[shell].area += graph.areas[node];
            for (const Candidate& candidate : found.of[node]) {
                shell_votes[candidate.bone] += weight(node, candidate);
                total += weight(node, candidate);
            }
        }
        for (const std::uint32_t node : members[shell]) {
            for (auto& [bone, vote, features] : found.of[node]) {
                features[feature_shell_fraction] = shell_votes[bone] / total;
                features[feature_outlier] =
                    std::max(0.0F, features[feature_distance] - log_radius_sum[bone] / skin[bone]);
            }
        }
        *std::ranges::max_element(shell_votes) = 0;
        const float negligible = 1e-3F * surface.area;
        for (std::size_t bone = 0; bone < bone_count; ++bone) {
            found.shells[shell].needed =
                std::max(found.shells[shell].needed, shell_votes[bone] / (skin[bone] + negligible));
        }
    }
}

}  // namespace

Candidates find_candidates(Backend& backend, const Surface& surface, const Volume& volume, const SkinGraph& graph,
                           const Bvh& bvh, std::span<const Bone> bones) {
    FeatureExtractor extractor{surface, volume, graph, bvh, bones, path_lengths(backend, volume, bones, graph.voxels)};
    for (const Bone& bone : bones) {
        const auto& [head, tail] = bone.segments.front();
        extractor.cost_scales.push_back(1 / std::sqrt(volume.depth_at(lerp(head, tail, 0.5F)) / typical_radius + 0.5F));
    }
    std::vector<NearestBones> nearest_bones(graph.size());
    parallel_each(graph.size(), 256, [&](std::size_t node) { nearest_bones[node] = extractor.nearest_to(node); });

    Candidates found;
    found.of = Csr<Candidate>(graph.size(), [&](const auto& add) {
        for (std::size_t node = 0; node < graph.size(); ++node) {
            for (std::size_t k = 0; k < nearest_bones[node].count; ++k)
                add(node, Candidate{nearest_bones[node].nearest[k].bone});
        }
    });
    found.radii.resize(graph.size());
    parallel_each(graph.size(), 128, [&](std::size_t node) {
        const std::span<Candidate> candidates = found.of[node];
        for (std::size_t k = 0; k < candidates.size(); ++k) {
            candidates[k].features = extractor.local_features(node, nearest_bones[node].nearest[k]);
        }
        const Candidate& best = initial_votes(candidates);
        extractor.cast_rays(node, best, candidates);
        found.radii[node] = typical_radius * std::exp(best.features[feature_distance]);
    });
    tally_votes(surface, graph, bones.size(), found);
    return found;
}

}  // namespace sinew
