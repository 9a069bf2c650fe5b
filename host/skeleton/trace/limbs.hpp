// Limbs that several plans have.
#pragma once

#include <string>

#include "skeleton/fit/skeleton_builder.hpp"

namespace sinew::skeleton {

/// The limb from its joint inside the flank, at about the height of the spine, to its tip.
Path hung_from_flank(const Space& space, const Limb& limb, float spine_height);

/// Moves a joint toward the skin, by the share of the way that is the length of `pull`. The thickness of a leg hides
/// how sharply its bones zigzag.
void set_toward(const Space& space, std::vector<Vec3>& corners, std::size_t joint, Vec3 pull);

/// Draws one side of a pelvis, from the spine to the socket of a leg, and returns its index.
int draw_girdle(SkeletonBuilder& builder, const std::string& role, Vec3 socket, int parent);

/// Draws a leg that stands on its toes.
void draw_hind_leg(SkeletonBuilder& builder, const Space& space, const Limb& leg, int parent);

/// Draws a wing named `stem`, with its bones toward the leading edge.
void draw_wing(SkeletonBuilder& builder, const Pair& wings, const std::string& stem);

/// Draws a plain chain down each limb of a pair, of as many bones from `least` to `most` as its bends call for.
void draw_chains(SkeletonBuilder& builder, const Pair& pair, const std::string& stem, int least, int most);

}  // namespace sinew::skeleton
