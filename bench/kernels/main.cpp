// Usage: kernels_bench [BENCHMARK_OPTION...] [DEVICE]
#include <chrono>
#include <cstdlib>
#include <map>

#include "bench/kernels/ceilings.hpp"
#include "bench/kernels/contest.hpp"
#include "kernels/cuda_loader.hpp"
#include "kernels/parallel.hpp"
#include "sinew/error.hpp"
#include "tests/kernels/problems.hpp"

namespace sinew::bench {
namespace {

double seconds_for(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Also measures what a lone job pays to start CUDA.
void start_gpu(int device) {
    try {
        gpu_device = device;
        const double seconds =
            seconds_for([] { make_backend(BackendChoice::cuda)->solve(problems::heated_tube(3, 3, 2)); });
        benchmark::AddCustomContext("cuda_start_seconds", std::to_string(seconds));
    } catch (const Error& error) {
        gpu_device = -1;
        benchmark::AddCustomContext("cuda_not_measured", error.cause());
    }
}

}  // namespace

std::unique_ptr<Backend> make_backend(BackendChoice choice) {
    return choice == BackendChoice::cuda ? make_cuda_backend(gpu_device, {.module = "libsinew_cuda.so"})
                                         : make_cpu_backend();
}

void enter(const std::string& job, const std::string& way, int threads, Entry entry) {
    const auto run = [job, way, threads, entry = std::move(entry)](benchmark::State& state) {
        static std::map<std::string, std::map<std::string, double>> seconds_of;
        double total = 0;
        with_threads(threads, [&] {
            const std::function<void()> work = entry(state);
            if (way != "plain") work();  // Fills pools and loads kernels.
            while (state.KeepRunning()) {
                const double seconds = seconds_for(work);
                state.SetIterationTime(seconds);
                total += seconds;
            }
        });
        const double own = seconds_of[job][way] = total / static_cast<double>(state.iterations());
        for (const auto& [other, seconds] : seconds_of[job]) {
            if (other != way) state.counters["times_" + other] = seconds / own;
        }
    };
    benchmark::RegisterBenchmark((job + "/" + way).c_str(), run)->UseManualTime()->Unit(benchmark::kMillisecond);
}

}  // namespace sinew::bench

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    const bool has_device = argc == 2 && argv[1][0] != '-';
    if (!has_device && benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    sinew::bench::start_gpu(has_device ? std::atoi(argv[1]) : 0);
    const auto [bytes, operations] = sinew::bench::ceilings();
    benchmark::AddCustomContext("one_core_gigabytes_a_second", std::to_string(bytes / 1e9));
    benchmark::AddCustomContext("one_core_billion_operations_a_second", std::to_string(operations / 1e9));
    sinew::bench::enter_kernels();
    sinew::bench::enter_rigs();
    benchmark::RunSpecifiedBenchmarks();
}
