#include "bench/kernels/ceilings.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <vector>

namespace sinew::bench {
namespace {

using Floats4 = float __attribute__((vector_size(16)));

/// Returns how many operations it did. The chains are many enough to hide the latency, and all fit in registers.
template <typename Floats>
[[gnu::always_inline]] inline double multiply_and_add() {
    constexpr int rounds = 2'000'000, chains = 14;
    volatile float unknown = 0.5F;
    const float factor = unknown;
    Floats values[chains] = {};
    for (Floats& value : values) value += unknown;
    for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 14
        for (Floats& value : values) value = value * factor + factor;
    }
    Floats sum{};
    for (const Floats& value : values) sum += value;
    benchmark::DoNotOptimize(sum);
    return 2.0 * rounds * chains * sizeof(Floats) / sizeof(float);
}

#ifdef __x86_64__
using Floats8 = float __attribute__((vector_size(32)));
using Floats16 = float __attribute__((vector_size(64)));

[[gnu::target("avx2")]] double with_avx2() {
    return multiply_and_add<Floats8>();
}
[[gnu::target("avx512f")]] double with_avx512() {
    return multiply_and_add<Floats16>();
}
#endif

double widest_arithmetic() {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f")) return with_avx512();
    if (__builtin_cpu_supports("avx2")) return with_avx2();
#endif
    return multiply_and_add<Floats4>();
}

/// The most that `work` returns in a second, over several runs.
template <typename Work>
double best_rate(const Work& work) {
    double best = 0;
    for (int run = 0; run < 7; ++run) {
        const auto start = std::chrono::steady_clock::now();
        const double done = work();
        best = std::max(best, done / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return best;
}

double copying_rate() {
    constexpr std::size_t bytes = std::size_t{512} << 20;
    std::vector<char> from(bytes, 1), to(bytes, 2);
    return best_rate([&] {
        benchmark::DoNotOptimize(std::memcpy(to.data(), from.data(), bytes));
        return 2.0 * bytes;
    });
}

}  // namespace

const Ceilings& ceilings() {
    static const Ceilings measured{copying_rate(), best_rate(widest_arithmetic)};
    return measured;
}

}  // namespace sinew::bench
