// Where each joint's skin lies.
#pragma once

#include <vector>

#include "core/box.hpp"
#include "rig/rig.hpp"

namespace sinew {

/// A third of the area of the triangles at each point.
std::vector<float> point_areas(std::span<const Vec3> points, std::span<const Triangle> triangles);

/// A patch of skin: its fraction of the total area, and its centroid.
struct SkinPatch {
    float share = 0;
    Vec3 centre;

    void add(const SkinPatch& other);
};

struct SkinBounds {
    std::vector<SkinPatch> own;      ///< For each joint, the skin that it holds.
    std::vector<SkinPatch> carried;  ///< With that of all the joints below it.
    Box box;
    std::vector<SkinPatch> samples;  ///< The skin, point by point.
};

/// With no skin, each joint gets an even share, at its place. `carried` is left to `gather_skin_bounds`.
SkinBounds skin_bounds_of(const Skeleton& skeleton, const SkinView& skin);

/// Fills `carried`, by the rig's carriers.
void gather_skin_bounds(const Rig& rig, SkinBounds& bounds);

}  // namespace sinew
