// Features of each pair of a node and a candidate bone.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/bvh.hpp"
#include "core/csr.hpp"
#include "skinning/bones.hpp"
#include "skinning/skin_graph.hpp"

namespace sinew {

/// "The line" is the segment from the node to the bone's closest point.
enum Feature : std::uint8_t {
    feature_bias,            ///< 1.
    feature_distance,        ///< The log of the line's length, over `typical_radius`.
    feature_facing,          ///< log((1 + cos) / 2), for the angle between the normal and the direction from the bone.
    feature_slant,           ///< 1 − cos.
    feature_detour,          ///< The log of the geodesic distance over the line's length.
    feature_runner_up,       ///< 0 for the best bone by distance, facing and detour, rising quickly to 1.
    feature_past_end,        ///< 0 beside the bone, rising quickly to 1 past either end.
    feature_beyond,          ///< The sine of the angle by which the node is past the bone's tail, if it has children.
    feature_tip,             ///< The same, for a leaf bone.
    feature_outlier,         ///< The log of the node's distance over the bone's mean distance to its skin, or 0.
    feature_enclosed,        ///< The fraction of the bone that lies in the box of the node's shell.
    feature_narrowing,       ///< How much the solid narrows along the line: 0 for a cone, 1 for a gap.
    feature_depth,           ///< The log of the solid's radius at the bone, over `typical_radius`.
    feature_shell_fraction,  ///< The fraction of the node's shell that is nearest to the bone.
    feature_occluded,        ///< 1 if any triangle intersects the line.
    feature_count
};
using Features = std::array<float, feature_count>;

/// A typical limb radius, in body lengths. It only centres the logarithms.
inline constexpr float typical_radius = 0.04F;

struct Candidate {
    std::uint32_t bone = 0;
    float vote = 0;  ///< An initial weight, from distance, facing and detour alone.
    Features features{};
};

/// How the initial weights divide a shell among bones.
struct ShellVote {
    float area = 0;
    /// The largest fraction of any bone's skin that is on this shell, excluding the shell's dominant bone. Near 1, a
    /// second bone would have nothing to move if the shell were rigid.
    float needed = 0;
};

struct Candidates {
    Csr<Candidate> of;              ///< For each node, its few likeliest bones, ascending.
    std::vector<float> radii;       ///< For each node, the distance to its likeliest bone.
    std::vector<ShellVote> shells;  ///< For each of the surface's shells.
};

/// `bvh` holds the graph's triangles.
Candidates find_candidates(Backend& backend, const Surface& surface, const Volume& volume, const SkinGraph& graph,
                           const Bvh& bvh, std::span<const Bone> bones);

}  // namespace sinew
