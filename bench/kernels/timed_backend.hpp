#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "kernels/backend.hpp"
#include "kernels/network/network.hpp"

namespace sinew::bench {

/// Adds up the time that a caller spends in another backend's calls.
class TimedBackend final : public Backend {
    template <typename Call, typename... Arguments>
    auto timed(const char* kernel, Call call, const Arguments&... arguments) {
        const auto start = std::chrono::steady_clock::now();
        auto result = (inner_.*call)(arguments...);
        const auto spent = std::chrono::steady_clock::now() - start;
        const std::scoped_lock lock(mutex_);
        taken += spent;
        by_kernel[kernel] += spent;
        return result;
    }

    Backend& inner_;
    std::mutex mutex_;

public:
    explicit TimedBackend(Backend& inner) : inner_(inner) {}

    std::chrono::duration<double, std::milli> taken{};
    std::map<std::string, std::chrono::duration<double>> by_kernel;

    [[nodiscard]] std::string name() const override { return inner_.name(); }

    std::unique_ptr<StagedMesh> stage(std::span<const Vec3> points, std::span<const Triangle> triangles) override {
        return timed("stage", &Backend::stage, points, triangles);
    }
    std::unique_ptr<Solid> voxelize(const StagedMesh& mesh, const Grid& grid,
                                    std::span<const std::uint32_t> extra_cells) override {
        return timed("voxelize", &Backend::voxelize, mesh, grid, extra_cells);
    }
    std::vector<std::uint32_t> cells(const Solid& solid) override { return timed("voxelize", &Backend::cells, solid); }
    std::vector<std::uint32_t> squared_depths(const Solid& solid) override {
        return timed("depths", &Backend::squared_depths, solid);
    }
    std::vector<std::uint16_t> geodesics(const Solid& solid, std::span<const Seed> seeds, std::uint32_t sources,
                                         std::span<const std::uint32_t> probes) override {
        return timed("geodesics", &Backend::geodesics, solid, seeds, sources, probes);
    }
    std::vector<float> infer(const PointNetwork& network, std::span<const SurfacePatches> inputs) override {
        return timed("infer", &Backend::infer, network, inputs);
    }
    std::unique_ptr<Solution> solve(const LinearSystem& system) override {
        return timed("solve", &Backend::solve, system);
    }
    std::vector<float> values(const Solution& solution) override { return timed("solve", &Backend::values, solution); }
    std::unique_ptr<Solution> adopt(std::span<const float> values, std::uint32_t columns) override {
        return timed("strongest", &Backend::adopt, values, columns);
    }
    Weights strongest(const Solution& solution, std::span<const Blend> vertices, int influences) override {
        return timed("strongest", &Backend::strongest, solution, vertices, influences);
    }
    std::vector<Vec3> skin(const StagedMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                           std::uint32_t joints) override {
        return timed("skin", &Backend::skin, mesh, weights, poses, joints);
    }
    std::vector<Distortion> distortion(const StagedMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                                       std::uint32_t joints) override {
        return timed("distortion", &Backend::distortion, mesh, weights, poses, joints);
    }
};

}  // namespace sinew::bench
