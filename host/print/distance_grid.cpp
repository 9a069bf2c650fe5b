#include "print/distance_grid.hpp"

#include <unordered_map>
#include <utility>

#include "core/mesh.hpp"
#include "kernels/backend.hpp"
#include "kernels/parallel.hpp"

namespace sinew::print {
namespace {

/// Corner `k` of a cube has bits for x, y and z.
int corner_offset(const Grid& grid, int k) {
    return (k & 1) + grid.nx * ((k >> 1 & 1) + grid.ny * (k >> 2));
}

/// The voxels are solid wherever few rays escape, which mends holes, but also fills a box or a
/// keyhole. This clears what lies open to the air and in front of its nearest triangle, if the winding can be trusted.
void clear_false_interior(DistanceGrid& block, const SolidMesh& mesh, const Bvh& tree,
                          std::vector<std::uint32_t>& cells) {
    const float cell_size = block.grid.spacing;
    const std::array steps{
        1, -1, block.grid.nx, -block.grid.nx, block.grid.nx * block.grid.ny, -block.grid.nx * block.grid.ny};
    std::vector<std::uint32_t> waiting, cleared;
    std::ranges::copy_if(cells, std::back_inserter(waiting), [&](std::uint32_t cell) {
        return std::ranges::any_of(steps, [&](int step) { return block.values[cell + step] > 0; });
    });
    // What is cleared is a small fraction of the solid, unless this is the inside of a shell that is wound inside out.
    const std::size_t too_many = cells.size() / 8;
    for (std::size_t k = 0; k < waiting.size() && cleared.size() <= too_many; ++k) {
        const std::uint32_t cell = waiting[k];
        const Vec3 at = block.centre(cell);
        if (block.values[cell] > 0 || tree.nearest(at, 0.87F * cell_size)) continue;
        const std::optional<ClosestPoint> near = tree.nearest(at, 40 * cell_size);
        if (!near || dot(normalized(area_normal(mesh.points, mesh.triangles[near->triangle])),
                         normalized(at - near->position)) < 0.3F)
            continue;
        block.values[cell] = -block.values[cell];
        cleared.push_back(cell);
        for (const int step : steps) waiting.push_back(cell + step);
    }
    if (cleared.size() > too_many) {
        for (const std::uint32_t cell : cleared) block.values[cell] = -block.values[cell];
    }
    std::erase_if(cells, [&](std::uint32_t cell) { return block.values[cell] > 0; });
}

/// Marching tetrahedra (Doi and Koide, 1991). Unlike cubes, they have no ambiguous case, so the surface is manifold.
class MarchingTetrahedra {
public:
    explicit MarchingTetrahedra(const DistanceGrid& block) : block_(block) {}

    /// The corners are in right-handed order.
    void add(std::array<std::uint32_t, 4> corners) {
        int inside = 0;
        bool flipped = false;
        for (int k = 0; k < 4; ++k) {
            if (block_.values[corners[k]] >= 0) continue;
            flipped ^= k != inside;
            std::swap(corners[k], corners[inside++]);
        }
        const auto [a, b, c, d] = corners;
        const auto face = [&](std::uint32_t p, std::uint32_t q, std::uint32_t r) {
            mesh.triangles.push_back(flipped ? Triangle{p, r, q} : Triangle{p, q, r});
        };
        if (inside == 1) {
            const std::array at{vertex(a, b), vertex(a, c), vertex(a, d)};
            face(at[0], at[1], at[2]);
        } else if (inside == 2) {
            const std::array at{vertex(a, c), vertex(a, d), vertex(b, d), vertex(b, c)};
            face(at[0], at[1], at[2]);
            face(at[0], at[2], at[3]);
        } else if (inside == 3) {
            const std::array at{vertex(a, d), vertex(b, d), vertex(c, d)};
            face(at[0], at[1], at[2]);
        }
    }

    SolidMesh mesh;

private:
    std::uint32_t vertex(std::uint32_t in, std::uint32_t out) {
        constexpr float apart = 0.02F;  // Of an edge, so that no two vertices round to one in a file.
        const auto [at, added] = made_.try_emplace(std::uint64_t{in} << 32 | out, mesh.points.size());
        if (added) {
            const float t = block_.values[in] / (block_.values[in] - block_.values[out]);
            mesh.points.push_back(lerp(block_.centre(in), block_.centre(out), std::clamp(t, apart, 1 - apart)));
        }
        return at->second;
    }

