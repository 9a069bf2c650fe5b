// Where each joint's skin lies.
#pragma once

#include <vector>

#include "box.hpp"
#include "puppet.hpp"

namespace sinew {

/// A third of the area of the triangles at each point.
std::vector<float> point_areas(std::span<const Vec3> points, std::span<const Triangle> triangles);

/// Some skin: its share of the whole area, and its centre.
struct Lump {
    float share = 0;
    Vec3 centre;

    void add(const Lump& other);
};

struct Flesh {
    std::vector<Lump> own;      ///< For each joint, the skin that it holds.
    std::vector<Lump> carried;  ///< With that of all the joints below it.
    Box box;
    std::vector<Lump> samples;  ///< The skin, point by point.
};

/// With no skin, each joint gets an even share, at its place. `carried` is left to `gather_flesh`.
Flesh flesh_of(const Skeleton& skeleton, const SkinView& skin);

/// Fills `carried`, by the puppet's carriers.
void gather_flesh(const Puppet& puppet, Flesh& flesh);

}  // namespace sinew
