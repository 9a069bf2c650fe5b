// Whole rigs on each backend: one at a time in memory, and from file to file with one on every core.
#include <unistd.h>

#include <future>
#include <map>

#include "bench/kernels/contest.hpp"
#include "bench/kernels/timed_backend.hpp"
#include "datasets/creature.hpp"
#include "kernels/parallel.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "sinew/rig.hpp"
#include "skeleton/fit_model.hpp"
#include "skinning/binding.hpp"
#include "skinning/skin_model.hpp"
#include "tests/cuda/whole_rig.hpp"

namespace sinew::bench {
namespace {

namespace fs = std::filesystem;

const datasets::Creature& biped(int triangles) {
    static std::map<int, datasets::Creature> made;
    if (!made.contains(triangles)) made[triangles] = datasets::make_creature({.triangles = triangles});
    return made[triangles];
}

/// `backend_ms` is the least time that a rig spent in the backend: its kernels, with their launches and transfers.
Entry one_rig(BackendChoice choice, int triangles) {
    return [=](benchmark::State& state) {
        state.counters["backend_ms"] = INFINITY;
        return [&state, choice, &mesh = biped(triangles).mesh] {
            const auto backend = make_backend(choice);
            TimedBackend timed(*backend, wall_time);
            whole_rig(timed, mesh, 0);
            double& least = state.counters["backend_ms"].value;
            least = std::min(least, timed.taken.count());
        };
    };
}

/// Each kernel's share of the processor time from a mesh in memory to tested weights, and all the backend's, in
/// percent.
Entry kernel_shares(int triangles) {
    return [=](benchmark::State& state) {
        return [&state, &mesh = biped(triangles).mesh, cpu = std::shared_ptr(make_cpu_backend()),
                sums = std::make_shared<std::map<std::string, double>>()] {
            const Seconds start = processor_time();
            TimedBackend timed(*cpu, processor_time);
            Context context{.backend = &timed};
            skin_model(context, fit_model(context, {{}, mesh}, {}, true, {}), {}, complete_thresholds({}), true);
            const double whole = (*sums)[""] += (processor_time() - start).count();
            timed.by_kernel["backend"] = timed.taken;
            for (const auto& [kernel, spent] : timed.by_kernel) {
                state.counters[kernel + "%"] = 100 * ((*sums)[kernel] += spent.count()) / whole;
            }
        };
    };
}

struct WorkFolder {
    fs::path path = fs::temp_directory_path() / ("sinew-bench-" + std::to_string(getpid()));

    WorkFolder() { fs::create_directory(path); }
    ~WorkFolder() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }
};

Entry rigs_on_every_core(BackendChoice choice) {
    return [=](benchmark::State& state) {
        constexpr int rigs_per_core = 8;
        const int cores = thread_count();
        const auto folder = std::make_shared<WorkFolder>();
        datasets::write_glb(biped(50'000), folder->path / "in.glb");
        state.counters["assets_per_second"] = {1.0 * cores * rigs_per_core,
                                               benchmark::Counter::kIsIterationInvariantRate};
        return [=] {
            RigOptions options;
            options.run = {.backend = choice, .device = std::max(gpu_device, 0), .threads = 1};
            std::vector<std::future<void>> workers(cores);
            for (int core = 0; core < cores; ++core) {
                workers[core] = std::async(std::launch::async, [&, core] {
                    const fs::path output = folder->path / (std::to_string(core) + ".glb");
                    for (int k = 0; k < rigs_per_core; ++k) rig(folder->path / "in.glb", output, options);
                });
            }
            for (std::future<void>& worker : workers) worker.get();
        };
    };
}

}  // namespace

void enter_rigs() {
    for (const int triangles : {50'000, 2'000'000}) {
        enter("shares_" + std::to_string(triangles), "one_core", 1, kernel_shares(triangles));
    }
    for (const auto& [choice, way] : {std::pair{BackendChoice::cpu, "cpu"}, {BackendChoice::cuda, "cuda"}}) {
        if (choice == BackendChoice::cuda && gpu_device < 0) continue;
        for (const int triangles : {50'000, 200'000, 1'000'000}) {
            enter("rig_" + std::to_string(triangles), way, 0, one_rig(choice, triangles));
        }
        enter("rigs_50000_on_every_core", way, 0, rigs_on_every_core(choice));
    }
}

}  // namespace sinew::bench
