// Jobs from their submission to their end. The database is authoritative; this holds those that have not ended.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <memory>
#include <thread>

#include "tools/farm/card_router.hpp"
#include "tools/farm/worker_pool.hpp"
#include "tools/server/job_plan.hpp"
#include "tools/server/monitor.hpp"
#include "tools/server/server.hpp"

namespace sinew::server {

struct QueueLoad {
    std::size_t queued = 0, running = 0;
    bool draining = false;
};

/// Any thread may use it. Failures are `Problem`s.
class JobQueue {
public:
    /// Takes up the jobs that an earlier run left unfinished.
    JobQueue(const ServerOptions& options, Store& store, Monitor& monitor);
    /// Jobs that have not ended stay in the database for the next run.
    ~JobQueue();

    /// Returns the job's id, which is that of an earlier one if it had this key.
    std::string submit(const Json& request, const std::string& key);

    /// Throws what `submit` would for a full queue or disk.
    void check_room(const std::string& key);

    /// As `Store::job`, with its `progress`.
    Json describe(const std::string& id);

    /// Waits until the job ends, or with `seen` until it has changed since that was last set. False if there is nothing
    /// more to wait for, since it has ended or is deferred to the next run.
    bool wait(const std::string& id, double seconds, std::uint64_t* seen = nullptr);

    /// Does nothing to one that has ended.
    void cancel(const std::string& id);

    /// Begins no more jobs, and returns once none runs. Those still running after `seconds` are deferred too.
    void drain(double seconds);

    QueueLoad load();

private:
    struct ActiveJob {
        explicit ActiveJob(const fs::path& versions) : result(versions) {}

        std::string id;
        Draft result;
        JobPlan plan;
        farm::WorkerPool::Ticket ticket = 0;
        bool running = false, second_try = false;
        std::optional<Progress> progress;
        std::uint64_t changes = 1;
        bool followed = false;  ///< Somebody has waited for its changes, and not only for its end.
        std::condition_variable changed;
    };
    using ActiveJobPointer = std::shared_ptr<ActiveJob>;

    void recover();
    /// These need the lock.
    void refuse_if_full() const;
    void dispatch(const ActiveJobPointer& job);
    void retire(ActiveJob& job);
    void end(ActiveJob& job, const JobRecord& ending, double seconds, const VersionMetadata& metadata = {});

    void note_start(ActiveJob& job);
    void finalize_jobs(const std::stop_token& closing);
    void finalize(const ActiveJobPointer& job, const farm::JobResult& result);

    const ServerOptions& options_;
    Store& store_;
    Monitor& monitor_;
    const farm::CardRouter cards_;

    std::mutex mutex_;
    std::condition_variable retired_;
    std::map<std::string, ActiveJobPointer> active_;
    double mean_seconds_ = 1;
    bool draining_ = false;

    /// Results are flushed and recorded by finalizer threads, so that no worker waits for the disk. The pool may add a
    /// result while `mutex_` is held, so these have a lock of their own.
    std::mutex finished_mutex_;
    std::condition_variable_any job_finished_;
    std::deque<std::pair<ActiveJobPointer, farm::JobResult>> finished_;
    std::vector<std::jthread> finalizers_;

    std::optional<farm::WorkerPool> pool_;
};

}  // namespace sinew::server
