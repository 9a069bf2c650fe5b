#include <gtest/gtest.h>

#include <fstream>
#include <future>

#include "tools/common/request.hpp"
#include "tools/farm/resource_limits.hpp"
#include "tools/farm/worker_pool.hpp"

namespace sinew::farm {
namespace {

PoolOptions unruly(PoolOptions options = {}) {
    options.command = {"/usr/bin/python3", "-S", SINEW_UNRULY_WORKER};
    return options;
}

struct Submitted {
    Submitted(WorkerPool& pool, const std::string& request, const std::function<void(const Progress&)>& told = {}) {
        const auto promise = std::make_shared<std::promise<JobResult>>();
        result = promise->get_future();
        ticket = pool.submit({request, [promise](const JobResult& ended) { promise->set_value(ended); }, told});
    }

    std::shared_future<JobResult> result;
    WorkerPool::Ticket ticket = 0;
};

JobResult result_of(WorkerPool& pool, const std::string& request) {
    return Submitted(pool, request).result.get();
}

TEST(MachineSize, ObeysTheTightestControlGroupOfEitherVersion) {
    const std::filesystem::path root = testing::TempDir() + "sinew-groups-" + std::to_string(::getpid());
    const auto put = [&](const char* name, const char* content) {
        std::filesystem::create_directories((root / name).parent_path());
        std::ofstream(root / name) << content;
    };
    const auto allowed = [&](const char* groups) {
        put("groups", groups);
        const ResourceLimits found = cgroup_limits(root / "groups", root);
        return std::to_string(found.cores) + " " + std::to_string(found.bytes);
    };
    put("pod/cpu.max", "250000 100000\n");
    put("pod/memory.max", "max\n");
    put("pod/box/cpu.max", "max 100000\n");
    put("pod/box/memory.max", "7000\n");
    EXPECT_EQ(allowed("0::/pod/box\n"), "3 7000");
    put("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    put("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("memory/job/memory.limit_in_bytes", "5000\n");
    put("memory/job/step/memory.limit_in_bytes", "9223372036854771712\n");
    EXPECT_EQ(allowed("4:memory:/job/step\n2:cpu,cpuacct:/unseen\n0::/\n"), "1 5000");
    std::filesystem::remove_all(root);
}

TEST(WorkerPool, KeepsAWorkerUntilItCrashes) {
    WorkerPool pool(unruly());
    const std::string first = result_of(pool, "who").reply;
    EXPECT_EQ(result_of(pool, "who").reply, first);
    const JobResult crash = result_of(pool, "crash"), next = result_of(pool, "who");
    EXPECT_EQ(crash.ending, Outcome::crashed);
    EXPECT_NE(crash.reply.find("signal 9"), std::string::npos);
    EXPECT_EQ(next.ending, Outcome::replied);
    EXPECT_NE(next.reply, first);
}

TEST(WorkerPool, EndsAHang) {
    WorkerPool pool(unruly({.seconds = 0.2}));
    EXPECT_EQ(result_of(pool, "hang").ending, Outcome::out_of_time);
}

TEST(WorkerPool, FailsOnlyAJobThatWouldNotFitAlone) {
    WorkerPool pool(unruly({.workers = 2, .bytes = 70'000'000}));
    const Submitted one(pool, "40"), other(pool, "40"), hog(pool, "90");
    EXPECT_EQ(one.result.get().ending, Outcome::replied);
    EXPECT_EQ(other.result.get().ending, Outcome::replied);
    EXPECT_EQ(hog.result.get().ending, Outcome::out_of_memory);
}

TEST(WorkerPool, TellsProgressAndCancels) {
    std::promise<Progress> begun;
    WorkerPool pool(unruly());
    const Submitted running(pool, "hang", [&](const Progress& progress) { begun.set_value(progress); });
    const Submitted waiting(pool, "who"), last(pool, "who");
    EXPECT_EQ(begun.get_future().get().stage, "begun");
    EXPECT_EQ(pool.waiting(), 2U);
    EXPECT_TRUE(pool.cancel(waiting.ticket));
    EXPECT_TRUE(pool.cancel(running.ticket));
    EXPECT_EQ(waiting.result.get().ending, Outcome::cancelled);
    EXPECT_EQ(running.result.get().ending, Outcome::cancelled);
    EXPECT_EQ(last.result.get().ending, Outcome::replied);
    EXPECT_FALSE(pool.cancel(last.ticket));
}

TEST(WorkerPool, SaysWhenNoWorkerStarts) {
    WorkerPool pool({.command = {"/bin/false"}});
    EXPECT_EQ(result_of(pool, "who").ending, Outcome::no_worker);
}

TEST(Request, IsRefusedWithItsReason) {
    const std::pair<const char*, const char*> cases[] = {
        {"[", "not a JSON object"},
        {R"({"command": "compare"})", "is not a job"},
        {R"({"command": "check"})", "needs"},
        {R"({"command": "bind", "plugin": "x.so"})", "has no option"},
        {R"({"command": "check", "input": "a\u0000b"})", "null character"},
        {R"({"command": "check", "input": "a", "threads": -1})", "whole number"},
        {R"({"command": "rig", "input": "a", "output": "b.glb", "force": 1})", "switch"},
        {R"({"command": "rig", "input": "a", "output": "b.glb", "param": {"no_such": 1}})", "no_such"},
    };
    for (const auto& [request, reason] : cases) {
        std::string reply;
        try {
            tools::run_request(request, {});
        } catch (const Error& error) {
            reply = tools::error_reply(error);
        }
        EXPECT_NE(reply.find(reason), std::string::npos) << reply;
        EXPECT_NE(reply.find(R"("status":2)"), std::string::npos) << reply;
    }
}

TEST(Request, CarriesAnyBytes) {
    const std::string name = "é\xFF\xEE\xBE\x80\xC3";
    EXPECT_EQ(tools::text_from_bytes("é\xFF"), "é\uEFFF");
    EXPECT_EQ(tools::bytes_from_text(tools::text_from_bytes(name)), name);
}

}  // namespace
}  // namespace sinew::farm
