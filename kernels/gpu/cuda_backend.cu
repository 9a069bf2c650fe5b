#include <nvtx3/nvToolsExt.h>

#include <mutex>

#include "kernels/argument_checks.hpp"
#include "kernels/bleeding/bone_query.hpp"
#include "kernels/cuda_module.hpp"
#include "kernels/features/sources.hpp"
#include "kernels/gpu/gpu_surface.hpp"
#include "kernels/surface_checks.hpp"
#include "sinew/error.hpp"

namespace sinew::gpu {
namespace {

/// Names a stretch of time for Nsight Systems.
struct ProfiledRange {
    explicit ProfiledRange(const char* name) { nvtxRangePushA(name); }
    ~ProfiledRange() { nvtxRangePop(); }
    ProfiledRange(const ProfiledRange&) = delete;
    ProfiledRange& operator=(const ProfiledRange&) = delete;
};

class CudaBackend final : public Backend {
    template <typename Work>
    auto run(const char* name, const Work& work) {
        const std::lock_guard lock(one_call_);
        const ProfiledRange range(name);
        try {
            const Session::Call call(*session_);
            return work(*session_);
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::backend) session_->invalidate();
            throw;
        }
    }

public:
    explicit CudaBackend(int device) : session_(Session::lease(device)) {}
    explicit CudaBackend(std::shared_ptr<SharedCard> card) : card_(std::move(card)), session_(Session::lease(*card_)) {}

    [[nodiscard]] std::string name() const override { return "cuda"; }

    std::unique_ptr<StagedMesh> stage(std::span<const Vec3> points, std::span<const Triangle> triangles) override {
        check_mesh(points.size(), triangles);
        const SurfaceView view{points, triangles, static_cast<std::uint32_t>(triangles.size())};
        return run("stage", [&](Session& s) { return std::make_unique<DeviceMesh>(s, view, 0); });
    }

    WeldedShells weld(std::span<const Vec3> points, std::span<const Triangle> triangles) override {
        check_mesh(points.size(), triangles);
        return run("weld", [&](Session& s) { return gpu::weld(s, points, triangles); });
    }

    BodySurface place_body(StagedMesh& welded, const BodyQuery& query) override {
        auto& mesh = dynamic_cast<DeviceMesh&>(welded);
        check_body(mesh.unplaced_shells, query);
        return run("place body", [&](Session& s) { return gpu::place_body(s, mesh, query); });
    }

    std::unique_ptr<StagedMesh> stage_surface(const SurfaceView& surface) override {
        const std::uint32_t shells = check_surface(surface);
        return run("stage", [&](Session& s) { return std::make_unique<DeviceMesh>(s, surface, shells); });
    }

    std::unique_ptr<Solid> add_cells(const Solid& solid, std::span<const std::uint32_t> extra_cells) override {
        check_grid(own(solid).grid, extra_cells);
        return run("add cells", [&](Session& s) { return gpu::add_cells(s, own(solid), extra_cells); });
    }

    std::unique_ptr<Solid> voxelize(const StagedMesh& mesh, const Grid& grid,
                                    std::span<const std::uint32_t> extra_cells) override {
        check_grid(grid, extra_cells);
        return run("voxelize", [&](Session& s) { return gpu::voxelize(s, own(mesh), grid, extra_cells); });
    }

    std::vector<std::uint32_t> cells(const Solid& solid) override { return own(solid).fetched_cells; }

    std::vector<std::uint32_t> squared_depths(const Solid& solid) override { return own(solid).fetched_depths; }

    std::vector<std::uint16_t> geodesics(const Solid& solid, std::span<const Seed> seeds, std::uint32_t sources,
                                         std::span<const std::uint32_t> probes) override {
        check_paths(own(solid).cells.size(), seeds, sources, probes);
        return run("geodesics",
                   [&](Session& s) { return gpu::geodesics(s, own(solid), seeds, sources, {s, probes}).download(); });
    }

    PathTree deepest_paths(const Solid& solid, std::uint32_t root) override {
        check_root(own(solid).cells.size(), root);
        return run("paths", [&](Session& s) { return gpu::deepest_paths(s, own(solid), root); });
    }

