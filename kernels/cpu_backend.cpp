#include <algorithm>
#include <utility>

#include "kernels/argument_checks.hpp"
#include "kernels/cpu_kernels.hpp"
#include "kernels/network/network.hpp"
#include "kernels/parallel.hpp"

namespace sinew {
namespace cpu {
namespace {

struct BorrowedMesh final : StagedMesh {
    std::span<const Vec3> points;
    std::span<const Triangle> triangles;

    BorrowedMesh(std::span<const Vec3> all_points, std::span<const Triangle> all_triangles)
        : points(all_points), triangles(all_triangles) {}
};

struct CpuSolid final : Solid {
    Voxels voxels;

    explicit CpuSolid(Voxels made) : voxels(std::move(made)) {}
};

struct CpuSolution final : Solution {
    Table table;

    explicit CpuSolution(Table made) : table(std::move(made)) {}
};

class CpuBackend final : public Backend {
public:
    explicit CpuBackend(const SimdLoops& loops) : loops_(loops) {}

    [[nodiscard]] std::string name() const override { return "cpu"; }

    std::unique_ptr<StagedMesh> stage(std::span<const Vec3> points, std::span<const Triangle> triangles) override {
        check_mesh(points.size(), triangles);
        return std::make_unique<BorrowedMesh>(points, triangles);
    }

    std::unique_ptr<Solid> voxelize(const StagedMesh& mesh, const Grid& grid,
                                    std::span<const std::uint32_t> extra_cells) override {
        check_grid(grid, extra_cells);
        return std::make_unique<CpuSolid>(
            cpu::voxelize(loops_, own(mesh).points, own(mesh).triangles, grid, extra_cells));
    }

    std::vector<std::uint32_t> cells(const Solid& solid) override { return own(solid).cells; }

    std::vector<std::uint32_t> squared_depths(const Solid& solid) override { return cpu::squared_depths(own(solid)); }

    std::vector<std::uint16_t> geodesics(const Solid& solid, std::span<const Seed> seeds, std::uint32_t sources,
                                         std::span<const std::uint32_t> probes) override {
        check_paths(own(solid).cells.size(), seeds, sources, probes);
        return cpu::geodesics(loops_, own(solid), seeds, sources, probes);
    }

    std::vector<float> infer(const PointNetwork& network, std::span<const SurfacePatches> inputs) override {
        const std::size_t each = PointNetwork::tokens * network.outputs();
        std::vector<float> results(inputs.size() * each);
        parallel_each(inputs.size(), 1, [&](std::size_t k) { loops_.infer(network, inputs[k], &results[k * each]); });
        return results;
    }

    std::unique_ptr<Solution> solve(const LinearSystem& system) override {
        check_system(system);
        return std::make_unique<CpuSolution>(cpu::solve(loops_, system));
    }

    std::vector<float> values(const Solution& solution) override {
        return {own(solution).values.begin(), own(solution).values.end() - table_padding};
    }

    std::unique_ptr<Solution> adopt(std::span<const float> values, std::uint32_t columns) override {
        check_table(values.size(), columns);
        Table table(static_cast<std::uint32_t>(values.size() / columns), columns);
        std::ranges::copy(values, table.values.begin());
        return std::make_unique<CpuSolution>(std::move(table));
    }

    Weights strongest(const Solution& solution, std::span<const Blend> vertices, int influences) override {
        check_blends(own(solution).rows, own(solution).columns, vertices, influences);
        return cpu::strongest(loops_, own(solution), vertices, influences);
    }

    std::vector<Vec3> skin(const StagedMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                           std::uint32_t joints) override {
        check_poses(own(mesh).points.size(), weights, poses.size(), joints);
        return cpu::skin(own(mesh).points, weights, poses, joints);
    }

    TrialResults try_poses(const StagedMesh& mesh, const Weights& weights, const PoseTrials& trials) override {
        check_trials(own(mesh).points.size(), own(mesh).triangles.size(), weights, trials);
        return cpu::try_poses(loops_, own(mesh).points, own(mesh).triangles, weights, trials);
    }

private:
    static const BorrowedMesh& own(const StagedMesh& mesh) { return dynamic_cast<const BorrowedMesh&>(mesh); }
    static const Voxels& own(const Solid& solid) { return dynamic_cast<const CpuSolid&>(solid).voxels; }
    static const Table& own(const Solution& solution) { return dynamic_cast<const CpuSolution&>(solution).table; }

    const SimdLoops& loops_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(const SimdLoops& loops) {
    return std::make_unique<CpuBackend>(loops);
}

}  // namespace cpu

std::unique_ptr<Backend> make_cpu_backend() {
    return cpu::make_backend(*cpu::runnable_loops().front());
}

}  // namespace sinew
