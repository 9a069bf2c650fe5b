#include "kernels/backend.hpp"
#include "skinning/methods/methods.hpp"
#include "tests/cuda/agreement.hpp"
#include "tests/cuda/emulated.hpp"
#include "tests/kernels/conformance.hpp"

namespace sinew {
namespace {

INSTANTIATE_TEST_SUITE_P(Emulated, Conformance, testing::Values(make_emulated_backend));

using Orchestration = OnEmulator;

TEST_F(Orchestration, AMeshIsSentOnceAndResultsStayUntilTheyAreAskedFor) {
    const problems::Shape shape = problems::figure(600);
    const auto backend = make_emulated_backend();
    const auto mesh = backend->stage(shape.points, shape.triangles);
    const auto coarse = backend->voxelize(*mesh, {{}, 0.1F, 10, 10, 10}, {});
    const auto fine = backend->voxelize(*mesh, {{}, 0.05F, 20, 20, 20}, {});
    EXPECT_EQ(machine.uploaded_bytes, 12 * (shape.points.size() + shape.triangles.size()));
    EXPECT_EQ(machine.downloaded_bytes, 2 * sizeof(std::uint32_t));  // The numbers of voxels.
    EXPECT_EQ(machine.ranges, (std::vector<std::string>{"stage", "voxelize", "voxelize"}));
}

TEST_F(Orchestration, TheHostWaitsOnlyAfterManyIterations) {
    const auto backend = make_emulated_backend();
    const auto waits_per = [&](const char* step) {
        const double share = 1.0 * machine.calls["cudaStreamSynchronize"] / machine.calls[step];
        machine.calls.clear();
        return share;
    };
    backend->solve(problems::heated_tube(4, 40, 2));
    EXPECT_LT(waits_per("cusparseSpMM"), 0.07);
    LinearSystem rod = problems::bent_rod(20, 3);
    rod.bounds = Bounds{};
    backend->solve(rod);
    EXPECT_LT(waits_per("cusparseSpMM"), 0.02);

    const Grid grid = problems::unit_grid(200, 3, 3);
    const auto line =
        backend->voxelize(*backend->stage({}, {}), grid, problems::cells_where(grid, [](Cell) { return true; }));
    backend->geodesics(*line, std::vector<Seed>{{}}, 1, std::vector{197U});
    EXPECT_LT(waits_per("Flagged"), 0.1);
}

TEST_F(Orchestration, HundredsOfPosesTakeNoMoreLaunchesThanOne) {
    const problems::Shape box = problems::Shape().add_box({}, {0.9F, 0.9F, 0.9F});
    const auto backend = make_emulated_backend();
    const auto mesh = backend->stage(box.points, box.triangles);
    const auto launches_for = [&](std::size_t poses) {
        machine.calls.clear();
        backend->skin(*mesh, problems::banded_weights(box.points, 1, 1), problems::random_poses(poses, 1), 1);
        backend->try_poses(*mesh, problems::banded_weights(box.points, 1, 1), {1, problems::random_poses(poses, 1)});
        return machine.calls["cudaLaunchKernelEx"];
    };
    EXPECT_EQ(launches_for(200), launches_for(1));
}

TEST_F(Orchestration, EachAssetHasItsOwnStreamAndPoolWhichTheNextReuses) {
    for (int round = 0; round < 3; ++round) {
        const auto first = make_emulated_backend(), second = make_emulated_backend();
        for (Backend* backend : {first.get(), second.get()}) backend->solve(problems::heated_tube(3, 3, 2));
    }
    for (const char* call : {"cudaStreamCreateWithFlags", "cudaMemPoolCreate", "cudaHostAlloc", "cublasCreate"}) {
        EXPECT_EQ(machine.calls[call], 2) << call;
    }
    EXPECT_EQ(emulator::census().allocations, 0);
}

TEST_F(Orchestration, BackendsOnTwoCardsCanShareAThread) {
    machine.cards.resize(2);
    const auto first = make_cuda_backend(0, emulated_files()), second = make_cuda_backend(1, emulated_files());
    const auto held = second->solve(problems::heated_tube(3, 3, 2));
    EXPECT_EQ(machine.last_device, 1);
    const std::vector<float> values = first->values(*first->solve(problems::heated_tube(3, 3, 2)));
    EXPECT_EQ(machine.last_device, 0);
    EXPECT_EQ(second->values(*held), values);
}

TEST(LongEmulated, RigsOfEveryPlanAndMethodAreTheCpus) {
    for (const char* plan : datasets::body_plans) expect_same_rig(*make_emulated_backend(), {plan, 1, 6000}, 64);
    for (const BindingMethod& method : binding_methods()) {
        expect_same_rig(*make_emulated_backend(), {"serpentine", 0, 1500}, 32, method.name);
    }
}

}  // namespace
}  // namespace sinew
