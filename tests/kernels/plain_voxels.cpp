#include <algorithm>
#include <array>
#include <queue>

#include "kernels/bit_grid.hpp"
#include "tests/kernels/plain.hpp"

namespace sinew::plain {
namespace {

using Point = std::array<double, 3>;

Point minus(const Point& a, const Point& b) {
    return {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
}

Point crossed(const Point& a, const Point& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

bool touches(const std::array<Point, 3>& corners, const Point& centre, double half) {
    const auto separates = [&](const Point& axis) {
        const auto along = [&](int k) {
            const Point p = minus(corners[k], centre);
            return p[0] * axis[0] + p[1] * axis[1] + p[2] * axis[2];
        };
        const auto [low, high] = std::minmax({along(0), along(1), along(2)});
        const double reach = half * (std::abs(axis[0]) + std::abs(axis[1]) + std::abs(axis[2]));
        return low > reach || high < -reach;
    };
    if (separates(crossed(minus(corners[1], corners[0]), minus(corners[2], corners[0])))) return false;
    for (const Point& axis : {Point{1, 0, 0}, Point{0, 1, 0}, Point{0, 0, 1}}) {
        if (separates(axis)) return false;
        for (int k = 0; k < 3; ++k) {
            if (separates(crossed(axis, minus(corners[k], corners[(k + 1) % 3])))) return false;
        }
    }
    return true;
}

/// For each of a cell's 26 neighbours, what to add to its index, and on how many axes it differs.
std::vector<std::pair<int, int>> neighbours(const Grid& grid) {
    std::vector<std::pair<int, int>> steps;
    for (int k = 0; k < 27; ++k) {
        const int x = k % 3 - 1, y = k / 3 % 3 - 1, z = k / 9 - 1;
        if (k != 13) steps.emplace_back(x + grid.nx * (y + grid.ny * z), x * x + y * y + z * z);
    }
    return steps;
}

}  // namespace

std::vector<std::uint32_t> touched_cells(const problems::Shape& shape, const Grid& grid, double margin) {
    std::vector<char> touched(cell_count(grid));
    const auto place = [&](Vec3 point) {
        const Vec3 at = (point - grid.origin) / grid.spacing;
        return Point{at.x, at.y, at.z};
    };
    const Vec3 slack = Vec3{1, 1, 1} * static_cast<float>((std::abs(margin) + 1e-3) * grid.spacing);
    for (const Triangle& triangle : shape.triangles) {
        const Vec3 a = shape.points[triangle.a], b = shape.points[triangle.b], c = shape.points[triangle.c];
        const std::array corners{place(a), place(b), place(c)};
        const Cell low = cell_holding(grid, lowest(lowest(a, b), c) - slack);
        const Cell high = cell_holding(grid, highest(highest(a, b), c) + slack);
        for (int z = std::max(low.z, 0); z <= std::min(high.z, grid.nz - 1); ++z) {
            for (int y = std::max(low.y, 0); y <= std::min(high.y, grid.ny - 1); ++y) {
                for (int x = std::max(low.x, 0); x <= std::min(high.x, grid.nx - 1); ++x) {
                    char& cell = touched[cell_index(grid, {x, y, z})];
                    if (cell == 0 && touches(corners, {x + 0.5, y + 0.5, z + 0.5}, 0.5 + margin)) cell = 1;
                }
            }
        }
    }
    return problems::cells_where(grid, [&](Cell cell) { return touched[cell_index(grid, cell)] != 0; });
}

std::vector<std::uint32_t> filled_cells(const Grid& grid, std::span<const std::uint32_t> surface) {
    std::vector<std::uint32_t> inner = problems::cells_where(grid, [](Cell) { return true; });
    std::vector<std::uint8_t> solid(cell_count(grid)), stopped(solid.size());
    for (const std::uint32_t cell : surface) solid[cell] = 1;
    for (const int allowed : {3, 1}) {
        std::vector<std::uint8_t> escapes(solid.size());
        for (const auto& [step, axes] : neighbours(grid)) {
            for (std::size_t k = 0; k < inner.size(); ++k) {
                const std::uint32_t cell = inner[step < 0 ? k : inner.size() - 1 - k];
                stopped[cell] = solid[cell + step] | stopped[cell + step];
                escapes[cell] += 1 - stopped[cell];
            }
        }
        for (const std::uint32_t cell : inner) solid[cell] |= escapes[cell] <= allowed;
    }
    std::erase_if(inner, [&](std::uint32_t cell) { return solid[cell] == 0; });
    return inner;
}

std::vector<std::uint32_t> squared_depths(const Grid& grid, std::span<const std::uint32_t> cells) {
    std::vector<std::uint32_t> field(cell_count(grid)), depths(cells.size());
    for (const std::uint32_t cell : cells) field[cell] = 3 * max_grid_side * max_grid_side;
    for (const auto& [stride, side] : {std::pair{1, grid.nx}, {grid.nx, grid.ny}, {grid.nx * grid.ny, grid.nz}}) {
        for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) {
            const int own = static_cast<int>(cells[voxel]) / stride % side;
            depths[voxel] = field[cells[voxel]];
            for (int k = -own; k < side - own; ++k) {
                depths[voxel] = std::min(depths[voxel], field[cells[voxel] + k * stride] + k * k);
            }
        }
        for (std::size_t voxel = 0; voxel < cells.size(); ++voxel) field[cells[voxel]] = depths[voxel];
    }
    return depths;
}

std::vector<std::uint16_t> geodesics(const Grid& grid, std::span<const std::uint32_t> cells,
                                     std::span<const Seed> seeds, std::uint32_t sources) {
    constexpr int step_costs[] = {0, face_step, edge_step, corner_step};
    const auto steps = neighbours(grid);
    std::vector<std::uint16_t> costs(cells.size() * sources), field(cell_count(grid));  // Nothing improves on air's 0.
    for (std::uint32_t source = 0; source < sources; ++source) {
        for (const std::uint32_t cell : cells) field[cell] = unreached;
        std::priority_queue<std::pair<int, std::uint32_t>> queue;
        const auto offer = [&](std::uint32_t cell, int cost) {
            if (cost >= field[cell]) return;
            field[cell] = static_cast<std::uint16_t>(cost);
            queue.emplace(-cost, cell);
        };
        for (const Seed& seed : seeds) {
            if (seed.source == source) offer(cells[seed.voxel], seed.cost);
        }
        while (!queue.empty()) {
            const auto [negated, cell] = queue.top();
            queue.pop();
            if (-negated > field[cell]) continue;
            for (const auto& [step, axes] : steps) offer(cell + step, step_costs[axes] - negated);
        }
        for (std::size_t voxel = 0; voxel < cells.size(); ++voxel)
            costs[voxel * sources + source] = field[cells[voxel]];
    }
    return costs;
}

}  // namespace sinew::plain
