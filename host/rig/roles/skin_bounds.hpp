// Where each joint's skin lies.
#pragma once

#include <vector>

#include "core/box.hpp"
#include "rig/rig.hpp"

namespace sinew {

/// A third of the area of the triangles at each point.
std::vector<float> point_areas(std::span<const Vec3> points, std::span<const Triangle> triangles);

/// Some skin: its share of the whole area, and its centre.
struct Lump {
    float share = 0;
    Vec3 centre;

    void add(const Lump& other);
};

struct SkinBounds {
    std::vector<Lump> own;      ///< For each joint, the skin that it holds.
    std::vector<Lump> carried;  ///< With that of all the joints below it.
    Box box;
    std::vector<Lump> samples;  ///< The skin, point by point.
};

/// With no skin, each joint gets an even share, at its place. `carried` is left to `gather_skin_bounds`.
SkinBounds skin_bounds_of(const Skeleton& skeleton, const SkinView& skin);

/// Fills `carried`, by the rig's carriers.
void gather_skin_bounds(const Rig& rig, SkinBounds& flesh);

}  // namespace sinew
