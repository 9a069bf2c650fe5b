#pragma once

#include <utility>

#include "kernels/backend.hpp"
#include "kernels/bleeding/bone_query.hpp"
#include "kernels/features/sources.hpp"
#include "kernels/network/network.hpp"
#include "kernels/relax/relaxation.hpp"

namespace sinew {

/// A backend that treats every call alike, to time it or to send it to another process. Each call becomes
/// `Derived::forward<&Backend::call>(kernel, arguments...)`, where `kernel` names the work that it is counted under.
template <typename Derived>
class ForwardingBackend : public Backend {
    template <auto call, typename... Arguments>
    auto pass(const char* kernel, Arguments&&... arguments) {
        return static_cast<Derived&>(*this).template forward<call>(kernel, std::forward<Arguments>(arguments)...);
    }

    ForwardingBackend() = default;
    friend Derived;

public:
    std::unique_ptr<StagedMesh> stage(std::span<const Vec3> points, std::span<const Triangle> triangles) override {
        return pass<&Backend::stage>("stage", points, triangles);
    }
    WeldedShells weld(std::span<const Vec3> points, std::span<const Triangle> triangles) override {
        return pass<&Backend::weld>("weld", points, triangles);
    }
    BodySurface place_body(StagedMesh& welded, const BodyQuery& query) override {
        return pass<&Backend::place_body>("mirror", welded, query);
    }
    std::unique_ptr<StagedMesh> stage_surface(const SurfaceView& surface) override {
        return pass<&Backend::stage_surface>("stage", surface);
    }
    std::unique_ptr<Solid> add_cells(const Solid& solid, std::span<const std::uint32_t> extra_cells) override {
        return pass<&Backend::add_cells>("voxelize", solid, extra_cells);
    }
    std::unique_ptr<Solid> voxelize(const StagedMesh& mesh, const Grid& grid,
                                    std::span<const std::uint32_t> extra_cells) override {
        return pass<&Backend::voxelize>("voxelize", mesh, grid, extra_cells);
    }
    std::vector<std::uint32_t> cells(const Solid& solid) override { return pass<&Backend::cells>("voxelize", solid); }
    std::vector<std::uint32_t> squared_depths(const Solid& solid) override {
        return pass<&Backend::squared_depths>("depths", solid);
    }
    std::vector<std::uint16_t> geodesics(const Solid& solid, std::span<const Seed> seeds, std::uint32_t sources,
                                         std::span<const std::uint32_t> probes) override {
        return pass<&Backend::geodesics>("geodesics", solid, seeds, sources, probes);
    }
    PathTree deepest_paths(const Solid& solid, std::uint32_t root) override {
        return pass<&Backend::deepest_paths>("paths", solid, root);
    }
    Inference infer(const PointNetwork& network, const StagedMesh& surface,
                    std::span<const NetworkView> views) override {
        return pass<&Backend::infer>("infer", network, surface, views);
    }
    CoarseGraph coarsen(const StagedMesh& surface, const Solid& solid, const CoarseningQuery& query) override {
        return pass<&Backend::coarsen>("coarsen", surface, solid, query);
    }
    WeightSources weight_sources(const StagedMesh& graph, const Solid& solid, const SourceQuery& query) override {
        return pass<&Backend::weight_sources>("features", graph, solid, query);
    }
    std::unique_ptr<Solution> solve(const LinearSystem& system) override {
        return pass<&Backend::solve>("solve", system);
    }
    std::vector<float> values(const Solution& solution) override { return pass<&Backend::values>("solve", solution); }
    std::unique_ptr<Solution> adopt(std::span<const float> values, std::uint32_t columns) override {
        return pass<&Backend::adopt>("strongest", values, columns);
    }
    Weights strongest(const Solution& solution, std::span<const Blend> vertices, int influences) override {
        return pass<&Backend::strongest>("strongest", solution, vertices, influences);
    }
    Weights carry_up(const Solution& solution, const Upsampling& upsampling, int influences,
                     const JointTable& joints) override {
        return pass<&Backend::carry_up>("strongest", solution, upsampling, influences, joints);
    }
    std::vector<float> relax(const Relaxation& problem) override { return pass<&Backend::relax>("relax", problem); }
    std::vector<Vec3> skin(const StagedMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                           std::uint32_t joints) override {
        return pass<&Backend::skin>("skin", mesh, weights, poses, joints);
    }
    std::vector<BoneMatch> match_bones(const StagedMesh& mesh, const Weights& weights,
                                       const BoneQuery& query) override {
        return pass<&Backend::match_bones>("bleeding", mesh, weights, query);
    }
    TrialResults try_poses(const StagedMesh& mesh, const Weights& weights, const PoseTrials& trials) override {
        return pass<&Backend::try_poses>("pose_trials", mesh, weights, trials);
    }
};

}  // namespace sinew
