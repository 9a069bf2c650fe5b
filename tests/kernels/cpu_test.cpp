#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "kernels/parallel.hpp"
#include "kernels/simd_loops.hpp"
#include "sinew/error.hpp"
#include "tests/kernels/conformance.hpp"

namespace sinew {
namespace {

INSTANTIATE_TEST_SUITE_P(Cpu, Conformance, testing::Values(make_cpu_backend));

/// Large enough that every kernel splits its work.
Fingerprint large_fingerprint(Backend& backend) {
    return fingerprint(backend, 40000, 72, 70);
}

// Not in the conformance suite, since emulating this many steps takes minutes. The backends share the verdict's code.
TEST(CpuBackend, ABoundedSolveThatRunsOutOfStepsIsRefusedUnlessItIsClose) {
    const auto solved = [](double gap) {
        const LinearSystem system{{2, {0, 2, 4}, {0, 1, 0, 1}, {1, gap - 1, gap - 1, 1}},
                                  {1, {0, 1, 2}, {0, 0}, {gap / 2, gap / 2}},
                                  Bounds{0, 1},
                                  1e-30};
        const auto backend = make_cpu_backend();
        return backend->values(*backend->solve(system)).at(0);
    };
    EXPECT_NEAR(solved(1e-6), 0.5, 1e-5);
    EXPECT_THROW(solved(1e-13), Error);
}

TEST(CpuBackend, EveryInstructionSetGivesTheSameBytes) {
    if (cpu::runnable_loops().size() == 1) GTEST_SKIP() << "This processor runs only one instruction set.";
    const Fingerprint expected = large_fingerprint(*make_cpu_backend());
    for (const cpu::SimdLoops* loops : cpu::runnable_loops().subspan(1)) {
        EXPECT_TRUE(large_fingerprint(*cpu::make_backend(*loops)) == expected) << loops->name;
    }
}

TEST(CpuBackend, EveryThreadCountGivesTheSameBytes) {
    Fingerprint expected;
    with_threads(1, [&] { expected = large_fingerprint(*make_cpu_backend()); });
    const tbb::global_control more_than_the_cores(tbb::global_control::max_allowed_parallelism, 7);
    for (const int threads : {2, 7}) {
        tbb::task_arena(threads).execute([&] {
            EXPECT_EQ(thread_count(), threads);
            EXPECT_TRUE(large_fingerprint(*make_cpu_backend()) == expected) << threads;
        });
    }
}

}  // namespace
}  // namespace sinew
