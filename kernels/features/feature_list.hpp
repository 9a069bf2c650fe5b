// The inputs of the weight network, for one node and one bone. tools/train reads their order from this file.
#pragma once

#include <cstdint>

#include "kernels/features/sources.hpp"

namespace sinew::features {

/// "The line" runs from the node to the bone's closest point. Lengths and areas enter as logarithms.
enum Feature : std::uint8_t {
    feature_distance,   ///< The line's length.
    feature_cosine,     ///< Between the normal and the direction from the bone.
    feature_facing,     ///< The logarithm of (1 + that) / 2.
    feature_detour,     ///< The path through the solid, over the line.
    feature_enclosed,   ///< The fraction of the bone that lies in the box of the node's shell.
    feature_narrowing,  ///< How much the solid narrows along the line: 0 for a cone, 1 for a gap.
    feature_outside,    ///< The fraction of the line that is outside the solid.
    feature_depth,      ///< The solid's radius at the bone.
    feature_occluded,   ///< 1 if the node's own shell crosses the line.
    feature_layered,    ///< 1 if another shell does.

    feature_before,         ///< The sine of the angle by which the node is behind the bone's head.
    feature_beyond,         ///< The same past its tail, if it has children.
    feature_tip,            ///< The same past the tail of a leaf.
    feature_past_end,       ///< 0 beside the bone, rising quickly to 1 past either end.
    feature_along,          ///< 0 level with the head, and 1 with the tail.
    feature_head_side,      ///< The sine of the node's angle to the plane that halves the bend at the head.
    feature_tail_side,      ///< The same at the tail.
    feature_head_nearness,  ///< The line's length over the distance to the head.
    feature_tail_nearness,  ///< The same for the tail.
    feature_axial_normal,   ///< The cosine between the normal and the bone.
    feature_side,           ///< Negative if the mirror plane lies between node and bone.

    feature_vote,           ///< A first weight, from distance, facing and detour alone.
    feature_excess,         ///< By those three, how much farther the bone is than the best.
    feature_runner_up,      ///< 0 for the best, rising quickly toward 1.
    feature_nearness,       ///< The shortest line of any candidate, over this one.
    feature_path_nearness,  ///< The same for paths.
    feature_votes_above,    ///< The node's votes for the bone's ancestors.
    feature_votes_below,    ///< For its descendants.
    feature_parent_vote,    ///< For its parent.

    feature_shell_fraction,  ///< The bone's share of the votes of the node's shell.
    feature_ownership,       ///< That over the greatest share.
    feature_bone_fraction,   ///< The shell's share of the bone's votes.
    feature_outlier,         ///< How much farther the node is than the rest of the bone's skin, or 0.
    feature_skin_radius,     ///< This and the next three are those of `BoneSkin`.
    feature_coverage,
    feature_one_sided,
    feature_sureness,

    feature_top_fraction,  ///< This and the next are those of `ShellVote`.
    feature_needed,
    feature_shell_area,
    feature_shell_size,  ///< Over the limb's radius.
    feature_coarseness,  ///< The shell's mean edge, over the limb's radius.
    feature_thickness,   ///< Near 1 on a bulky part, and 0 on a sheet.
    feature_contact,     ///< How closely the node lies on another shell.

    feature_traits,  ///< The first of `BoneShape::traits`.
    feature_count = feature_traits + bone_trait_count
};

}  // namespace sinew::features
