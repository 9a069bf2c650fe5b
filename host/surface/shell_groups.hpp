// Segmentation of a model into separate figures and props.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "surface/volume.hpp"

namespace sinew {

/// Shells that touch, and the small shells near them.
struct Group {
    Box box;  ///< In body space.
    float area = 0;
    bool on_floor = false;  ///< It reaches about as low as the largest group.
};

struct Grouping {
    std::vector<Group> groups;            ///< Largest first. Empty if there is only one group.
    std::vector<std::uint32_t> group_of;  ///< For each shell.
};

/// A set of touching shells forms a group if it is large, or stands on the floor beside the largest. `ups` are the
/// candidate up directions, in world space.
Grouping find_groups(const Surface& surface, const Volume& volume, std::span<const Vec3> ups);

/// 0 if the boxes overlap.
float box_distance(const Box& a, const Box& b);

}  // namespace sinew
