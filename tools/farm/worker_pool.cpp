#include "tools/farm/worker_pool.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "tools/common/request.hpp"

namespace sinew::farm {
namespace {

/// Between polls of a worker's time and memory.
constexpr int tick_milliseconds = 25;
/// A longer gap between two polls means that the pool itself was suspended, which is not the job's fault.
constexpr double max_tick_seconds = 1;
/// A worker may be killed from outside while it starts.
constexpr int max_starts = 3;

JobResult lost(Outcome ending, ErrorKind kind, const std::string& cause, const std::string& remedy, double seconds) {
    return {ending, tools::error_reply({kind, "", cause, remedy}), seconds};
}

JobResult cancelled_after(double seconds) {
    return lost(Outcome::cancelled, ErrorKind::cancelled, "the work was cancelled", "Run it again to finish it.",
                seconds);
}

}  // namespace

WorkerPool::WorkerPool(PoolOptions options) : options_(std::move(options)), slots_(std::max(options_.workers, 1)) {
    for (std::size_t slot = 0; slot < slots_.size(); ++slot) threads_.emplace_back([this, slot] { supervise(slot); });
}

WorkerPool::~WorkerPool() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_) thread.join();
    while (!queue_.empty()) cancel(queue_.front().ticket);
}

WorkerPool::Ticket WorkerPool::submit(PoolJob job) {
    const std::scoped_lock lock(mutex_);
    queue_.push_back({++last_ticket_, std::move(job)});
    changed_.notify_all();
    return last_ticket_;
}

bool WorkerPool::cancel(Ticket ticket) {
    std::unique_lock lock(mutex_);
    for (Slot& slot : slots_) {
        if (ticket != 0 && slot.running == ticket) return slot.cancelled = true;
    }
    const auto entry = std::ranges::find(queue_, ticket, &Entry::ticket);
    if (entry == queue_.end()) return false;
    const PoolJob job = std::move(entry->job);
    queue_.erase(entry);
    changed_.notify_all();
    lock.unlock();
    job.on_end(cancelled_after(0));
    return true;
}

std::size_t WorkerPool::waiting() const {
    const std::scoped_lock lock(mutex_);
    return queue_.size();
}

void WorkerPool::supervise(std::size_t slot) {
    std::optional<Worker> worker;
    while (std::optional<Entry> entry = next_entry(slot, worker)) {
        if (entry->job.on_start) entry->job.on_start();
        std::optional<JobResult> result = run_entry(slot, worker, *entry);
        // A heap keeps its pages, so a worker that has grown past its share is replaced by a fresh one.
        const std::size_t bytes = result && result->ending == Outcome::replied ? worker->resident_bytes() : 0;
        if (!result || result->ending != Outcome::replied ||
            (options_.bytes > 0 && bytes > options_.bytes / slots_.size())) {
            worker.reset();
        }
        {
            const std::scoped_lock lock(mutex_);
            if (!result && slots_[slot].cancelled) result = cancelled_after(0);
            slots_[slot] = {.bytes = worker ? bytes : 0};
            one_alone_ = false;
            if (!result) queue_.push_front({entry->ticket, entry->job, true});
        }
        changed_.notify_all();
        if (result) entry->job.on_end(std::move(*result));
    }
}

std::optional<WorkerPool::Entry> WorkerPool::next_entry(std::size_t slot, std::optional<Worker>& worker) {
    std::unique_lock lock(mutex_);
    for (; !closing_; changed_.wait(lock)) {
        if (one_alone_) {
            worker.reset();
            slots_[slot].bytes = 0;
        }
        if (one_alone_ || queue_.empty()) continue;
        if (queue_.front().alone && std::ranges::any_of(slots_, &Slot::running)) continue;
        Entry entry = std::move(queue_.front());
        queue_.pop_front();
        slots_[slot].running = entry.ticket;
        one_alone_ = entry.alone;
        if (one_alone_) changed_.notify_all();
        return entry;
    }
    return {};
}

std::optional<JobResult> WorkerPool::run_entry(std::size_t slot, std::optional<Worker>& worker, const Entry& entry) {
    if (worker) worker->receive(0);  // It may have died while idle.
    bool begun = worker && !worker->gone();
    if (begun) worker->send(entry.job.request);

    double seconds = 0;
    auto last_poll = std::chrono::steady_clock::now();
    for (int starts = 0;;) {
        if (!worker || worker->gone()) {
            if (begun) {
                return lost(Outcome::crashed, ErrorKind::internal, "its worker died (" + worker->stop() + ")",
                            "Unless something killed it, this is a fault in sinew; please report it.", seconds);
            }
            if (++starts > max_starts) {
                return lost(Outcome::no_worker, ErrorKind::internal, "no worker would start (" + worker->stop() + ")",
                            "Check the limits on processes and open files.", seconds);
            }
            std::vector<std::string> command = options_.command;
            command.push_back(fmt::format("{:g}", options_.seconds));
            worker.emplace(command, options_.card_door);
        }
        std::optional<Frame> frame = worker->receive(tick_milliseconds);
        const auto now = std::chrono::steady_clock::now();
        seconds += std::min(std::chrono::duration<double>(now - last_poll).count(), max_tick_seconds);
        last_poll = now;
        if (frame && frame->kind == Frame::reply)
            return JobResult{Outcome::replied, std::move(frame->content), seconds};
        if (frame && frame->kind == Frame::progress && entry.job.on_progress)
            entry.job.on_progress(progress_in(*frame));
        if (frame && frame->kind == Frame::ready) {
            begun = true;
            worker->send(entry.job.request);
        }

        if (options_.seconds > 0 && seconds > options_.seconds) {
            return lost(Outcome::out_of_time, ErrorKind::bad_input,
                        fmt::format("it took more than the limit of {:g} s", options_.seconds),
                        "Raise the limit on time, or use a lighter mesh.", seconds);
        }
        const std::size_t bytes = options_.bytes > 0 ? worker->resident_bytes() : 0;
        if (bytes > options_.bytes) {
            return lost(Outcome::out_of_memory, ErrorKind::bad_input,
                        fmt::format("it needed more than the limit of {} MB", options_.bytes / 1'000'000),
                        "Raise the limit on memory, or use a lighter mesh.", seconds);
        }
        const std::scoped_lock lock(mutex_);
        if (closing_ || slots_[slot].cancelled) return cancelled_after(seconds);
        slots_[slot].bytes = bytes;
        std::size_t total = 0;
        for (const Slot& each : slots_) total += each.bytes;
        if (!entry.alone && total > options_.bytes && bytes > options_.bytes / slots_.size()) return {};
    }
}

}  // namespace sinew::farm
