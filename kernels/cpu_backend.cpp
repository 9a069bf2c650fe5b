#include <algorithm>
#include <mutex>
#include <utility>

#include "kernels/argument_checks.hpp"
#include "kernels/bleeding/bone_query.hpp"
#include "kernels/cpu_surface.hpp"
#include "kernels/features/sources.hpp"
#include "kernels/parallel.hpp"
#include "kernels/surface_checks.hpp"

namespace sinew {
namespace cpu {
namespace {

struct BorrowedMesh : StagedMesh, SurfaceView {
    std::uint32_t shell_count;

    // From `weld` until `place_body`.
    BodySurface unplaced;
    std::vector<ShellMeasure> unplaced_shells;

    explicit BorrowedMesh(const SurfaceView& view, std::uint32_t shells = 0) : SurfaceView(view), shell_count(shells) {}
};

struct CpuGraph final : BorrowedMesh {
    Graph graph;

    CpuGraph(const CoarseGraph& coarse, std::span<const Vec3> surface_points) : BorrowedMesh(SurfaceView{}) {
        graph.positions.reserve(coarse.points.size());
        for (const std::uint32_t point : coarse.points) graph.positions.push_back(surface_points[point]);
        graph.normals = coarse.normals;
        graph.areas = coarse.areas;
        graph.triangles = coarse.triangles;
        graph.links = Csr<Link>(coarse.link_starts, coarse.links);
        static_cast<SurfaceView&>(*this) = {graph.positions, graph.triangles,
                                            static_cast<std::uint32_t>(graph.triangles.size())};
    }
};

struct CpuSolid final : Solid {
    Voxels voxels;

    explicit CpuSolid(Voxels made) : voxels(std::move(made)) {}

    [[nodiscard]] const std::vector<std::uint32_t>& depths() const {
        // Not `call_once`: a thread that waits within the parallel work may take up a task that asks for them too.
        if (const std::lock_guard lock(guard_); !depths_.empty()) return depths_;
        std::vector<std::uint32_t> measured = squared_depths(voxels);
        const std::lock_guard lock(guard_);
        if (depths_.empty()) depths_ = std::move(measured);
        return depths_;
    }

private:
    mutable std::mutex guard_;
    mutable std::vector<std::uint32_t> depths_;
};

struct CpuUpsampling final : Upsampling {
    std::uint32_t nodes = 0;
    std::vector<Blend> blends;
    std::vector<std::uint32_t> copied_from;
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
        return std::make_unique<BorrowedMesh>(
            SurfaceView{points, triangles, static_cast<std::uint32_t>(triangles.size())});
    }

    WeldedShells weld(std::span<const Vec3> points, std::span<const Triangle> triangles) override {
        check_mesh(points.size(), triangles);
        auto mesh = std::make_unique<BorrowedMesh>(SurfaceView{});
        std::vector<ShellMeasure> shells = mesh->unplaced_shells = cpu::weld(points, triangles, mesh->unplaced);
        return {std::move(mesh), std::move(shells)};
    }

    BodySurface place_body(StagedMesh& welded, const BodyQuery& query) override {
        auto& mesh = dynamic_cast<BorrowedMesh&>(welded);
        check_body(mesh.unplaced_shells, query);
        mesh.unplaced_shells.clear();
        BodySurface body = std::move(mesh.unplaced);
        cpu::place_body(query, body);
        static_cast<SurfaceView&>(mesh) = {body.points, body.triangles, body.placement.body_triangles, body.shell_of,
                                           body.samples};
        mesh.shell_count = static_cast<std::uint32_t>(query.strays.size());
        return body;
    }

    std::unique_ptr<StagedMesh> stage_surface(const SurfaceView& surface) override {
        return std::make_unique<BorrowedMesh>(surface, check_surface(surface));
    }

    std::unique_ptr<Solid> voxelize(const StagedMesh& mesh, const Grid& grid,
                                    std::span<const std::uint32_t> extra_cells) override {
        check_grid(grid, extra_cells);
        return std::make_unique<CpuSolid>(cpu::voxelize(
            loops_, own(mesh).points, own(mesh).triangles.first(own(mesh).body_triangles), grid, extra_cells));
    }

