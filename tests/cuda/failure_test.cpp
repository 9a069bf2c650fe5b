#include <gmock/gmock.h>

#include "kernels/backend.hpp"
#include "kernels/backend_choice.hpp"
#include "tests/cuda/agreement.hpp"
#include "tests/cuda/emulated.hpp"
#include "tests/kernels/conformance.hpp"

namespace sinew {
namespace {

using testing::HasSubstr;

/// Makes every call of a backend on a tiny problem. Handles are used long after they were made, and a solid after
/// its mesh has gone.
std::vector<float> tour(Backend& backend) {
    const problems::Shape box = problems::Shape().add_box({0.2F, 0.2F, 0.2F}, {0.7F, 0.7F, 0.7F});
    const auto mesh = backend.stage(box.points, box.triangles);
    const auto solid = backend.voxelize(*backend.stage(box.points, box.triangles), {{}, 0.17F, 6, 6, 6}, {});
    const auto solution = backend.solve(problems::heated_tube(3, 2, 2));
    const auto adopted = backend.adopt(std::vector<float>{1, 3, 2, 1}, 2);
    const Weights weights = backend.strongest(*adopted, problems::random_blends(box.points.size(), 2, 1), 2);
    std::vector<float> results = backend.values(*solution);
    results.push_back(backend.values(*backend.solve({{1, {0, 1}, {0}, {2}}, {1, {0, 1}, {0}, {1}}, Bounds{}})).at(0));
    results.push_back(backend.cells(*solid).at(21));
    results.push_back(backend.squared_depths(*solid).at(21));
    results.push_back(backend.geodesics(*solid, std::vector<Seed>{{}}, 1, std::vector{63U}).at(0));
    results.push_back(backend.skin(*mesh, weights, problems::random_poses(2, 1), 2).at(5).x);
    results.push_back(backend.try_poses(*mesh, weights, {2, problems::random_poses(2, 1)}).poses.at(0).mean_strain);
    return results;
}

class Failure : public OnEmulator {
protected:
    std::unique_ptr<Backend> choose(BackendChoice choice) {
        return choose_backend({.backend = choice, .device = device}, files);
    }

    /// Runs a job as `--backend cuda` does, and returns the name of the backend that ran it last.
    std::string run(const std::function<void(Backend&)>& job) {
        std::string name;
        const auto attempt = [&](Backend& backend, const std::string& why) {
            name = backend.name();
            note = why;
            job(backend);
        };
        run_on_backend({.backend = BackendChoice::cuda, .device = device}, attempt, files);
        return name;
    }

    /// `cuda` fails and the survey explains, both for the same reason.
    void expect_refusal(const std::string& reason) {
        try {
            run(tour);
            ADD_FAILURE() << "no error for: " << reason;
        } catch (const Error& error) {
            EXPECT_EQ(error.kind(), ErrorKind::backend);
            EXPECT_THAT(error.cause(), HasSubstr(reason));
            EXPECT_THAT(error.remedy(), HasSubstr("--backend cpu"));
        }
        const Devices found = survey_devices(files);
        EXPECT_THAT(found.gpus.empty() ? found.problem : found.gpus[0].problem, HasSubstr(reason));
    }

    /// Returns how often a healthy tour makes each call.
    std::map<std::string, int> count_calls() {
        const auto backend = make_emulated_backend();
        tour(*backend);
        return machine.calls;
    }

    void expect_fallback(const emulator::Fault& fault) {
        SCOPED_TRACE(fault.call + " after " + std::to_string(fault.after));
        start_afresh();
        machine.fault = fault;
        std::vector<float> results;
        bool started = false;
        const auto job = [&](Backend& backend) {
            started = true;
            results = tour(backend);
        };
        try {
            EXPECT_EQ(run(job), "cpu");
            EXPECT_LT(widest_gap(results, expected), 1e-6F);
            EXPECT_THAT(note, HasSubstr("run again on the CPU"));
        } catch (const Error& error) {
            EXPECT_EQ(error.kind(), ErrorKind::backend);
            EXPECT_FALSE(started) << error.what();  // Only a card that cannot be opened fails the job.
        }
    }

