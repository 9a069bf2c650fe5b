// Jacobson, Baran, Popović and Sorkine, "Bounded biharmonic weights for real-time deformation", 2011, on voxels.
#include <algorithm>
#include <cmath>

#include "kernels/backend.hpp"
#include "kernels/parallel.hpp"
#include "skinning/binding.hpp"
#include "skinning/coarse_weights.hpp"
#include "skinning/sparse_entries.hpp"

namespace sinew {
namespace {

constexpr std::uint32_t fixed_voxel = 0xFFFFFFFF;

/// A weak pull of free values toward the nearest bone (the diagonal is 42), so that isolated voxels have a unique
/// solution.
constexpr double regularisation = 1e-7;

/// For each voxel, its row of the Laplacian over shared faces. Leaving out empty neighbours gives natural boundaries.
Csr<Link> voxel_laplacian(const Volume& volume) {
    const std::array<Step, 26> steps = neighbour_steps(volume.grid);
    return {volume.cells.size(), [&](const auto& add) {
                for (std::uint32_t voxel = 0; voxel < volume.cells.size(); ++voxel) {
                    float degree = 0;
                    for (const Step step : steps) {
                        const std::uint32_t other = volume.voxel_of[volume.cells[voxel] + step.offset];
                        if (step.cost != face_step || other == no_voxel) continue;
                        add(voxel, Link{other, -1});
                        ++degree;
                    }
                    add(voxel, Link{voxel, degree});
                }
            }};
}

/// The constraints, as voxels × bones: 1 on a bone and 0 for the others. Bones that cross the same voxel share it. A
/// bone's end points are left free, and one outside the solid constrains the nearest voxel.
std::vector<float> handle_values(const Volume& volume, std::span<const Bone> bones) {
    std::vector<float> values(volume.cells.size() * bones.size());
    for (std::size_t bone = 0; bone < bones.size(); ++bone) {
        for (const auto& [head, tail] : bones[bone].segments) {
            const int steps = 2 + static_cast<int>(std::min(2 * distance(head, tail) / volume.grid.spacing, 4096.0F));
            for (int step = 1; step < steps; ++step) {
                const Vec3 point = lerp(head, tail, static_cast<float>(step) / static_cast<float>(steps));
                const std::uint32_t voxel =
                    step == steps / 2 ? volume.nearest_voxel(point) : volume.voxel_holding(point);
                if (voxel != no_voxel) values[voxel * bones.size() + bone] = 1;
            }
        }
    }
    return values;
}

/// Minimises ‖L w‖² over the free voxels, with the fixed ones moved to the right side.
LinearSystem biharmonic_system(const Volume& volume, std::span<const Bone> bones, std::span<const float> values,
                               std::span<const std::uint32_t> unknown_of, std::uint32_t unknown_count) {
    const Csr<Link> laplacian = voxel_laplacian(volume);
    LinearSystem system;
    SparseRows &matrix = system.matrix, &right = system.right_sides;
    matrix.columns = unknown_count;
    right.columns = static_cast<std::uint32_t>(bones.size());
    std::vector<Link> squared;
    std::vector<double> side(bones.size());
    for (std::uint32_t voxel = 0; voxel < unknown_of.size(); ++voxel) {
        if (unknown_of[voxel] == fixed_voxel) continue;
        squared.clear();
        for (const Link first : laplacian[voxel]) {
            for (const Link second : laplacian[first.node]) {
                squared.push_back({second.node, first.conductance * second.conductance});
            }
        }
        std::ranges::sort(squared);
        const Vec3 centre = volume.centre(voxel);
        const auto nearest = std::ranges::min_element(
            bones, {}, [centre](const Bone& bone) { return distance(centre, bone.nearest(centre)); });
        std::ranges::fill(side, 0);
        side[nearest - bones.begin()] = regularisation;
        for (auto entry = squared.begin(); entry != squared.end();) {
            const std::uint32_t other = entry->node;
            double sum = other == voxel ? regularisation : 0;
            for (; entry != squared.end() && entry->node == other; ++entry) sum += entry->conductance;
            if (unknown_of[other] != fixed_voxel) {
                accumulate_entry(matrix, unknown_of[other], sum);
                continue;
            }
            for (std::size_t bone = 0; bone < bones.size(); ++bone)
                side[bone] -= sum * values[other * bones.size() + bone];
        }
        for (std::uint32_t bone = 0; bone < bones.size(); ++bone) {
            if (side[bone] != 0) accumulate_entry(right, bone, side[bone]);
        }
        end_row(matrix);
        end_row(right);
    }
    return system;
}

/// The weights, as voxels × bones. As in the paper, each bone is solved independently and rows are normalised
/// afterward.
std::vector<float> voxel_weights(Backend& backend, const Volume& volume, std::span<const Bone> bones,
                                 double tolerance) {
    const std::size_t count = bones.size();
    std::vector<float> values = handle_values(volume, bones);
    std::vector<std::uint32_t> unknown_of(volume.cells.size(), fixed_voxel);
    std::uint32_t unknown_count = 0;
    for (std::size_t voxel = 0; voxel < unknown_of.size(); ++voxel) {
        if (std::ranges::max(std::span(&values[voxel * count], count)) == 0) unknown_of[voxel] = unknown_count++;
    }
    normalise_rows(values, count);
    LinearSystem system = biharmonic_system(volume, bones, values, unknown_of, unknown_count);
    system.bounds = Bounds{0, 1};
    system.tolerance = tolerance;
    const std::vector<float> solved = backend.values(*backend.solve(system));
    for (std::size_t voxel = 0; voxel < unknown_of.size(); ++voxel) {
        if (unknown_of[voxel] != fixed_voxel)
            std::copy_n(&solved[unknown_of[voxel] * count], count, &values[voxel * count]);
    }
    return values;
}

/// Adds the trilinear interpolation of the solid voxels around a point to `row`, or the nearest voxel if there are
/// none.
void sample_voxels(const Volume& volume, std::span<const float> values, Vec3 point, std::span<float> row) {
    const auto add = [&](std::uint32_t voxel, float factor) {
        for (std::size_t bone = 0; bone < row.size(); ++bone) row[bone] += factor * values[voxel * row.size() + bone];
    };
    float found = 0;
    volume.for_each_corner(point, [&](std::uint32_t voxel, float x, float y, float z) {
        add(voxel, x * y * z);
        found += x * y * z;
    });
    if (!(found > 0)) add(volume.nearest_voxel(point), 1);
}

/// The resolution that gives about `wanted` voxels, estimated from a finer solid. Boundary voxels grow with the square
/// of the resolution, and interior ones with the cube.
int resolution_for(const Volume& fine, float wanted) {
    constexpr int min_resolution = 12;
    const auto boundary = static_cast<float>(std::ranges::count(fine.squared_depths, 1U));
    const float interior = static_cast<float>(fine.cells.size()) - boundary;
    int resolution = max_grid_side / 2;
    for (; resolution > min_resolution; --resolution) {
        const float scale = static_cast<float>(resolution) * fine.grid.spacing;
        if ((interior * scale + boundary) * scale * scale <= wanted) break;
    }
    return resolution;
}

WeightSolution bind_biharmonic(const BindingTask& task) {
    CoarseWeights coarse = zero_coarse_weights(task);
    const std::size_t count = coarse.bones.size();
    const Volume volume = voxelize(task.context, task.surface, resolution_for(task.volume, task.setting("voxels")));
    const std::vector<float> values =
        voxel_weights(*task.context.backend, volume, coarse.bones, task.settings.at("tolerance"));
    parallel_each(coarse.graph.size(), 256, [&](std::size_t node) {
        sample_voxels(volume, values, coarse.graph.positions[node], {&coarse.values[node * count], count});
    });
    normalise_rows(coarse.values, count);
    return {std::move(coarse)};
}

}  // namespace

BindingMethod biharmonic_method() {
    return {"biharmonic",
            "The smoothest weights through the voxels that stay between 0 and 1 (Jacobson and others).",
            {{"voxels", "About how many voxels to solve on.", 10000, 500, 200000},
             {"tolerance", "The solver stops at this relative residual.", 1e-6, 1e-10, 1e-2},
             nodes_setting(default_node_count)},
            bind_biharmonic};
}

}  // namespace sinew
