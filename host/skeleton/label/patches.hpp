// A surface as the network reads it. tools/train/samples.py cuts the same patches.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/network/network.hpp"
#include "surface/surface_samples.hpp"

namespace sinew::shape {

inline constexpr std::size_t network_points = 768;

/// `network_points` of the samples, mapped by the rotation or reflection `to_view`, and at most one from each cell of
/// a lattice, so that layered skin counts once. The choice depends on `seed` and the shape, and not on its triangles.
std::vector<SurfaceSample> thin_samples(std::span<const SurfaceSample> samples, const Affine& to_view,
                                        std::uint32_t seed);

/// Spreads the tokens by farthest point sampling from the first point, and gives each its nearest neighbours.
SurfacePatches cut_patches(std::span<const SurfaceSample> points);

}  // namespace sinew::shape
