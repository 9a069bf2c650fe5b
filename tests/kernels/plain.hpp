// Each kernel as a textbook would write it: scalar, on one thread, and sharing no algorithm with a backend.
// The tests take these as the truth, and the benchmarks as the baseline.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tests/kernels/problems.hpp"

namespace sinew::plain {

/// The cells that a triangle touches when each is grown by `margin` cells, by the separating axis test.
std::vector<std::uint32_t> touched_cells(const problems::Shape& shape, const Grid& grid, double margin);

/// The given cells and those that they hide, by the vote that votes.hpp describes.
std::vector<std::uint32_t> filled_cells(const Grid& grid, std::span<const std::uint32_t> surface);

std::vector<std::uint32_t> squared_depths(const Grid& grid, std::span<const std::uint32_t> cells);

/// Dijkstra's algorithm for each source in turn, as voxels × sources.
std::vector<std::uint16_t> geodesics(const Grid& grid, std::span<const std::uint32_t> cells,
                                     std::span<const Seed> seeds, std::uint32_t sources);

/// As rows × columns. Conjugate gradients on each column in turn; with bounds, projected over-relaxation.
std::vector<float> solve(const LinearSystem& system);

Weights strongest(std::span<const float> table, std::uint32_t columns, std::span<const Blend> blends, int influences);

std::vector<Vec3> skin(std::span<const Vec3> points, const Weights& weights, std::span<const Affine> poses,
                       std::uint32_t joints);

std::vector<Distortion> distortion(const problems::Shape& shape, const Weights& weights, std::span<const Affine> poses,
                                   std::uint32_t joints);

}  // namespace sinew::plain
