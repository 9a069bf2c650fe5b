// Surface nets (Gibson, 1998): a vertex in each cell that the surface crosses, and a quad across each edge that it
// cuts. Only blocks near the surface are sampled, each against the shapes near it, so the cost follows the triangle
// count.
#include "datasets/surface_nets.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>

#include "core/weight_rows.hpp"
#include "datasets/shading.hpp"
#include "kernels/parallel.hpp"

namespace sinew::datasets {
namespace {

/// In cells along a side: a tile is one task, and is halved down to blocks, which are sampled whole.
constexpr int tile_side = 32, block_side = 4;

/// In cells. A tube of over half a cell's diagonal always holds an unbroken run of samples.
constexpr float least_radius = 0.9F;

using CellCoordinates = std::array<int, 3>;

/// A cell that the surface crosses.
struct Crossing {
    std::uint64_t key = 0;
    Vec3 point;
    unsigned inside = 0;  ///< A bit for each corner; bits 0, 1 and 2 of a corner's number are its x, y and z.
    const std::vector<Shape>* near = nullptr;
};

constexpr std::array<std::uint64_t, 3> key_steps = {1, 1ULL << 20, 1ULL << 40};

CellCoordinates corner_of(CellCoordinates low, int corner, int side) {
    return {low[0] + (corner & 1) * side, low[1] + (corner >> 1 & 1) * side, low[2] + (corner >> 2) * side};
}

Vec3 to_vector(CellCoordinates coordinates) {
    return {static_cast<float>(coordinates[0]), static_cast<float>(coordinates[1]), static_cast<float>(coordinates[2])};
}

/// The crossings of a field at one cell size, in the order of their keys.
class Net {
public:
    Net(std::span<const Shape> shapes, float spacing) : spacing_(spacing) {
        std::vector<Shape> thick;
        for (const Shape& shape : shapes) {
            thick.push_back(thickened(shape, least_radius * spacing));
            reach_ = std::max(reach_, 1.5F * shape.style.blend + 3 * spacing);
        }
        // Samples lie at whole multiples of the spacing, so a body that mirrors in x = 0 gets a mesh that does.
        const Box box = bounds(thick);
        const Vec3 low = box.low / spacing, size = box.size() / spacing;
        origin_ = {std::floor(low.x) - 2, std::floor(low.y) - 2, std::floor(low.z) - 2};
        const auto tiles_in = [](float cells) { return (static_cast<int>(cells) + 5) / tile_side + 1; };
        const int nx = tiles_in(size.x), ny = tiles_in(size.y), nz = tiles_in(size.z);
        tiles_.resize(static_cast<std::size_t>(nx) * ny * nz);
        parallel_each(tiles_.size(), 1, [&](std::size_t index) {
            const int k = static_cast<int>(index);
            descend(thick, {k % nx * tile_side, k / nx % ny * tile_side, k / nx / ny * tile_side}, tile_side,
                    tiles_[k]);
        });
        for (Tile& tile : tiles_) {
            crossings.insert(crossings.end(), tile.crossings.begin(), tile.crossings.end());
            tile.crossings = {};
        }
        std::ranges::sort(crossings, {}, &Crossing::key);
    }

    /// Moves a crossing's point onto the surface, which keeps thin limbs from shrinking, and returns the normal there.
    Vec3 project_to_surface(Crossing& crossing) const {
        const auto at = [&](Vec3 offset) { return field_at(*crossing.near, crossing.point + offset, reach_); };
        const float step = spacing_ / 2;
        const Vec3 slope = Vec3{at({step, 0, 0}) - at({-step, 0, 0}), at({0, step, 0}) - at({0, -step, 0}),
                                at({0, 0, step}) - at({0, 0, -step})} /
                           (2 * step);
        if (squared_length(slope) == 0) return {0, 1, 0};
        crossing.point -= normalized(slope) * std::clamp(at({}) / length(slope), -0.3F * spacing_, 0.3F * spacing_);
        return normalized(slope);
    }

    [[nodiscard]] float spacing() const { return spacing_; }

    std::vector<Crossing> crossings;

private:
    struct Tile {
        std::vector<Crossing> crossings;
        std::vector<std::unique_ptr<std::vector<Shape>>> shape_lists;
    };

    [[nodiscard]] Vec3 world(Vec3 cells) const { return (origin_ + cells) * spacing_; }

    void descend(const std::vector<Shape>& shapes, CellCoordinates low, int side, Tile& tile) const {
        const float half = static_cast<float>(side) / 2;
        const Vec3 centre = world(to_vector(low) + Vec3{half, half, half});
        const float radius = steepest * std::sqrt(3.0F) * half * spacing_;
        if (std::abs(field_at(shapes, centre, reach_ + radius)) > radius + spacing_ / 2) return;
        if (side == block_side) {
            sample_block(shapes, low, tile);
            return;
        }
        auto& near = *tile.shape_lists.emplace_back(std::make_unique<std::vector<Shape>>());
        for (const Shape& shape : shapes) {
            if (signed_distance(shape, centre) < reach_ + radius) near.push_back(shape);
        }
        for (int corner = 0; corner < 8; ++corner) descend(near, corner_of(low, corner, side / 2), side / 2, tile);
    }

