// The conformance suite on a real GPU, for tools/gpu-check. Exits with 77 where there is none.
// Usage: gpu_conformance [GTEST_OPTION...] [DEVICE]
#include <cstdio>
#include <cstdlib>

#include "kernels/backend.hpp"
#include "kernels/cuda_loader.hpp"
#include "sinew/error.hpp"
#include "skinning/methods/methods.hpp"
#include "tests/cuda/agreement.hpp"
#include "tests/kernels/conformance.hpp"
#include "tests/kernels/layered_balls.hpp"

namespace sinew {
namespace {

int chosen_device = 0;

std::unique_ptr<Backend> make_gpu_backend() {
    return make_cuda_backend(chosen_device, {.module = "libsinew_cuda.so"});
}

INSTANTIATE_TEST_SUITE_P(Gpu, Conformance, testing::Values(make_gpu_backend));

// Only hardware runs blocks at once, and only large inputs give it enough of them to race.
TEST(FullSize, EveryRunGivesTheSameBytesAndExactResultsAreTheCpus) {
    const Fingerprint first = fingerprint(*make_gpu_backend(), 1'000'000, 256, 70);
    EXPECT_TRUE(first.exact == fingerprint(*make_cpu_backend(), 1'000'000, 256, 70).exact);
    for (int run = 0; run < 3; ++run) EXPECT_TRUE(fingerprint(*make_gpu_backend(), 1'000'000, 256, 70) == first);
}

TEST(FullSize, HeatDiffusesOverGraphsForEitherSolver) {
    for (const int rings : {60, 100}) expect_heat_diffuses_over_layered_balls(*make_gpu_backend(), rings);
}

TEST(FullSize, RigsOfEveryPlanAndMethodAreTheCpus) {
    for (const char* plan : datasets::body_plans) expect_same_rig(*make_gpu_backend(), {plan, 1, 50'000}, 0);
    for (const BindingMethod& method : binding_methods()) expect_same_rig(*make_gpu_backend(), {}, 0, method.name);
}

}  // namespace
}  // namespace sinew

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    if (argc > 1) sinew::chosen_device = std::atoi(argv[1]);
    try {
        sinew::make_gpu_backend();
    } catch (const sinew::Error& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 77;
    }
    return RUN_ALL_TESTS();
}
