// A field on the skin that says, for each limb, how much better the limb explains a point than all other bones do. Its
// zero line runs round the shoulder or the hip, and down the crease of any bridge.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "skeleton/separation/limb_lines.hpp"
#include "surface/winding.hpp"

namespace sinew {

/// A surface that knows which way it faces.
struct FacedSkin {
    const Surface& surface;
    VertexTriangles fans;
    std::vector<std::int8_t> signs;
    std::vector<Vec3> normals;

    template <typename Visit>
    void each_neighbour(std::uint32_t point, const Visit& visit) const {
        for (const std::uint32_t index : fans[point]) {
            const Triangle& t = surface.triangles[index];
            for (const std::uint32_t corner : {t.a, t.b, t.c}) {
                if (corner != point) visit(corner);
            }
        }
    }
};

FacedSkin faced_skin(const Surface& surface, const Volume& volume);

/// About 1 for skin that lies at the rod's radius and faces away from it. The facing is what finds a crease.
float misfit(const Rod& rod, Vec3 point, Vec3 normal);

/// The least misfit of the trunk, then of each of up to four limbs.
using Misfits = std::array<float, 5>;
std::vector<Misfits> misfits_of(const FacedSkin& skin, const LimbLines& lines);

/// For each point. Positive on the limb.
std::vector<float> limb_field(const FacedSkin& skin, std::span<const Misfits> misfits, int limb);

}  // namespace sinew