    void sample_block(const std::vector<Shape>& shapes, CellCoordinates low, Tile& tile) const {
        constexpr int n = block_side + 1;
        std::array<float, static_cast<std::size_t>(n) * n * n> samples{};
        for (int k = 0; k < n * n * n; ++k) {
            const CellCoordinates coordinates{low[0] + k % n, low[1] + k / n % n, low[2] + k / n / n};
            samples[k] = field_at(shapes, world(to_vector(coordinates)), reach_);
        }
        for (int k = 0; k < block_side * block_side * block_side; ++k) {
            const CellCoordinates cell{k % block_side, k / block_side % block_side, k / block_side / block_side};
            std::array<float, 8> values{};
            Crossing crossing{.near = &shapes};
            for (int corner = 0; corner < 8; ++corner) {
                const CellCoordinates coordinates = corner_of(cell, corner, 1);
                values[corner] = samples[coordinates[0] + n * (coordinates[1] + n * coordinates[2])];
                if (values[corner] < 0) crossing.inside |= 1U << corner;
            }
            if (crossing.inside == 0 || crossing.inside == 0xFF) continue;
            for (int axis = 0; axis < 3; ++axis) crossing.key += key_steps[axis] * (low[axis] + cell[axis]);
            crossing.point = world(to_vector(low) + to_vector(cell) + mean_of_cuts(values));
            tile.crossings.push_back(crossing);
        }
    }

    /// Within a unit cell.
    static Vec3 mean_of_cuts(const std::array<float, 8>& values) {
        Vec3 sum;
        float cuts = 0;
        for (int from = 0; from < 8; ++from) {
            for (const int to : {from | 1, from | 2, from | 4}) {
                if ((values[from] < 0) == (values[to] < 0)) continue;
                sum += lerp(to_vector(corner_of({}, from, 1)), to_vector(corner_of({}, to, 1)),
                            values[from] / (values[from] - values[to]));
                ++cuts;
            }
        }
        return sum / cuts;
    }

    float spacing_, reach_ = 0;
    Vec3 origin_;  ///< In cells.
    std::vector<Tile> tiles_;
};

/// A net has two triangles a vertex, and its count goes with the inverse square of the spacing. Thickening bends that
/// law, so the spacing is corrected until the count is near.
std::unique_ptr<Net> net_with(std::span<const Shape> shapes, int triangles) {
    constexpr float tolerance = 0.03F, trial_triangles = 30'000, first_trial_cells = 40;
    constexpr int most_trials = 8;
    auto net = std::make_unique<Net>(shapes, bounds(shapes).longest_side() / first_trial_cells);
    for (int trial = 0; trial < most_trials; ++trial) {
        const float count = 2 * static_cast<float>(net->crossings.size());
        auto wanted = static_cast<float>(triangles);
        if (std::abs(count / wanted - 1) < tolerance) break;
        if (trial == 0) wanted = std::min(wanted, trial_triangles);
        const float spacing = net->spacing() * std::sqrt(count / wanted);
        net.reset();
        net = std::make_unique<Net>(shapes, spacing);
    }
    return net;
}

std::vector<Triangle> triangles_of(const std::vector<Crossing>& crossings) {
    std::vector<Triangle> triangles;
    triangles.reserve(2 * crossings.size());
    for (std::uint32_t a = 0; a < crossings.size(); ++a) {
        const Crossing& crossing = crossings[a];
        const auto back = [&](std::uint64_t steps) {
            const auto found = std::ranges::lower_bound(crossings, crossing.key - steps, {}, &Crossing::key);
            return static_cast<std::uint32_t>(found - crossings.begin());
        };
        const unsigned inside = crossing.inside & 1U;
        for (int axis = 0; axis < 3; ++axis) {
            if ((crossing.inside >> (1 << axis) & 1U) == inside) continue;
            const std::uint64_t u = key_steps[(axis + 1) % 3], v = key_steps[(axis + 2) % 3];
            const std::uint32_t b = back(inside != 0 ? u : v), c = back(u + v), d = back(inside != 0 ? v : u);
            if (distance(crossing.point, crossings[c].point) < distance(crossings[b].point, crossings[d].point)) {
                triangles.insert(triangles.end(), {{a, b, c}, {a, c, d}});
            } else {
                triangles.insert(triangles.end(), {{a, b, d}, {b, c, d}});
            }
        }
    }
    return triangles;
}

}  // namespace

void mesh_field(std::span<const Shape> shapes, int triangles, Creature& creature) {
    const std::unique_ptr<Net> net = net_with(shapes, triangles);
    const std::size_t count = net->crossings.size();
    creature.mesh.points.resize(count);
    creature.normals.resize(count);
    creature.colours.resize(count);
    creature.weights = zero_weights(count, known_influences);
    parallel_each(count, 1024, [&](std::size_t k) {
        Crossing& crossing = net->crossings[k];
        creature.normals[k] = net->project_to_surface(crossing);
        creature.mesh.points[k] = crossing.point;
        creature.colours[k] = colour_at(*crossing.near, crossing.point, net->spacing());
        compute_point_weights(*crossing.near, crossing.point, creature.weights, k);
    });
    creature.mesh.triangles = triangles_of(net->crossings);
}

}  // namespace sinew::datasets