    std::unique_ptr<Solid> add_cells(const Solid& solid, std::span<const std::uint32_t> extra_cells) override {
        check_grid(own(solid).grid, extra_cells);
        return std::make_unique<CpuSolid>(solid_of(own(solid).grid, own(solid).bits, extra_cells));
    }

    std::vector<std::uint32_t> cells(const Solid& solid) override { return own(solid).cells; }

    std::vector<std::uint32_t> squared_depths(const Solid& solid) override { return depths_of(solid); }

    std::vector<std::uint16_t> geodesics(const Solid& solid, std::span<const Seed> seeds, std::uint32_t sources,
                                         std::span<const std::uint32_t> probes) override {
        check_paths(own(solid).cells.size(), seeds, sources, probes);
        return cpu::geodesics(loops_, own(solid), seeds, sources, probes);
    }

    PathTree deepest_paths(const Solid& solid, std::uint32_t root) override {
        check_root(own(solid).cells.size(), root);
        return cpu::deepest_paths(loops_, own(solid), depths_of(solid), root);
    }

    Inference infer(const PointNetwork& network, const StagedMesh& surface,
                    std::span<const NetworkView> views) override {
        check_inference(network, own(surface).samples.size());
        return cpu::infer(loops_, network, own(surface).samples, views);
    }

    CoarseGraph coarsen(const StagedMesh& surface, const Solid& solid, const CoarseningQuery& query) override {
        check_coarsening(own(surface).shell_count, query);
        CoarseGraph graph = cpu::coarsen(own(surface), own(solid), depths_of(solid), query);
        auto upsampling = std::make_unique<CpuUpsampling>();
        upsampling->nodes = static_cast<std::uint32_t>(graph.points.size());
        parallel_both([&] { upsampling->blends = graph.blends; },
                      [&] { upsampling->copied_from = mirror_sources(own(surface).points, graph.mirrors); });
        graph.upsampling = std::move(upsampling);
        graph.mesh = std::make_unique<CpuGraph>(graph, own(surface).points);
        return graph;
    }

    WeightSources weight_sources(const StagedMesh& graph, const Solid& solid, const SourceQuery& query) override {
        const Graph& nodes = graph_of<CpuGraph>(graph).graph;
        check_sources(own(solid).cells.size(), nodes.positions.size(), query);
        return cpu::weight_sources(loops_, nodes, own(solid), depths_of(solid), query);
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

    Weights carry_up(const Solution& solution, const Upsampling& upsampling, int influences,
                     const JointTable& joints) override {
        const auto& kept = dynamic_cast<const CpuUpsampling&>(upsampling);
        check_carrying(own(solution).rows, own(solution).columns, kept.nodes, influences, joints);
        return cpu::carry_up(loops_, own(solution), kept.blends, kept.copied_from, influences, joints);
    }

    std::vector<float> relax(const Relaxation& problem) override {
        check_relaxation(problem);
        return cpu::relax(problem);
    }

    std::vector<Vec3> skin(const StagedMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                           std::uint32_t joints) override {
        check_poses(own(mesh).points.size(), weights, poses.size(), joints);
        return cpu::skin(own(mesh).points, weights, poses, joints);
    }

    std::vector<BoneMatch> match_bones(const StagedMesh& mesh, const Weights& weights,
                                       const BoneQuery& query) override {
        check_bones(own(mesh).points.size(), weights, query);
        return cpu::match_bones(own(mesh).points, weights, query);
    }

    TrialResults try_poses(const StagedMesh& mesh, const Weights& weights, const PoseTrials& trials) override {
        check_trials(own(mesh).points.size(), own(mesh).triangles.size(), weights, trials);
        return cpu::try_poses(loops_, own(mesh).points, own(mesh).triangles, weights, trials);
    }

private:
    static const BorrowedMesh& own(const StagedMesh& mesh) { return dynamic_cast<const BorrowedMesh&>(mesh); }
    static const Voxels& own(const Solid& solid) { return dynamic_cast<const CpuSolid&>(solid).voxels; }
    static const std::vector<std::uint32_t>& depths_of(const Solid& solid) {
        return dynamic_cast<const CpuSolid&>(solid).depths();
    }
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