    CudaFiles files = emulated_files();
    int device = 0;
    std::string note;
    const std::vector<float> expected = tour(*make_cpu_backend());
};

TEST_F(Failure, OnlyCudaTouchesTheDriver) {
    EXPECT_EQ(choose(BackendChoice::automatic)->name(), "cpu");
    EXPECT_EQ(choose(BackendChoice::cpu)->name(), "cpu");
    EXPECT_EQ(choose_backend({.many_jobs = true}, files)->name(), "cpu");
    EXPECT_TRUE(machine.calls.empty());
    EXPECT_EQ(run([&](Backend& backend) { EXPECT_LT(widest_gap(tour(backend), expected), 1e-6F); }), "cuda");
    // A caller's mistake is no reason to leave the GPU.
    EXPECT_THROW(run([&](Backend& backend) { backend.adopt(expected, 0); }), Error);
    EXPECT_EQ(note, "");
}

TEST_F(Failure, AMachineThatCannotRunTheModuleSaysWhy) {
    machine = {.cards = {}};
    expect_refusal("sees no GPU");
    machine = {.start_status = 34};
    expect_refusal("no NVIDIA driver");
    machine = {.start_status = 803};
    expect_refusal("error 803");
    machine = {.driver_version = 11040};
    expect_refusal("too old: it supports only CUDA 11.4");
    machine = {.driver_version = 12080};
    expect_refusal("needs CUDA 13");
    machine = {.cards = {{"Old card", 6, 1}}};
    expect_refusal("Old card is not supported: its compute capability is 6.1");
    machine = {.cards = {{.memory_pools = false}}};
    expect_refusal("no memory pools");
    machine = {};
    files.module = SINEW_EMULATOR_FILE;
    expect_refusal("is not the CUDA module");
    files.module = "absent.so";
    expect_refusal("cannot be loaded (absent.so");
    files.driver = "absent.so";
    expect_refusal("no NVIDIA driver");
}

TEST_F(Failure, TheSurveyTriesEachCardAndDevicePicksOne) {
    machine.cards = {{"Old card", 5, 2}, {"New card", 12, 0}};
    const Devices found = survey_devices(files);
    EXPECT_EQ(found.driver, "13.0");
    ASSERT_EQ(found.gpus.size(), 2);
    EXPECT_NE(found.gpus[0].problem, "");
    EXPECT_EQ(found.gpus[1].name + found.gpus[1].capability + found.gpus[1].problem, "New card12.0");
    EXPECT_EQ(machine.last_device, device = 1);
    EXPECT_EQ(choose(BackendChoice::cuda)->name(), "cuda");
    device = 2;
    EXPECT_THAT([&] { choose(BackendChoice::cuda); }, testing::ThrowsMessage<Error>(HasSubstr("no device 2")));
}

TEST_F(Failure, ExhaustedMemorySendsOneJobToTheCpu) {
    machine.memory_bytes = 1500;
    EXPECT_THAT([&] { tour(*choose(BackendChoice::cuda)); }, testing::ThrowsMessage<Error>(HasSubstr("out of memory")));
    machine.memory_bytes = 60'000;  // Enough for the mesh, but not to weld it.
    run([](Backend& backend) { expect_same_rig(backend, {.plan = "quadruped", .triangles = 1500}, 32); });
    EXPECT_EQ(note, "The job was run again on the CPU, because the GPU could not allocate memory: out of memory.");
    machine = {};
    EXPECT_LT(widest_gap(tour(*choose(BackendChoice::cuda)), expected), 1e-6F);
}

TEST_F(Failure, EveryStatusIsChecked) {
    const std::map<std::string, int> calls = count_calls();
    ASSERT_GT(calls.size(), 20);
    for (const auto& [call, count] : calls) {
        // The driver has its own test, and a descriptor that cannot be destroyed harms no result.
        if (call == "cuInit" || call.starts_with("cusparseDestroy")) continue;
        expect_fallback({call, 0});
        if (count > 2) expect_fallback({call, count / 2});
    }
}

TEST_F(Failure, TheCpuTakesOverFromACrashAtAnyWait) {
    for (int wait = count_calls().at("cudaStreamSynchronize") - 1; wait >= 0; --wait) {
        expect_fallback({"cudaStreamSynchronize", wait, true});
    }
}

using LongFailure = Failure;

TEST_F(LongFailure, TheCpuTakesOverFromEveryAllocationCopyAndLaunch) {
    const std::map<std::string, int> calls = count_calls();
    for (const char* call : {"cudaMallocFromPoolAsync", "cudaMemcpyAsync", "cudaLaunchKernelEx"}) {
        for (int after = 0; after < calls.at(call); ++after) expect_fallback({call, after, after % 2 == 0});
    }
}

}  // namespace
}  // namespace sinew
