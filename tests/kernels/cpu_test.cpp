#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "conformance.hpp"
#include "parallel.hpp"
#include "simd_loops.hpp"

namespace sinew {
namespace {

INSTANTIATE_TEST_SUITE_P(Cpu, Conformance, testing::Values(make_cpu_backend));

/// Large enough that every kernel splits its work.
Fingerprint large_fingerprint(Backend& backend) {
    return fingerprint(backend, 40000, 72, 70);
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
