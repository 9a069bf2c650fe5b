// What the weight network is told of each pair of a node and a candidate bone. Every feature is bounded, and none
// changes when the body is rotated or mirrored.
#pragma once

#include "kernels/features/candidates.hpp"
#include "kernels/features/contacts.hpp"
#include "kernels/features/feature_list.hpp"
#include "kernels/features/tallies.hpp"

namespace sinew::features {

/// The solid's depth at a point given in cells from the grid's origin, or 0 outside it.
SINEW_HD inline float depth_at_cells(const Scene& scene, Vec3 at) {
    const Grid& grid = scene.solid.grid;
    const auto index = [](float value, int count) {  // The outermost cells are empty.
        return static_cast<int>(bounded(value, 0, static_cast<float>(count - 1)));
    };
    const Cell cell{index(at.x, grid.nx), index(at.y, grid.ny), index(at.z, grid.nz)};
    if (!scene.solid.has(cell)) return 0;
    return (sqrtf(static_cast<float>(scene.squared_depths[scene.solid.voxel(cell)])) - 0.5F) * grid.spacing;
}

/// Where the node lies along the bone and about its ends.
SINEW_HD inline void describe_place(const Scene& scene, std::size_t node, const Candidate& one, float* row) {
    const BoneShape& bone = scene.bones[one.bone];
    const BoneSegment &segment = scene.segments[one.segment], &first = scene.segments[bone.first_segment];
    const Vec3 point = scene.positions[node], from_head = point - first.head, from_tail = point - first.tail;
    const float axial = dot(one.away, segment.axis);
    const float to_head = length(from_head) + min_radius, to_tail = length(from_tail) + min_radius;
    row[feature_before] = bounded(-axial, 0, 1);
    row[bone.subtree_size == 1 ? feature_tip : feature_beyond] = bounded(axial, 0, 1);
    row[feature_past_end] = bounded(4 * fabsf(axial), 0, 1);
    row[feature_along] = bounded(dot(from_head, first.axis) / (bone.length + min_radius), -1, 2);
    row[feature_head_side] = dot(from_head, bone.head_normal) / to_head;
    row[feature_tail_side] = dot(from_tail, bone.tail_normal) / to_tail;
    row[feature_head_nearness] = bounded(one.straight / to_head, 0, 1);
    row[feature_tail_nearness] = bounded(one.straight / to_tail, 0, 1);
    row[feature_axial_normal] = dot(scene.normals[node], segment.axis);
    row[feature_side] = bounded(bone.side * point.x / one.straight, -1, 1);
}

/// The solid along the line. `start` is the node's position in cells.
SINEW_HD inline void describe_line(const Scene& scene, Vec3 start, const Candidate& one, float* row) {
    constexpr int samples = 4, last = BoneSegment::depth_samples - 1;
    const float place = one.along * last, slack = 0.75F * scene.solid.grid.spacing;
    const auto before = static_cast<int>(bounded(place, 0, last - 1));
    const float* depths = scene.segments[one.segment].depths + before;
    const float depth = depths[0] + (depths[1] - depths[0]) * (place - static_cast<float>(before));
    const Vec3 span = one.away * (-one.straight / scene.solid.grid.spacing);
    float min_ratio = 1, outside = 0;
    for (int sample = 1; sample <= samples; ++sample) {
        const float along = static_cast<float>(sample) / (samples + 1);
        const float found = depth_at_cells(scene, start + span * along);
        min_ratio = bounded((found + slack) / (along * depth + slack), 0, min_ratio);
        outside += found > 0 ? 0 : 1.0F / samples;
    }
    row[feature_narrowing] = 1 - min_ratio;
    row[feature_outside] = outside;
    row[feature_depth] = logarithm(depth / typical_radius + 0.25F);
}

inline constexpr unsigned own_shell = 1, other_shell = 2;

/// Which of the two cross the line, as bits.
SINEW_HD inline unsigned occluders(const Scene& scene, std::size_t node, const Candidate& one) {
    const std::uint32_t shell = scene.shell_of[node];
    const Vec3 point = scene.positions[node];
    const auto bit_of = [shell](std::uint32_t group) { return group == shell ? own_shell : other_shell; };
    unsigned found = 0;
    scene.bvh.trace(
        {point, point - one.away * one.straight}, [&](std::uint32_t group) { return (found & bit_of(group)) == 0; },
        [&](std::uint32_t group) {
            found |= bit_of(group);
            return found == (own_shell | other_shell);
        });
    return found;
}

/// The bone against the node's other candidates.
SINEW_HD inline void describe_rivals(const Scene& scene, std::size_t node, const NodeCandidates& found,
                                     const Candidate& one, float* row) {
    constexpr float tie_width = 0.05F;  // On the logarithm of a distance.
    const auto carries = [](const BoneShape& above, const BoneShape& below) {
        return below.rank > above.rank && below.rank < above.rank + above.subtree_size;
    };
    const BoneShape& bone = scene.bones[one.bone];
    const float path = scene.path(node, one.bone), cell = scene.solid.grid.spacing;
    float min_straight = one.straight, min_path = path;
    for (std::uint32_t k = 0; k < found.count; ++k) {
        const Candidate& other = found.of[k];
        min_straight = bounded(other.straight, 0, min_straight);
        min_path = bounded(scene.path(node, other.bone), 0, min_path);
        row[feature_votes_above] += carries(scene.bones[other.bone], bone) ? other.vote : 0;
        row[feature_votes_below] += carries(bone, scene.bones[other.bone]) ? other.vote : 0;
        row[feature_parent_vote] += other.bone == bone.parent ? other.vote : 0;
    }
    const float excess = bounded(logarithm(one.heat_distance / found.of[found.best].heat_distance), 0, 5);
    row[feature_excess] = excess;
    row[feature_runner_up] = excess / (excess + tie_width);
    row[feature_vote] = one.vote;
    row[feature_nearness] = min_straight / one.straight;
    row[feature_path_nearness] = (min_path + cell) / (path + cell);
}

/// What the votes of all nodes say of the bone and the shell.
SINEW_HD inline void describe_votes(const Scene& scene, std::uint32_t shell, std::uint32_t bone, float* row) {
    const ShellVote& vote = scene.shell_votes[shell];
    const BoneSkin& skin = scene.bone_skins[bone];
    row[feature_shell_fraction] = from_tally(scene.shell_tallies(shell)[bone]) / vote.total;
    row[feature_ownership] = row[feature_shell_fraction] / (vote.top_fraction + 1e-9F);
    row[feature_bone_fraction] = bone_fraction(scene, shell, bone);
    row[feature_outlier] = bounded(row[feature_distance] - skin.radius, 0, 3);
    row[feature_skin_radius] = skin.radius;
    row[feature_coverage] = skin.coverage;
    row[feature_one_sided] = skin.one_sided;
    row[feature_sureness] = skin.sureness;
    row[feature_top_fraction] = vote.top_fraction;
    row[feature_needed] = vote.needed;
}

/// Writes a row of features for each candidate, and the node's bones. `contact` is what `find_contact` gave.
SINEW_HD inline void describe_node(const Scene& scene, std::size_t node, float contact, float* rows) {
    // Rays cost most, so a bone with a lower vote takes the occlusion of the best.
    constexpr float min_vote_for_ray = 0.15F;
    constexpr float probe_depth = 0.6F * typical_radius;
    const NodeCandidates& found = scene.candidates[node];
    const ShellShape& shell = scene.shells[scene.shell_of[node]];
    const Grid& grid = scene.solid.grid;
    const Vec3 start = (scene.positions[node] - grid.origin) / grid.spacing;
    NodeSources& sources = scene.sources[node];
    sources.count = found.count;
    const float depth = depth_at_cells(scene, start - scene.normals[node] * (probe_depth / grid.spacing));
    const float coarseness = bounded(logarithm(shell.edge_length / found.radius() + 0.1F), -1.5F, 1.5F);
    const float shell_area = log_ratio(shell.area, 0.01F, 5);
    const float shell_size = log_ratio(distance(shell.low, shell.high), 4 * found.radius(), 3);
    const unsigned best_occluders = occluders(scene, node, found.of[found.best]);

    memset(rows, 0, std::size_t{found.count} * feature_count * sizeof(float));
    for (std::uint32_t k = 0; k < found.count; ++k) {
        float* row = rows + std::size_t{k} * feature_count;
        const Candidate& one = found.of[k];
        sources.bones[k] = one.bone;
        row[feature_contact] = contact;
        row[feature_thickness] = bounded(depth / probe_depth, 0, 1.5F);
        row[feature_coarseness] = coarseness;
        row[feature_shell_area] = shell_area;
        row[feature_shell_size] = shell_size;
        memcpy(row + feature_traits, scene.bones[one.bone].traits, bone_trait_count * sizeof(float));
        row[feature_distance] = log_ratio(one.straight, typical_radius, 4);
        row[feature_facing] = logarithm(one.cosine / 2 + 0.52F);
        row[feature_cosine] = one.cosine;
        row[feature_detour] = log_ratio(one.detour, 1, 4);
        row[feature_enclosed] = one.enclosed;
        describe_place(scene, node, one, row);
        describe_line(scene, start, one, row);
        describe_rivals(scene, node, found, one, row);
        describe_votes(scene, scene.shell_of[node], one.bone, row);
        const bool own_ray = k != found.best && one.vote > min_vote_for_ray;
        const unsigned crossing = own_ray ? occluders(scene, node, one) : best_occluders;
        row[feature_occluded] = (crossing & own_shell) != 0 ? 1 : 0;
        row[feature_layered] = (crossing & other_shell) != 0 ? 1 : 0;
    }
}

}  // namespace sinew::features
