// Inputs for the kernels, shared by their tests and benchmarks. Whatever is random depends only on its seed.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "kernels/backend.hpp"

namespace sinew::problems {

/// The same numbers with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : state_(seed) {}

    std::uint32_t below(std::size_t limit) {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return static_cast<std::uint32_t>((state_ >> 32) * limit >> 32);
    }
    float between(float low, float high) { return low + (high - low) * static_cast<float>(below(1 << 24)) / (1 << 24); }
    Vec3 point(float low, float high) { return {between(low, high), between(low, high), between(low, high)}; }

private:
    std::uint64_t state_;
};

struct Shape {
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;

    /// Adds a surface over the unit square, as `across` × `up` quads.
    Shape& add_patch(int across, int up, const std::function<Vec3(float, float)>& place);
    Shape& add_ellipsoid(Vec3 centre, Vec3 radii, int rings);
    Shape& add_box(Vec3 low, Vec3 high);
};

/// A trunk, a head and four limbs that overlap, within the unit cube, with about so many triangles.
Shape figure(int triangles);

/// Triangles of every size, some reaching out of a cube of the given side.
Shape random_triangles(int count, float side, std::uint64_t seed);

/// Cells of size 1 from the origin.
inline Grid unit_grid(int nx, int ny, int nz) {
    return {{}, 1, nx, ny, nz};
}

/// The `cell_index` of each cell within the grid's outermost layer that passes a test, ascending.
std::vector<std::uint32_t> cells_where(const Grid& grid, const std::function<bool(Cell)>& test);

std::vector<Seed> random_seeds(std::size_t voxels, std::uint32_t sources, int each, std::uint64_t seed);

/// Ends the last row of a sparse matrix with these entries.
void add_row(SparseRows& rows, const std::vector<std::pair<std::uint32_t, double>>& entries);

/// Heat diffusion on a tube of `around` × `along` nodes with uneven links, where each band is held by one joint.
LinearSystem heated_tube(std::uint32_t around, std::uint32_t along, std::uint32_t joints);

/// The bending of a rod through `nodes` free points, between which `joints` evenly spread points are held: at 1 in
/// their own column and at 0 in the others. Unbounded, the rod swings below 0 between the points held at 0.
LinearSystem bent_rod(std::uint32_t nodes, std::uint32_t joints);

std::vector<Blend> random_blends(std::size_t count, std::uint32_t rows, std::uint64_t seed);

/// Weights that pass from joint to joint as y goes from 0 to 1.
Weights banded_weights(const std::vector<Vec3>& points, std::uint32_t joints, int influences);

/// Turns about z, with shifts.
std::vector<Affine> random_poses(std::size_t count, std::uint64_t seed);

}  // namespace sinew::problems
