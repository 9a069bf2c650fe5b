#include "skeleton/trace/cross_section.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <utility>

#include "core/rotation.hpp"

namespace sinew {
namespace {

/// `run_inside` for several directions. The rays advance together, since each step of one waits for the step before.
template <std::size_t count>
std::array<float, count> runs_inside(const Volume& volume, Vec3 from, const std::array<Vec3, count>& directions,
                                     float limit) {
    const Grid grid = volume.grid;
    const float spacing = grid.spacing;
    std::array<float, count> runs{}, steps{};
    std::array<std::size_t, count> live;
    std::iota(live.begin(), live.end(), 0);
    for (std::size_t living = limit > 0 ? count : 0, kept = 0; living > 0; living = std::exchange(kept, 0)) {
        for (const std::size_t ray : std::span(live).first(living)) {
            // The outermost cells are empty, so they stand for all beyond the grid.
            const Vec3 last{static_cast<float>(grid.nx - 1), static_cast<float>(grid.ny - 1),
                            static_cast<float>(grid.nz - 1)};
            const Vec3 at = highest(lowest((from + directions[ray] * runs[ray] - grid.origin) / spacing, last), {});
            const std::uint32_t voxel = volume.voxel_of[cell_index(
                grid, {static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z)})];
            if (voxel == no_voxel) continue;
            // Nothing within a voxel's depth is empty, so the ray strides through the core and creeps at the skin.
            steps[ray] = std::max(volume.depth(voxel) - 1.25F * spacing, 0.5F * spacing);
            runs[ray] += steps[ray];
            live[kept] = ray;
            kept += runs[ray] < limit ? 1 : 0;
        }
    }
    // The last step overshot by half its length, and the skin lies half a voxel inside the outermost one.
    for (std::size_t ray = 0; ray < count; ++ray) {
        runs[ray] = std::clamp(runs[ray] - steps[ray] / 2 - spacing / 2, 0.25F * spacing, std::max(limit, spacing));
    }
    return runs;
}

}  // namespace

float run_inside(const Volume& volume, Vec3 from, Vec3 direction, float limit) {
    return runs_inside<1>(volume, from, {direction}, limit)[0];
}

CrossSection cross_section(const Volume& volume, Vec3 point, Vec3 normal) {
    constexpr std::size_t diameters = 8;
    constexpr float longest_ray = 0.35F;  // In body lengths. A longer one has left the limb for the trunk.
    static const auto spokes = [] {
        std::array<std::array<float, 2>, diameters> table{};
        for (std::size_t k = 0; k < diameters; ++k) {
            const float angle = pi * static_cast<float>(k) / diameters;
            table[k] = {std::cos(angle), std::sin(angle)};
        }
        return table;
    }();
    // The rays of mirrored points are mirror images, and those of a point in the mirror include its normal.
    const Vec3 across = cross(normal, {1, 0, 0});
    const Vec3 u = squared_length(across) > 0.05F ? normalized(across) : normalized(cross(normal, {0, 1, 0}));
    const Vec3 v = cross(normal, u);
    std::array<Vec3, 2 * diameters> directions;
    for (std::size_t k = 0; k < diameters; ++k) {
        directions[k] = u * spokes[k][0] + v * spokes[k][1];
        directions[diameters + k] = -directions[k];
    }
    const std::array runs = runs_inside(volume, point, directions, longest_ray);
    CrossSection section;
    float area = 0;
    for (std::size_t k = 0; k < diameters; ++k) {
        const float ahead = runs[k], behind = runs[diameters + k];
        section.wide = std::max(section.wide, (ahead + behind) / 2);
        section.centre += directions[k] * (ahead * ahead * ahead - behind * behind * behind);
        area += ahead * ahead + behind * behind;
    }
    section.centre = point + section.centre * (2 / (3 * area));
    return section;
}

}  // namespace sinew
