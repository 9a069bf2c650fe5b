#include "kernels/backend.hpp"
#include "skinning/methods/methods.hpp"
#include "tests/cuda/agreement.hpp"
#include "tests/cuda/emulated.hpp"
#include "tests/kernels/conformance.hpp"

namespace sinew {
namespace {

INSTANTIATE_TEST_SUITE_P(Emulated, Conformance, testing::Values(make_emulated_backend));

using Orchestration = OnEmulator;

TEST_F(Orchestration, AMeshIsSentOnceAndASolidTakesOneWait) {
    const problems::Shape shape = problems::figure(600);
    const auto backend = make_emulated_backend();
    const auto mesh = backend->stage(shape.points, shape.triangles);
    const auto coarse = backend->voxelize(*mesh, {{}, 0.1F, 10, 10, 10}, {});
    const auto fine = backend->voxelize(*mesh, {{}, 0.05F, 20, 20, 20}, {});
    EXPECT_EQ(machine.uploaded_bytes, 12 * (shape.points.size() + shape.triangles.size()));
    EXPECT_LT(backend->cells(*coarse).size(), backend->squared_depths(*fine).size());
    EXPECT_EQ(machine.calls["cudaStreamSynchronize"], 2);
    EXPECT_EQ(machine.ranges, (std::vector<std::string>{"stage", "voxelize", "voxelize"}));
}

/// Too many rows for a block: pairs of unknowns, whose solution is 1 and 2.
LinearSystem many_pairs() {
    constexpr std::uint32_t rows = 16'386;
    LinearSystem system{{rows}, {1}};
    for (std::uint32_t row = 0; row < rows; ++row) {
        problems::add_row(system.matrix, {{row, 2}, {row ^ 1U, -1}});
        problems::add_row(system.right_sides, {{0, row % 2 * 3}});
    }
    return system;
}

TEST_F(Orchestration, CoarseSolvesAndPathsLoopOnTheDevice) {
    const auto backend = make_emulated_backend();
    const Grid grid = problems::unit_grid(200, 3, 3);
    const auto line =
        backend->voxelize(*backend->stage({}, {}), grid, problems::cells_where(grid, [](Cell) { return true; }));
    machine.calls.clear();
    EXPECT_EQ(backend->geodesics(*line, std::vector<Seed>{{}}, 1, std::vector{197U}).at(0), 197 * face_step);
    backend->values(*backend->solve(problems::heated_tube(4, 40, 2)));
    EXPECT_EQ(machine.calls["cudaLaunchKernelEx"], 3);
    EXPECT_EQ(machine.calls["cudaStreamSynchronize"], 2);
    EXPECT_EQ(machine.calls["cusparseCreate"], 0);
}

TEST_F(Orchestration, LargeAndBoundedSystemsGoToTheLibrariesAndWaitSeldom) {
    const auto backend = make_emulated_backend();
    const auto waits_per_product = [&] {
        const double share = 1.0 * machine.calls["cudaStreamSynchronize"] / machine.calls["cusparseSpMM"];
        machine.calls.clear();
        return share;
    };
    const auto solution = backend->solve(many_pairs());
    EXPECT_LT(waits_per_product(), 0.1);
    const std::vector<float> values = backend->values(*solution);
    EXPECT_LT(widest_gap({values.end() - 2, values.end()}, {1, 2}), 1e-6F);
    LinearSystem rod = problems::bent_rod(20, 3);
    rod.bounds = Bounds{};
    machine.calls.clear();
    backend->solve(rod);
    EXPECT_LT(waits_per_product(), 0.02);
}

TEST_F(Orchestration, ASolidWithMoreVoxelsThanARigsIsListedWhole) {
    const Grid grid = problems::unit_grid(512, 202, 5);
    const auto cells = problems::cells_where(grid, [](Cell) { return true; });
    const auto backend = make_emulated_backend();
    const auto solid = backend->voxelize(*backend->stage({}, {}), grid, cells);
    EXPECT_TRUE(backend->cells(*solid) == cells);
    EXPECT_EQ(std::ranges::count(backend->squared_depths(*solid), 4U), 508 * 198);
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
    const LinearSystem bounded{{1, {0, 1}, {0}, {2}}, {1, {0, 1}, {0}, {1}}, Bounds{}};
    for (int round = 0; round < 3; ++round) {
        const auto first = make_emulated_backend(), second = make_emulated_backend();
        for (Backend* backend : {first.get(), second.get()}) backend->solve(bounded);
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