    Inference infer(const PointNetwork& network, const StagedMesh& surface,
                    std::span<const NetworkView> views) override {
        check_inference(network, own(surface).samples.size());
        return run("infer", [&](Session& s) { return gpu::infer(s, network, own(surface), views); });
    }

    CoarseGraph coarsen(const StagedMesh& surface, const Solid& solid, const CoarseningQuery& query) override {
        check_coarsening(own(surface).shell_count, query);
        return run("coarsen", [&](Session& s) { return gpu::coarsen(s, own(surface), own(solid), query); });
    }

    WeightSources weight_sources(const StagedMesh& graph, const Solid& solid, const SourceQuery& query) override {
        const auto& nodes = graph_of<DeviceGraph>(graph);
        check_sources(own(solid).cells.size(), nodes.points.size(), query);
        return run("features", [&](Session& s) { return gpu::weight_sources(s, nodes, own(solid), query); });
    }

    std::unique_ptr<Solution> solve(const LinearSystem& system) override {
        check_system(system);
        return run("solve", [&](Session& s) { return gpu::solve(s, system); });
    }

    std::vector<float> values(const Solution& solution) override {
        if (!own(solution).fetched.empty()) return own(solution).fetched;
        return run("values", [&](Session&) { return own(solution).values.download(); });
    }

    std::unique_ptr<Solution> adopt(std::span<const float> values, std::uint32_t columns) override {
        check_table(values.size(), columns);
        return run("adopt", [&](Session& s) { return gpu::adopt(s, values, columns); });
    }

    Weights strongest(const Solution& solution, std::span<const Blend> vertices, int influences) override {
        check_blends(own(solution).rows, own(solution).columns, vertices, influences);
        return run("strongest", [&](Session& s) {
            return cut_to_strongest(s, own(solution), {s, vertices}, influences).download();
        });
    }

    Weights carry_up(const Solution& solution, const Upsampling& upsampling, int influences,
                     const JointTable& joints) override {
        const auto& kept = dynamic_cast<const DeviceUpsampling&>(upsampling);
        check_carrying(own(solution).rows, own(solution).columns, kept.nodes, influences, joints);
        return run("carry up", [&](Session& s) { return gpu::carry_up(s, own(solution), kept, influences, joints); });
    }

    std::vector<float> relax(const Relaxation& problem) override {
        check_relaxation(problem);
        return run("relax", [&](Session& s) { return gpu::relax(s, problem); });
    }

    std::vector<Vec3> skin(const StagedMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                           std::uint32_t joints) override {
        check_poses(own(mesh).points.size(), weights, poses.size(), joints);
        return run("skin", [&](Session& s) { return gpu::skin(s, own(mesh), weights, poses, joints); });
    }

    std::vector<BoneMatch> match_bones(const StagedMesh& mesh, const Weights& weights,
                                       const BoneQuery& query) override {
        check_bones(own(mesh).points.size(), weights, query);
        return run("match bones", [&](Session& s) { return gpu::match_bones(s, own(mesh), weights, query); });
    }

    TrialResults try_poses(const StagedMesh& mesh, const Weights& weights, const PoseTrials& trials) override {
        check_trials(own(mesh).points.size(), own(mesh).triangles.size(), weights, trials);
        return run("pose trials", [&](Session& s) { return gpu::try_poses(s, own(mesh), weights, trials); });
    }

private:
    static const DeviceMesh& own(const StagedMesh& mesh) { return dynamic_cast<const DeviceMesh&>(mesh); }
    static const DeviceSolid& own(const Solid& solid) { return dynamic_cast<const DeviceSolid&>(solid); }
    static const DeviceTable& own(const Solution& solution) { return dynamic_cast<const DeviceTable&>(solution); }

    std::shared_ptr<SharedCard> card_;  ///< May be null.
    Session::Lease session_;
    std::mutex one_call_;
};

std::unique_ptr<Backend> open_card(int device) {
    return std::make_unique<CudaBackend>(device);
}

BackendSource share_card(int device) {
    return [card = std::make_shared<SharedCard>(device)] { return std::make_unique<CudaBackend>(card); };
}

}  // namespace
}  // namespace sinew::gpu

const sinew::CudaModule* sinew_cuda_module() {
    static constexpr sinew::CudaModule entry{SINEW_MODULE_VERSION, sinew::gpu::open_card, sinew::gpu::share_card};
    return &entry;
}
