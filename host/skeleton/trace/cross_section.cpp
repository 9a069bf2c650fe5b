#include "skeleton/trace/cross_section.hpp"

#include <algorithm>
#include <array>

#include "core/rotation.hpp"

namespace sinew {

float run_inside(const Volume& volume, Vec3 from, Vec3 direction, float limit) {
    const float spacing = volume.grid.spacing;
    float run = 0, step = 0;
    while (run < limit) {
        const std::uint32_t voxel = volume.voxel_holding(from + direction * run);
        if (voxel == no_voxel) break;
        // Nothing within a voxel's depth is empty, so the ray strides through the core and creeps at the skin.
        step = std::max(volume.depth(voxel) - 1.25F * spacing, 0.5F * spacing);
        run += step;
    }
    // The last step overshot by half its length, and the skin lies half a voxel inside the outermost one.
    return std::clamp(run - step / 2 - spacing / 2, 0.25F * spacing, std::max(limit, spacing));
}

CrossSection cross_section(const Volume& volume, Vec3 point, Vec3 normal) {
    constexpr int diameters = 8;
    constexpr float longest_ray = 0.35F;  // In body lengths. A longer one has left the limb for the trunk.
    static const auto spokes = [] {
        std::array<std::array<float, 2>, diameters> table{};
        for (int k = 0; k < diameters; ++k) table[k] = {std::cos(pi * k / diameters), std::sin(pi * k / diameters)};
        return table;
    }();
    // The rays of mirrored points are mirror images, and those of a point in the mirror include its normal.
    const Vec3 across = cross(normal, {1, 0, 0});
    const Vec3 u = squared_length(across) > 0.05F ? normalized(across) : normalized(cross(normal, {0, 1, 0}));
    const Vec3 v = cross(normal, u);
    CrossSection section;
    float area = 0;
    for (const auto& [cosine, sine] : spokes) {
        const Vec3 spoke = u * cosine + v * sine;
        const float ahead = run_inside(volume, point, spoke, longest_ray);
        const float behind = run_inside(volume, point, -spoke, longest_ray);
        section.wide = std::max(section.wide, (ahead + behind) / 2);
        section.centre += spoke * (ahead * ahead * ahead - behind * behind * behind);
        area += ahead * ahead + behind * behind;
    }
    section.centre = point + section.centre * (2 / (3 * area));
    return section;
}

}  // namespace sinew
