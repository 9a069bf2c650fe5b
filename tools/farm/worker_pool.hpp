// Long-lived worker processes. A crash, a hang or a memory overrun costs the one job that caused it.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "tools/farm/worker.hpp"

namespace sinew::farm {

struct PoolOptions {
    /// A program that calls `serve_pool`. `seconds` is added as a last word.
    std::vector<std::string> command;
    int workers = 1;
    double seconds = 0;  ///< For one job, by the wall clock. 0 sets no limit.
    /// Resident in all workers together; 0 sets no limit. When they pass it, a job that has more than its share is
    /// stopped and later run alone. So a job fails for memory only if it needs more than all of it.
    std::size_t bytes = 0;
    int card_door = -1;  ///< Of a `CardRouter` that outlives the pool.
};

enum class Outcome { replied, crashed, out_of_time, out_of_memory, cancelled, no_worker };

struct JobResult {
    Outcome ending = Outcome::replied;
    std::string reply;  ///< The worker's, or else an `error_reply` that says what became of it.
    double seconds = 0;
};

/// The callbacks run on the pool's threads. They may call `submit` and `cancel`, and must not throw.
struct PoolJob {
    std::string request;
    std::function<void(JobResult)> on_end;  ///< Called exactly once.
    std::function<void(const Progress&)> on_progress;
    std::function<void()> on_start;  ///< Called again if it is run again, alone.
};

/// Any thread may use it. Jobs begin in the order in which they came, and workers start when first needed.
class WorkerPool {
public:
    using Ticket = std::uint64_t;

    explicit WorkerPool(PoolOptions options);
    /// Cancels every job that has not ended.
    ~WorkerPool();

    Ticket submit(PoolJob job);

    /// A running job's worker is killed. A waiting job ends at once, on this thread. False if it has ended already.
    bool cancel(Ticket ticket);

    /// How many jobs have not begun.
    [[nodiscard]] std::size_t waiting() const;

private:
    struct Entry {
        Ticket ticket = 0;
        PoolJob job;
        bool alone = false;
    };
    struct Slot {
        Ticket running = 0;
        bool cancelled = false;
        std::size_t bytes = 0;
    };

    void supervise(std::size_t slot);
    std::optional<Entry> next_entry(std::size_t slot, std::optional<Worker>& worker);
    /// Nothing if the job must run again, alone.
    std::optional<JobResult> run_entry(std::size_t slot, std::optional<Worker>& worker, const Entry& entry);

    const PoolOptions options_;
    mutable std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Entry> queue_;
    std::vector<Slot> slots_;
    Ticket last_ticket_ = 0;
    bool one_alone_ = false, closing_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace sinew::farm
