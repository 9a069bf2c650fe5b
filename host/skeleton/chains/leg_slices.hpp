// Level slices through a figure from its hips to its ankles, which tell its legs from what is worn round them.
#pragma once

#include <array>

#include "skeleton/chains/dressed_figure.hpp"

namespace sinew::chains {

/// Distances from a centre at even azimuths, the first straight ahead. 0 where nothing was met.
struct Outline {
    static constexpr std::size_t rays = 16;
    Vec3 centre;
    std::array<float, rays> radii{};

    /// The greater of the two rays beside the point.
    [[nodiscard]] float radius_toward(Vec3 point) const;
    /// Blended between those two.
    [[nodiscard]] float radius_at(Vec3 point) const;
    [[nodiscard]] float mean_radius() const;
    [[nodiscard]] Vec3 point_on(std::size_t ray) const;

    /// The ray at or before the point's azimuth.
    [[nodiscard]] std::size_t ray_before(Vec3 point) const;
};

struct LegSlice {
    std::array<Outline, 2> legs;  ///< Their own skin. Where the mesh has none, that which they have lower down.
    Outline outer;                ///< Round everything but the arms and a tail, from between the legs.
    bool spanned = false;         ///< The back runs from one leg to the other, with no gap and no deep groove.
};

/// Evenly spaced, from the hips down.
std::vector<LegSlice> leg_slices(const DressedFigure& figure);

/// The slice at or next above this height, or the nearest.
std::size_t slice_above(std::span<const LegSlice> slices, float height);

/// Whether the point lies clear of both legs' own skin.
bool is_off_legs(std::span<const LegSlice> slices, Vec3 point);

}  // namespace sinew::chains
