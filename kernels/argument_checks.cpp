#include "kernels/argument_checks.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "kernels/bleeding/bone_query.hpp"
#include "kernels/features/weight_network.hpp"
#include "kernels/relax/relaxation.hpp"
#include "sinew/error.hpp"

namespace sinew {
namespace {

constexpr std::uint32_t max_joints = 0x10000;  // They are numbered in 16 bits.

[[noreturn]] void refuse_argument(const char* cause) {
    throw Error(ErrorKind::internal, "", cause, "This is a fault in sinew. Please report it, with the model.");
}

template <typename Items, typename Index>
bool all_below(const Items& items, std::size_t limit, const Index& index) {
    std::uint32_t highest = 0;
    for (const auto& item : items) highest = std::max<std::uint32_t>(highest, index(item));
    return items.empty() || highest < limit;
}

void check_sparse(const SparseRows& sparse, std::size_t rows) {
    require_argument(sparse.starts.size() == rows + 1 && sparse.starts.front() == 0 &&
                         std::ranges::is_sorted(sparse.starts) && sparse.starts.back() == sparse.indices.size() &&
                         sparse.indices.size() == sparse.values.size(),
                     "the arrays of a sparse matrix do not fit together");
    require_argument(all_below(sparse.indices, sparse.columns, std::identity()),
                     "a sparse matrix names a column that it lacks");
    for (std::size_t row = 0; row < rows; ++row) {
        for (std::uint32_t k = sparse.starts[row] + 1; k < sparse.starts[row + 1]; ++k) {
            require_argument(sparse.indices[k - 1] < sparse.indices[k], "the columns of a sparse row do not ascend");
        }
    }
    require_argument(std::ranges::all_of(sparse.values, [](double value) { return std::isfinite(value); }),
                     "the equations for the weights hold a value that is not finite");
}

}  // namespace

void require_argument(bool condition, const char* cause) {
    if (!condition) refuse_argument(cause);
}

void check_mesh(std::size_t points, std::span<const Triangle> triangles) {
    require_argument(all_below(triangles, points, [](Triangle t) { return std::max({t.a, t.b, t.c}); }),
                     "a triangle names a point that the mesh lacks");
}

void check_grid(const Grid& grid, std::span<const std::uint32_t> extra_cells) {
    require_argument(
        std::min({grid.nx, grid.ny, grid.nz}) >= 3 && std::max({grid.nx, grid.ny, grid.nz}) <= max_grid_side,
        "a voxel grid has fewer than 3 or more than 512 cells on a side");
    require_argument(grid.spacing > 0 && std::isfinite(grid.spacing + grid.origin.x + grid.origin.y + grid.origin.z),
                     "a voxel grid has no finite size and place");
    require_argument(all_below(extra_cells, cell_count(grid), std::identity()), "an extra cell lies beyond the grid");
}

void check_paths(std::size_t voxels, std::span<const Seed> seeds, std::uint32_t sources,
                 std::span<const std::uint32_t> probes) {
    require_argument(sources <= max_joints && all_below(seeds, sources, std::mem_fn(&Seed::source)),
                     "a seed names a source that does not exist");
    require_argument(all_below(seeds, voxels, std::mem_fn(&Seed::voxel)) && all_below(probes, voxels, std::identity()),
                     "a seed or a probe lies beyond the solid");
}

double diagonal_entry(const SparseRows& matrix, std::uint32_t row) {
    for (std::uint32_t k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
        if (matrix.indices[k] == row) return matrix.values[k];
    }
    return 0;
}

void check_sources(std::size_t voxels, std::size_t nodes, const SourceQuery& query) {
    const std::size_t bones = query.bones.size();
    require_argument(query.shell_of.size() == nodes && query.voxels.size() == nodes && bones > 0 &&
                         query.network.size() == features::network_size && query.blend > 0,
                     "the arrays of a query for heat do not fit together");
    check_paths(voxels, query.seeds, static_cast<std::uint32_t>(bones), query.voxels);
    const auto bone_or_none = [&](std::uint32_t bone) { return bone < bones || bone == no_bone; };
    require_argument(all_below(query.shell_of, query.shells.size(), std::identity()) &&
                         std::ranges::all_of(query.shells, bone_or_none, &ShellShape::bone) &&
                         std::ranges::all_of(query.bones, bone_or_none, &BoneShape::parent),
                     "a query for heat names a shell or a bone that it lacks");
    for (const BoneShape& bone : query.bones) {
        require_argument(
            bone.segment_count > 0 && std::size_t{bone.first_segment} + bone.segment_count <= query.segments.size(),
            "a bone has no segments, or names some that are missing");
    }
}

void check_relaxation(const Relaxation& problem) {
    const std::size_t nodes = problem.positions.size();
    check_poses(nodes, problem.weights, problem.poses.size(), problem.joints);
    require_argument(problem.areas.size() == nodes && problem.starts.size() == nodes + 1 &&
                         std::ranges::is_sorted(problem.starts) && problem.starts.back() == problem.neighbours.size() &&
                         all_below(problem.neighbours, nodes, std::identity()) && problem.joints > 0 &&
                         problem.loyalty > 0,
                     "the arrays of a relaxation do not fit together");
}

void check_system(const LinearSystem& system) {
    check_sparse(system.matrix, system.matrix.columns);
    check_sparse(system.right_sides, system.matrix.columns);
    require_argument(system.right_sides.columns <= max_joints,
                     "a system has more right sides than there can be joints");
    require_argument(system.tolerance > 0, "a solver's tolerance is not above zero");
    require_argument(!system.bounds || system.bounds->lower <= system.bounds->upper,
                     "a solution's bounds leave it no room");
    for (std::uint32_t row = 0; row < system.matrix.columns; ++row) {
        if (!(diagonal_entry(system.matrix, row) > 0)) refuse_indefinite();
    }
}

void check_table(std::size_t values, std::uint32_t columns) {
    require_argument(columns > 0 && columns <= max_joints && values % columns == 0,
                     "a table of weights has no whole rows");
}

void check_blends(std::uint32_t rows, std::uint32_t columns, std::span<const Blend> vertices, int influences) {
    require_argument(influences >= 1 && influences <= max_influences, "the number of influences is not from 1 to 8");
    require_argument(columns > 0, "there is no joint to give weight to");
    require_argument(
        all_below(vertices, rows, [](const Blend& b) { return std::max({b.rows[0], b.rows[1], b.rows[2]}); }),
        "a vertex blends a row that the solution lacks");
}

void check_poses(std::size_t points, const Weights& weights, std::size_t transforms, std::uint32_t joints) {
    require_argument(joints > 0 && joints <= max_joints && transforms % joints == 0,
                     "the transforms do not make whole poses");
    require_argument(weights.influences >= 1 && weights.influences <= max_influences &&
                         weights.joints.size() == points * weights.influences &&
                         weights.values.size() == weights.joints.size(),
                     "the weights do not fit the mesh");
    require_argument(all_below(weights.joints, joints, std::identity()), "a weight names a joint that the poses lack");
}

void check_bones(std::size_t points, const Weights& weights, const BoneQuery& query) {
    const auto joints = static_cast<int>(std::min<std::size_t>(query.joints.size(), max_joints + 1));
    check_poses(points, weights, 0, joints);
    // A carrier comes first in depth-first order, so every climb ends.
    const auto fits = [&](const JointBone& bone) {
        return bone.end_tail <= query.tails.size() && bone.source >= 0 && bone.source < joints &&
               (bone.carrier < 0 || (bone.carrier < joints && query.joints[bone.carrier].enter < bone.enter));
    };
    require_argument(query.normals.size() == points && std::ranges::all_of(query.joints, fits) &&
                         all_below(query.weighted, joints, std::identity()) &&
                         all_below(query.unweighted, joints, std::identity()),
                     "the bones to match do not make a skeleton for the mesh");
}

void check_trials(std::size_t points, std::size_t triangles, const Weights& weights, const PoseTrials& trials) {
    check_poses(points, weights, trials.poses.size(), trials.joints);
    const RegionTrials& regions = trials.regions;
    const IntersectionSearch& search = trials.search;
    const auto fits = [&](const RegionTrial& trial) {
        return trial.first_triangle <= trial.end_triangle && trial.end_triangle <= regions.triangles.size() &&
               trial.first_move <= trial.end_move && trial.end_move <= regions.moves.size();
    };
    require_argument(std::ranges::all_of(regions.trials, fits) &&
                         all_below(regions.triangles, triangles, std::identity()) &&
                         (regions.trials.empty() || regions.ranks.size() == trials.joints),
                     "a trial names triangles, moves or joints that there are not");
    const auto has_triangles = [&](const FoldSite& site) {
        return site.first_triangle <= site.end_triangle && site.end_triangle <= regions.triangles.size();
    };
    require_argument(std::ranges::all_of(trials.folds.sites, has_triangles) &&
                         (trials.folds.sites.empty() ||
                          (regions.ranks.size() == trials.joints && trials.folds.swings.size() == trials.joints &&
                           trials.folds.surroundings.size() == points)),
                     "a fold names triangles, points or joints that there are not");
    require_argument(search.poses.size() % trials.joints == 0 && search.bodies.size() == search.poses.size() &&
                         (search.poses.empty() || search.order.size() == trials.joints) &&
                         all_below(search.order, trials.joints, std::identity()),
                     "the search for intersections does not fit the mesh");
    const std::size_t morphs = points == 0 ? 0 : trials.morphs.size() / points;
    require_argument(trials.morphs.size() == morphs * points &&
                         regions.morph_weights.size() == regions.trials.size() * morphs &&
                         search.morph_weights.size() == search.poses.size() / trials.joints * morphs,
                     "the morphs do not fit the mesh and the poses");
}

void refuse_unconverged() {
    throw Error(ErrorKind::internal, "",
                "the equations for the weights are too ill-conditioned to settle within bounds",
                "Use another weighting method.");
}

void refuse_indefinite() {
    refuse_argument("the equations for the weights have no single solution");
}

}  // namespace sinew
