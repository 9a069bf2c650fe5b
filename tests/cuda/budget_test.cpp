// What one rig asks of a card, from a mesh in memory to tested weights. docs/benchmarks.md quotes what this prints.
#include <algorithm>
#include <iostream>

#include "datasets/creature.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skeleton/fit_model.hpp"
#include "skinning/skin_model.hpp"
#include "tests/cuda/emulated.hpp"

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
    std::cout << launches << " launches, " << waits << " waits, " << machine.uploaded_bytes
              << " bytes sent for a mesh of " << 12 * (mesh.points.size() + mesh.triangles.size()) << ". Calls:";
    for (const std::string& call : machine.ranges) std::cout << ' ' << call << ';';
    std::cout << '\n';
    EXPECT_LE(launches, 200);
    EXPECT_LE(waits, 15);
    EXPECT_EQ(std::ranges::count(machine.ranges, "weld"), 1);
    EXPECT_EQ(machine.calls["cusparseCreate"] + machine.calls["cublasCreate"], 0);
}

}  // namespace
}  // namespace sinew
