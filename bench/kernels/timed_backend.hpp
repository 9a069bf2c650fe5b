#pragma once

#include <chrono>

#include "backend.hpp"

namespace sinew::bench {

/// Adds up the time that a caller spends in another backend's calls.
class TimedBackend final : public Backend {
    template <typename Call, typename... Arguments>
    auto timed(Call call, const Arguments&... arguments) {
        const auto start = std::chrono::steady_clock::now();
        auto result = (inner_.*call)(arguments...);
        taken += std::chrono::steady_clock::now() - start;
        return result;
    }

    Backend& inner_;

public:
    explicit TimedBackend(Backend& inner) : inner_(inner) {}

    std::chrono::duration<double, std::milli> taken{};

    [[nodiscard]] std::string name() const override { return inner_.name(); }

    std::unique_ptr<StagedMesh> stage(std::span<const Vec3> points, std::span<const Triangle> triangles) override {
        return timed(&Backend::stage, points, triangles);
    }
    std::unique_ptr<Solid> voxelize(const StagedMesh& mesh, const Grid& grid,
                                    std::span<const std::uint32_t> extra_cells) override {
        return timed(&Backend::voxelize, mesh, grid, extra_cells);
    }
    std::vector<std::uint32_t> cells(const Solid& solid) override { return timed(&Backend::cells, solid); }
    std::vector<std::uint32_t> squared_depths(const Solid& solid) override {
        return timed(&Backend::squared_depths, solid);
    }
    std::vector<std::uint16_t> geodesics(const Solid& solid, std::span<const Seed> seeds, std::uint32_t sources,
                                         std::span<const std::uint32_t> probes) override {
        return timed(&Backend::geodesics, solid, seeds, sources, probes);
    }
    std::unique_ptr<Solution> solve(const LinearSystem& system) override { return timed(&Backend::solve, system); }
    std::vector<float> values(const Solution& solution) override { return timed(&Backend::values, solution); }
    std::unique_ptr<Solution> adopt(std::span<const float> values, std::uint32_t columns) override {
        return timed(&Backend::adopt, values, columns);
    }
    Weights strongest(const Solution& solution, std::span<const Blend> vertices, int influences) override {
        return timed(&Backend::strongest, solution, vertices, influences);
    }
    std::vector<Vec3> skin(const StagedMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                           std::uint32_t joints) override {
        return timed(&Backend::skin, mesh, weights, poses, joints);
    }
    std::vector<Distortion> distortion(const StagedMesh& mesh, const Weights& weights, std::span<const Affine> poses,
                                       std::uint32_t joints) override {
        return timed(&Backend::distortion, mesh, weights, poses, joints);
    }
};

}  // namespace sinew::bench
