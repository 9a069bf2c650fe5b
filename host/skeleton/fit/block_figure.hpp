// A person built of boxes. These lie flush with each other, so the solid has no limbs, and the boxes are read instead.
#pragma once

#include <optional>
#include <vector>

#include "skeleton/fit/skeleton_builder.hpp"

namespace sinew::skeleton {

/// The box of each shell, or of each cuboid in it if they share corners. Empty for a model of very many.
std::vector<Box> find_blocks(const Surface& surface);

/// In a figure's space. The limbs are the left ones.
struct BlockFigure {
    Box head, torso, arm, leg;
};

std::optional<BlockFigure> read_block_figure(const std::vector<Box>& blocks, const Space& space);

void draw_block_figure(SkeletonBuilder& builder, const BlockFigure& figure);

}  // namespace sinew::skeleton
