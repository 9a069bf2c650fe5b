// What speaks for and against a bone holding a piece of skin.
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

/// Measures of one bone as seen from one node. "The line" runs straight from the node to the bone's nearest point.
enum Cue : std::uint8_t {
    cue_one,        ///< 1.
    cue_distance,   ///< The log of the line's length, over `typical_radius`.
    cue_facing,     ///< The log of (1 + cos) / 2, where cos compares the outward normal with the way from the bone.
    cue_slant,      ///< 1 − cos.
    cue_detour,     ///< The log of the path through the solid, over the line.
    cue_runner_up,  ///< 0 for the nearest bone by distance, facing and detour, and soon 1 for any other.
    cue_past_end,   ///< 0 beside the bone, and soon 1 past either end.
    cue_beyond,     ///< The sine of the angle by which the node lies beyond the bone's tail, if the limb goes on.
    cue_tip,        ///< The same, if the limb ends there.
    cue_outlier,    ///< The log of how much farther off the node is than the bone's usual skin, or 0.
    cue_enclosed,   ///< The share of the bone that lies in the box of the node's shell.
    cue_neck,       ///< How much the solid narrows along the line, from 0 for a cone to 1 for air.
    cue_depth,      ///< The log of the solid's radius at the bone, over `typical_radius`.
    cue_held,       ///< The share of the node's shell that is nearest to the bone.
    cue_hidden,     ///< 1 if any triangle cuts the line.
    cue_count
};
using Cues = std::array<float, cue_count>;

/// Of a limb, in body lengths. It only centres the logarithms.
inline constexpr float typical_radius = 0.04F;

struct Candidate {
    std::uint32_t bone = 0;
    float vote = 0;  ///< A first guess at its share of the node, by distance, facing and detour alone.
    Cues cues{};
};

/// How a first guess shares a shell between bones.
struct ShellVote {
    float area = 0;
    /// The greatest share of any bone's skin that lies on this shell, leaving out the bone that holds most of it.
    /// Near 1, a second bone would have nothing to move if the shell were rigid.
    float needed = 0;
};

struct Candidates {
    Csr<Candidate> of;              ///< For each node, its few likeliest bones, ascending.
    std::vector<float> radii;       ///< For each node, the distance to its likeliest bone.
    std::vector<ShellVote> shells;  ///< For each of the surface's shells.
};

/// `tree` holds the graph's triangles.
Candidates find_candidates(Backend& backend, const Surface& surface, const Volume& volume, const SkinGraph& graph,
                           const Bvh& tree, std::span<const Bone> bones);

}  // namespace sinew
