#include "distance_block.hpp"

#include <unordered_map>

#include "parallel.hpp"

namespace sinew::print {
namespace {

/// Corner `k` of a cube has bits for x, y and z.
int corner_offset(const Grid& grid, int k) {
    return (k & 1) + grid.nx * ((k >> 1 & 1) + grid.ny * (k >> 2));
}

void add_strut(Block& block, std::span<const std::uint32_t> island, std::span<const std::uint32_t> mainland,
               float radius) {
    // Each end in turn moves to the cell that is nearest to the other.
    Vec3 from = block.centre(island[island.size() / 2]), to;
    const auto nearest = [&](std::span<const std::uint32_t> cells, Vec3 point) {
        std::pair<float, Vec3> best{Box::far, point};
        for (const std::uint32_t cell : cells) {
            const Vec3 at = block.centre(cell);
            if (squared_length(at - point) < best.first) best = {squared_length(at - point), at};
        }
        return best.second;
    };
    for (int round = 0; round < 2; ++round) {
        to = nearest(mainland, from);
        from = nearest(island, to);
    }
    const Vec3 margin = Vec3{1, 1, 1} * (radius + block.grid.spacing);
    for (const std::uint32_t cell : cells_in(block.grid, {lowest(from, to) - margin, highest(from, to) + margin})) {
        const Vec3 at = block.centre(cell);
        block.values[cell] = std::min(block.values[cell], distance(at, nearest_on_segment(at, from, to)) - radius);
    }
}

/// Marching tetrahedra (Doi and Koide, 1991). Unlike cubes, they have no ambiguous case, so the surface is manifold.
class Marcher {
public:
    explicit Marcher(const Block& block) : block_(block) {}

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
            hull.triangles.push_back(flipped ? Triangle{p, r, q} : Triangle{p, q, r});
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

    Hull hull;

private:
    std::uint32_t vertex(std::uint32_t in, std::uint32_t out) {
        constexpr float apart = 0.02F;  // Of an edge, so that no two vertices round to one in a file.
        const auto [at, added] = made_.try_emplace(std::uint64_t{in} << 32 | out, hull.points.size());
        if (added) {
            const float t = block_.values[in] / (block_.values[in] - block_.values[out]);
            hull.points.push_back(lerp(block_.centre(in), block_.centre(out), std::clamp(t, apart, 1 - apart)));
        }
        return at->second;
    }

    const Block& block_;
    std::unordered_map<std::uint64_t, std::uint32_t> made_;
};

}  // namespace

std::array<int, 14> linked_cells(const Grid& grid) {
    std::array<int, 14> offsets{};
    for (int k = 0; k < 7; ++k) offsets[k + 7] = -(offsets[k] = corner_offset(grid, k + 1));
    return offsets;
}

std::vector<std::uint32_t> cells_in(const Grid& grid, const Box& box) {
    const Cell low = cell_holding(grid, box.low), high = cell_holding(grid, box.high);
    std::vector<std::uint32_t> cells;
    for (int z = std::max(low.z, 1); z <= std::min(high.z, grid.nz - 2); ++z) {
        for (int y = std::max(low.y, 1); y <= std::min(high.y, grid.ny - 2); ++y) {
            for (int x = std::max(low.x, 1); x <= std::min(high.x, grid.nx - 2); ++x) {
                cells.push_back(cell_index(grid, {x, y, z}));
            }
        }
    }
    return cells;
}

Block filled_block(Backend& backend, const Hull& mesh, const TriangleTree& tree, const Grid& grid,
                   std::vector<int>& nearest) {
    const float cell_size = grid.spacing, far = 1.5F * cell_size;
    const auto staged = backend.stage(mesh.points, mesh.triangles);
    const std::vector<std::uint32_t> cells = backend.cells(*backend.voxelize(*staged, grid, {}));
    Block block{grid, std::vector(cell_count(grid), far)};
    for (const std::uint32_t cell : cells) block.values[cell] = -far;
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
        const std::optional<Foothold> near = tree.nearest(at, 2 * cell_size);
        const float gap = near ? distance(at, near->position) : 2 * cell_size;
        nearest[cell] = near ? static_cast<int>(near->triangle) : -1;
        // A cell that no triangle can touch is solid because it is hidden, as in the mouth of a hole.
        const bool inside = cell != air && (gap > 0.87F * cell_size || tree.blocks(block.centre(air), at));
        block.values[cell] = (inside ? -gap : gap) - 0.501F * cell_size;
        if (cell == air) block.values[cell] = std::max(block.values[cell], 0.0F);
    });
    return block;
}

