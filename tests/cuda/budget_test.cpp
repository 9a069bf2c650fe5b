// What one rig asks of a card, from a mesh in memory to tested weights. docs/benchmarks.md quotes what this prints.
#include <algorithm>
#include <iostream>

#include "datasets/creature.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skeleton/fit_model.hpp"
#include "skinning/skin_model.hpp"
#include "tests/cuda/emulated.hpp"
#include "tests/kernels/layered_balls.hpp"

namespace sinew {
namespace {

using LongBudget = OnEmulator;

TEST_F(LongBudget, ARigTakesFewLaunchesAndWaits) {
    const Mesh mesh = datasets::make_creature({.triangles = 50'000}).mesh;
    const auto backend = make_emulated_backend();
    Context context{.backend = backend.get()};
    const SkinningResult skinning =
        skin_model(context, fit_model(context, {{}, mesh}, {}, true, {}), {}, complete_thresholds({}), true);
    ASSERT_TRUE(skinning.diagnosis.has_value());

    const int launches = machine.calls["cudaLaunchKernelEx"], waits = machine.calls["cudaStreamSynchronize"];
    const std::size_t mesh_bytes = 12 * (mesh.points.size() + mesh.triangles.size());
    std::cout << launches << " launches, " << waits << " waits, " << machine.uploaded_bytes
              << " bytes sent for a mesh of " << mesh_bytes << ". By call:\n";
    // A process sends the skeleton's network only with its first rig.
    std::size_t network_bytes = 0;
    for (std::size_t k = 0; k < machine.ranges.size(); ++k) {
        std::cout << "  " << machine.ranges[k] << ' ' << machine.uploaded_in_range[k + 1] << '\n';
        if (machine.ranges[k] == "infer") network_bytes = std::max(network_bytes, machine.uploaded_in_range[k + 1]);
    }
    EXPECT_LE(machine.uploaded_bytes - network_bytes, mesh_bytes * 8 / 5);
    EXPECT_LE(launches, 200);
    EXPECT_LE(waits, 15);
    EXPECT_EQ(std::ranges::count(machine.ranges, "weld"), 1);
    EXPECT_EQ(machine.calls["cusparseCreate"] + machine.calls["cublasCreate"], 0);
}

using LongDiffusion = OnEmulator;

TEST_F(LongDiffusion, AGraphTooLargeForABlockIsAssembledForCusparse) {
    expect_heat_diffuses_over_layered_balls(*make_emulated_backend(), 65);
    EXPECT_GT(machine.calls["cusparseSpMM"], 0);
}

}  // namespace
}  // namespace sinew