    const DistanceGrid& block_;
    std::unordered_map<std::uint64_t, std::uint32_t> made_;
};

}  // namespace

std::array<int, 14> linked_cells(const Grid& grid) {
    std::array<int, 14> offsets{};
    for (int k = 0; k < 7; ++k) offsets[k + 7] = -(offsets[k] = corner_offset(grid, k + 1));
    return offsets;
}

Grid part_of(const Grid& whole, const Box& box) {
    const Cell low = cell_holding(whole, highest(box.low, cell_centre(whole, {})));
    const Cell high =
        cell_holding(whole, lowest(box.high, cell_centre(whole, {whole.nx - 1, whole.ny - 1, whole.nz - 1})));
    const Vec3 corner = cell_centre(whole, low) - Vec3{0.5F, 0.5F, 0.5F} * whole.spacing;
    return {corner, whole.spacing, high.x - low.x + 1, high.y - low.y + 1, high.z - low.z + 1};
}

DistanceGrid signed_distances(Backend& backend, const SolidMesh& mesh, const Bvh& tree, const Grid& grid,
                              std::vector<int>& nearest) {
    const float cell_size = grid.spacing, far = 1.5F * cell_size;
    const auto staged = backend.stage(mesh.points, mesh.triangles);
    std::vector<std::uint32_t> cells = backend.cells(*backend.voxelize(*staged, grid, {}));
    DistanceGrid block{grid, std::vector(cell_count(grid), far)};
    for (const std::uint32_t cell : cells) block.values[cell] = -far;
    clear_false_interior(block, mesh, tree, cells);
    // Each cell at the surface, with the nearest empty cell that it is linked to, or itself if it is empty.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> rim;
    nearest.assign(block.values.size(), -1);
    const auto note = [&](std::uint32_t cell, std::uint32_t air) {
        if (nearest[cell] < 0) rim.emplace_back(cell, air);
        nearest[cell] = 0;
    };
    for (const int corner : {1, 2, 4, 3, 5, 6, 7}) {
        const int step = corner_offset(grid, corner);
        for (const std::uint32_t cell : cells) {
            for (const std::uint32_t next : {cell + step, cell - step}) {
                if (block.values[next] < 0) continue;
                note(cell, next);
                note(next, next);
            }
        }
    }
    parallel_each(rim.size(), 512, [&](std::size_t k) {
        const auto [cell, air] = rim[k];
        const Vec3 at = block.centre(cell);
        const std::optional<ClosestPoint> near = tree.nearest(at, 2 * cell_size);
        const float gap = near ? distance(at, near->position) : 2 * cell_size;
        nearest[cell] = near ? static_cast<int>(near->triangle) : -1;
        // A cell that no triangle can touch is solid because it is hidden, as in the mouth of a hole.
        const bool inside = cell != air && (gap > 0.87F * cell_size || tree.blocks(block.centre(air), at));
        block.values[cell] = (inside ? -gap : gap) - 0.501F * cell_size;
        if (cell == air) block.values[cell] = std::max(block.values[cell], 0.0F);
    });
    return block;
}

SolidMesh extract_surface(const DistanceGrid& block) {
    // Kuhn's six tetrahedra about the cube's diagonal, by their two other corners.
    constexpr std::pair<int, int> middles[] = {{1, 3}, {3, 2}, {2, 6}, {6, 4}, {4, 5}, {5, 1}};
    std::array<std::uint32_t, 8> at{};
    for (int k = 0; k < 8; ++k) at[k] = corner_offset(block.grid, k);
    MarchingTetrahedra tetrahedra(block);
    const auto signs_from = [&](std::uint32_t cell) {
        const auto sign = [&](int corner) { return static_cast<int>(block.values[cell + at[corner]] < 0); };
        return sign(0) + sign(2) + sign(4) + sign(6);
    };
    for (std::uint32_t cell = 0, ahead = 0; cell + at[7] < block.values.size(); ++cell) {
        const std::uint32_t behind = std::exchange(ahead, signs_from(cell + 1)), inside = behind + ahead;
        if (inside == 0 || inside == 8) continue;
        for (const auto& [b, c] : middles) tetrahedra.add({cell, cell + at[b], cell + at[c], cell + at[7]});
    }
    return std::move(tetrahedra.mesh);
}

}  // namespace sinew::print