std::vector<std::vector<std::uint32_t>> islands_of(const Grid& grid, std::span<const int> kinds) {
    const std::array<int, 14> links = linked_cells(grid);
    std::vector<std::vector<std::uint32_t>> islands;
    std::vector<char> seen(kinds.size());
    for (std::uint32_t first = 0; first < kinds.size(); ++first) {
        if (kinds[first] < 0 || seen[first] != 0) continue;
        std::vector<std::uint32_t>& island = islands.emplace_back(1, first);
        seen[first] = 1;
        for (std::size_t k = 0; k < island.size(); ++k) {
            for (const int link : links) {
                // A step off one face of the grid comes in at another, where all is air too.
                const std::uint32_t next = island[k] + link;
                if (next >= kinds.size() || seen[next] != 0 || kinds[next] != kinds[first]) continue;
                seen[next] = 1;
                island.push_back(next);
            }
        }
    }
    std::ranges::sort(
        islands, [](const auto& a, const auto& b) { return a.size() != b.size() ? a.size() > b.size() : a[0] < b[0]; });
    return islands;
}

Mending make_whole(Block& block, float strut_radius) {
    constexpr std::size_t speck = 30, most_struts = 100;  // Cells, and struts.
    const auto islands = [&](bool solid) {
        std::vector<int> kinds(block.values.size());
        std::ranges::transform(block.values, kinds.begin(), [&](float value) { return (value < 0) == solid ? 0 : -1; });
        return islands_of(block.grid, kinds);
    };
    const auto turn_over = [&](std::span<const std::uint32_t> cells) {
        for (const std::uint32_t cell : cells)
            block.values[cell] = std::copysign(block.grid.spacing, -block.values[cell]);
    };
    Mending mending;
    auto solids = islands(true);
    for (std::size_t k = 1; k < std::min(solids.size(), most_struts) && strut_radius > 0; ++k) {
        if (solids[k].size() <= speck) break;
        add_strut(block, solids[k], solids[0], strut_radius);
        solids[0].insert(solids[0].end(), solids[k].begin(), solids[k].end());
        ++mending.struts;
    }
    if (mending.struts > 0) solids = islands(true);
    for (std::size_t k = 1; k < solids.size(); ++k, ++mending.specks) turn_over(solids[k]);
    for (const std::vector<std::uint32_t>& air : islands(false)) {
        if (air[0] != 0) turn_over(air);
    }
    return mending;
}

Hull hull_of(const Block& block) {
    // Kuhn's six tetrahedra about the cube's diagonal, by their two other corners.
    constexpr std::pair<int, int> middles[] = {{1, 3}, {3, 2}, {2, 6}, {6, 4}, {4, 5}, {5, 1}};
    std::array<std::uint32_t, 8> at{};
    for (int k = 0; k < 8; ++k) at[k] = corner_offset(block.grid, k);
    Marcher marcher(block);
    for (std::uint32_t cell = 0; cell + at[7] < block.values.size(); ++cell) {
        int inside = 0;
        for (const std::uint32_t offset : at) inside += block.values[cell + offset] < 0 ? 1 : 0;
        if (inside == 0 || inside == 8) continue;
        for (const auto& [b, c] : middles) marcher.add({cell, cell + at[b], cell + at[c], cell + at[7]});
    }
    return std::move(marcher.hull);
}

}  // namespace sinew::print
