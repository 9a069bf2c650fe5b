// Things that stand apart in one model.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "surface/volume.hpp"

namespace sinew {

/// Shells that touch, with the small ones about them.
struct Group {
    Box box;  ///< In the body's space.
    float area = 0;
    bool on_floor = false;  ///< It reaches about as low as the largest group.
};

struct Grouping {
    std::vector<Group> groups;            ///< The largest first. Empty if all is one.
    std::vector<std::uint32_t> group_of;  ///< For each shell.
};

/// Only what may be a figure or a prop of its own makes a group: it is large, or stands on the floor beside the rest.
/// `ups` are the world's directions that may be up.
Grouping find_groups(const Surface& surface, const Volume& volume, std::span<const Vec3> ups);

/// How far apart two boxes are; 0 if they overlap.
float gap_between(const Box& a, const Box& b);

}  // namespace sinew
