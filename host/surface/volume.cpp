#include "surface/volume.hpp"

#include <algorithm>
#include <cstdlib>

#include "kernels/backend.hpp"
#include "surface/staged_surface.hpp"
#include "surface/voxel_bridges.hpp"

namespace sinew {
namespace {

/// A grid about the surface's box, with an odd number of cells on each side, so that its middle is a cell's centre.
Grid grid_around(const Surface& surface, int resolution) {
    // A fractional cell count keeps the flat ends of a box off the cell boundaries.
    const float spacing = 1 / (static_cast<float>(resolution) + 0.37F);
    const Vec3 reach = highest(surface.box.high, -surface.box.low);
    const auto cells = [&](float half) {
        return std::min(2 * static_cast<int>(half / spacing + 0.51F) + 3, max_grid_side - 1);
    };
    Grid grid{{}, spacing, cells(reach.x), cells(reach.y), cells(reach.z)};
    grid.origin =
        Vec3{static_cast<float>(grid.nx), static_cast<float>(grid.ny), static_cast<float>(grid.nz)} * (-spacing / 2);
    return grid;
}

/// The finest resolution within the voxel budget, estimated from a coarse voxelization. The choices are far apart, so
/// that small edits to a model seldom change its grid.
int choose_resolution(Backend& backend, const StagedMesh& mesh, const Surface& surface) {
    constexpr int coarse_resolution = 40;
    constexpr float voxel_budget = 70000, budget_resolution = 160;  // A slender person.
    constexpr std::uint32_t cell_budget = 3'500'000;
    const auto coarse = backend.voxelize(mesh, grid_around(surface, coarse_resolution), {});
    const std::vector<std::uint32_t> depths = backend.squared_depths(*coarse);
    // About three quarters of the outer layer lies outside the body, and grows with its area and not its volume.
    const float boundary = 0.75F * static_cast<float>(std::ranges::count(depths, 1U));
    const float interior = static_cast<float>(depths.size()) - boundary;
    for (const int resolution : {224, 192, 160, 128, 112, 96, 80}) {
        const float scale = static_cast<float>(resolution) / coarse_resolution;
        // Bulky bodies get a larger budget, or the gap between short legs would close.
        const float allowed = voxel_budget * std::pow(budget_resolution / static_cast<float>(resolution), 1.5F);
        if ((interior * scale + boundary) * scale * scale <= allowed &&
            cell_count(grid_around(surface, resolution)) <= cell_budget) {
            return resolution;
        }
    }
    return 64;
}

}  // namespace

std::uint32_t Volume::nearest_voxel(Vec3 point) const {
    std::uint32_t best = voxel_holding(point);
    if (best != no_voxel) return best;
    float min_gap = Box::far;
    const auto consider = [&](std::uint32_t voxel, Vec3 at) {
        if (const float gap = squared_length(at - point); gap < min_gap) {
            min_gap = gap;
            best = voxel;
        }
    };
    const auto search_around = [&](Cell middle, int reach) {
        for (int z = middle.z - reach; z <= middle.z + reach; ++z) {
            for (int y = middle.y - reach; y <= middle.y + reach; ++y) {
                for (int x = middle.x - reach; x <= middle.x + reach; ++x) {
                    if (!contains(grid, {x, y, z})) continue;
                    const std::uint32_t voxel = voxel_of[cell_index(grid, {x, y, z})];
                    if (voxel != no_voxel) consider(voxel, cell_centre(grid, {x, y, z}));
                }
            }
        }
    };
    for (int reach = 1; reach <= 4 && best == no_voxel; reach *= 2) search_around(cell_holding(grid, point), reach);
    if (best != no_voxel) return best;
    // For a distant point, start from the nearest of a subsample and descend greedily.
    constexpr std::uint32_t sample_count = 2000;
    const auto count = static_cast<std::uint32_t>(cells.size());
    for (std::uint32_t voxel = 0; voxel < count; voxel += count / sample_count + 1) consider(voxel, centre(voxel));
    for (std::uint32_t before = no_voxel; before != best;) {
        before = best;
        search_around(cell_at(grid, cells[best]), 2);
    }
    return best;
}

float Volume::depth_at(Vec3 point) const {
    float sum = 0;
    for_each_corner(point, [&](std::uint32_t voxel, float x, float y, float z) { sum += depth(voxel) * x * y * z; });
    return sum;
}

std::array<Step, 26> neighbour_steps(const Grid& grid) {
    constexpr int costs[] = {0, face_step, edge_step, corner_step};
    std::array<Step, 26> steps{};
    std::size_t count = 0;
    for (int k = 0; k < 27; ++k) {
        const int x = k % 3 - 1, y = k / 3 % 3 - 1, z = k / 9 - 1;
        const int axes = std::abs(x) + std::abs(y) + std::abs(z);
        if (axes > 0) steps[count++] = {x + grid.nx * (y + grid.ny * z), costs[axes]};
    }
    return steps;
}

Volume voxelize(Context& context, const Surface& surface, int resolution) {
    Backend& backend = *context.backend;
    const auto mesh = staged_surface(backend, surface);
    Volume volume;
    volume.grid = grid_around(surface, resolution > 0 ? resolution : choose_resolution(backend, *mesh, surface));
    volume.solid = backend.voxelize(*mesh, volume.grid, {});
    volume.cells = backend.cells(*volume.solid);
    volume.bridges = bridge_cells(volume.grid, volume.cells);
    if (!volume.bridges.empty()) {
        volume.solid = backend.add_cells(*volume.solid, volume.bridges);
        volume.cells = backend.cells(*volume.solid);
    }
    volume.squared_depths = backend.squared_depths(*volume.solid);
    volume.voxel_of.assign(cell_count(volume.grid), no_voxel);
    for (std::uint32_t voxel = 0; voxel < volume.cells.size(); ++voxel) volume.voxel_of[volume.cells[voxel]] = voxel;
    return volume;
}

}  // namespace sinew
