#include "tools/server/job_queue.hpp"

#include <algorithm>
#include <cmath>

#include "tools/server/service_worker.hpp"

namespace sinew::server {
namespace {

/// A job that was running each time that the service died may be the cause.
constexpr int max_interruptions = 5;
constexpr int max_finalizers = 8;

JobRecord failure(const Problem& problem) {
    const int status = problem.code == "nothing_to_rig" ? 3 : problem.code == "internal" ? 1 : 2;
    return {.state = "failed", .status = status, .error = problem_document(problem)};
}

}  // namespace

JobQueue::JobQueue(const ServerOptions& options, Store& store, Monitor& monitor)
    : options_(options), store_(store), monitor_(monitor) {
    if (options.backend == "cuda") cards_.require_card();
    pool_.emplace(farm::PoolOptions{.command = {"/proc/self/exe", farm::worker_flag, service_role},
                                    .workers = options.threads,
                                    .seconds = options.job_seconds,
                                    .bytes = static_cast<std::size_t>(options.megabytes) * 1'000'000,
                                    .card_door = cards_.door()});
    recover();
    for (int k = 0; k < std::min(options.threads, max_finalizers); ++k)
        finalizers_.emplace_back([this](const std::stop_token& closing) { finalize_jobs(closing); });
}

JobQueue::~JobQueue() {
    drain(0);
    finalizers_.clear();
}

void JobQueue::recover() {
    const std::scoped_lock lock(mutex_);
    const std::vector<Json> unfinished = store_.recover_jobs();
    for (const Json& row : unfinished) {
        const auto job = std::make_shared<ActiveJob>(store_.versions());
        job->id = row["id"];
        try {
            if (row["interruptions"] >= max_interruptions) {
                throw Problem(500, "internal", "the service died five times while this job ran",
                              "See whether the machine ran out of memory, and submit it again.");
            }
            job->plan = plan_job(Json::parse(row["request"].get<std::string>()), job->result.id(), store_);
        } catch (const std::exception&) {
            store_.end_job(job->id, failure(current_problem()));
            continue;
        }
        dispatch(job);
    }
    if (!unfinished.empty()) monitor_.log("recovered", {{"jobs", unfinished.size()}});
}

std::string JobQueue::submit(const Json& request, const std::string& key) {
    const std::scoped_lock lock(mutex_);
    if (const Json earlier = store_.job_with_key(key); !earlier.is_null()) {
        if (earlier["request"] != dumped(request)) refuse_reused_key();
        return earlier["id"];
    }
    refuse_if_full();
    const auto job = std::make_shared<ActiveJob>(store_.versions());
    job->id = new_id('j');
    job->plan = plan_job(request, job->result.id(), store_);
    store_.add_job(job->id, request, job->plan.needs, key);
    dispatch(job);
    return job->id;
}

void JobQueue::check_room(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    if (store_.job_with_key(key).is_null()) refuse_if_full();
}

void JobQueue::refuse_if_full() const {
    require_room(store_.versions());
    if (!draining_ && active_.size() < static_cast<std::size_t>(options_.threads) + options_.queue) return;
    Problem problem = draining_
                          ? Problem(503, "draining", "the service is stopping", "Try again once it has started again.")
                          : Problem(429, "queue_full", "the queue is full", "Try again as Retry-After says.");
    // Time for a quarter of the queue to clear, so that a client who comes back finds room and no worker is idle.
    const double seconds = mean_seconds_ * std::max(options_.queue / 4.0, 1.0) / options_.threads;
    problem.headers["Retry-After"] = std::to_string(std::lround(std::clamp(seconds, 1.0, 60.0)));
    throw problem;
}

void JobQueue::dispatch(const ActiveJobPointer& job) {
    active_[job->id] = job;
    Json task;
    task["folder"] = farm::text_of(store_.versions());
    task["result"] = job->result.id();
    task["needs"] = job->plan.needs;
    task["request"] = job->plan.request;
    task["request"]["backend"] = options_.backend;
    // Whole jobs parallelise better than the stages of one, so a job has more threads only when jobs are few.
    task["request"]["threads"] = std::max<std::size_t>(options_.threads / active_.size(), 1);

    const auto on_end = [this, job](farm::JobResult result) {
        const std::scoped_lock lock(finished_mutex_);
        finished_.emplace_back(job, std::move(result));
        job_finished_.notify_one();
    };
    const auto on_progress = [this, job](const Progress& progress) {
        const std::scoped_lock lock(mutex_);
        job->progress = progress;
        ++job->changes;
        if (job->followed) job->changed.notify_all();
    };
    job->ticket = pool_->submit({dumped(task), on_end, on_progress, [this, job] { note_start(*job); }});
}

void JobQueue::note_start(ActiveJob& job) {
    const std::scoped_lock lock(mutex_);
    job.running = true;
    ++job.changes;
    if (job.followed) job.changed.notify_all();
    try {
        store_.mark_job(job.id, true);
    } catch (const Problem& problem) {
        monitor_.log("fault", {{"job", job.id}, {"cause", problem.what()}});
    }
}

void JobQueue::retire(ActiveJob& job) {
    job.changed.notify_all();
    active_.erase(job.id);
    retired_.notify_all();
}

void JobQueue::end(ActiveJob& job, const JobRecord& ending, double seconds, const VersionMetadata& metadata) {
    store_.end_job(job.id, ending, metadata.files.empty() ? nullptr : &job.result, metadata);
    const std::string command = job.plan.request["command"];
    monitor_.count_job(command, ending.state, seconds);
    Json line{{"job", job.id}, {"command", command}, {"state", ending.state}, {"seconds", in_thousandths(seconds)}};
    if (ending.state == "failed") line["cause"] = ending.error["detail"];
    monitor_.log("job", line);
    retire(job);
}

void JobQueue::finalize_jobs(const std::stop_token& closing) {
    for (;;) {
        std::unique_lock lock(finished_mutex_);
        if (!job_finished_.wait(lock, closing, [this] { return !finished_.empty(); })) return;
        const auto ending = std::move(finished_.front());
        finished_.pop_front();
        lock.unlock();
        // While the database cannot be written, the job stays as it is, and is not lost.
        for (bool finalized = false; !finalized;) {
            try {
                finalize(ending.first, ending.second);
                finalized = true;
            } catch (const std::exception& error) {
                monitor_.log("fault", {{"job", ending.first->id}, {"cause", error.what()}});
                std::unique_lock queue_lock(mutex_);
                finalized = retired_.wait_for(queue_lock, std::chrono::seconds(1), [this] { return draining_; });
                if (finalized) retire(*ending.first);
            }
        }
    }
}

void JobQueue::finalize(const ActiveJobPointer& job, const farm::JobResult& result) {
    JobRecord ending;
    VersionMetadata metadata{.parent = job->plan.parent, .job = job->id};
    try {
        if (is_error_reply(result.reply)) throw problem_of(result);
        ending = {.state = "done", .status = result.reply.at(0) - '0', .report = result.reply.substr(1)};
        metadata.files = job->result.seal();
        if (!job->plan.output.empty()) metadata.main = job->plan.output;
    } catch (const std::exception&) {
        ending = failure(current_problem());
    }

    const std::scoped_lock lock(mutex_);
    if (!active_.contains(job->id)) return;  // It was cancelled.
    // A worker may be killed for another's fault, or by whatever stops the service.
    const bool lost = result.ending == farm::Outcome::crashed && (draining_ || !job->second_try);
    if (lost || result.ending == farm::Outcome::cancelled) {
        store_.mark_job(job->id, false);
        job->running = false;
        job->progress.reset();
        job->second_try = true;
        return draining_ ? retire(*job) : dispatch(job);
    }
    constexpr double weight_of_latest = 0.1;
    mean_seconds_ += weight_of_latest * (result.seconds - mean_seconds_);
    end(*job, ending, result.seconds, metadata);
}

Json JobQueue::describe(const std::string& id) {
    Json job = store_.job(id);
    if (job.is_null()) throw Problem(404, "not_found", "there is no such job", "It may have expired.");
    job["progress"] = nullptr;
    if (job["state"] != "running") return job;
    const std::scoped_lock lock(mutex_);
    if (const auto found = active_.find(id); found != active_.end() && found->second->progress) {
        job["progress"]["stage"] = found->second->progress->stage;
        job["progress"]["fraction"] = in_thousandths(found->second->progress->fraction);
    }
    return job;
}

bool JobQueue::wait(const std::string& id, double seconds, std::uint64_t* seen) {
    std::unique_lock lock(mutex_);
    const auto found = active_.find(id);
    if (found == active_.end()) return false;
    const ActiveJobPointer job = found->second;
    job->followed = job->followed || seen != nullptr;
    job->changed.wait_for(lock, std::chrono::duration<double>(seconds),
                          [&] { return !active_.contains(id) || (seen != nullptr && *seen != job->changes); });
    if (seen != nullptr) *seen = job->changes;
    return active_.contains(id);
}

void JobQueue::cancel(const std::string& id) {
    const Problem cancelled(409, "cancelled", "the job was cancelled", "Submit it again to finish it.");
    const JobRecord ending{.state = "cancelled", .error = problem_document(cancelled)};
    const std::scoped_lock lock(mutex_);
    if (const auto found = active_.find(id); found != active_.end()) {
        const ActiveJobPointer job = found->second;
        end(*job, ending, 0);
        pool_->cancel(job->ticket);
    } else if (Json job = store_.job(id); !job.is_null() && job["ended"].is_null()) {
        store_.end_job(id, ending);  // It was deferred to the next run.
    }
}

void JobQueue::drain(double seconds) {
    std::unique_lock lock(mutex_);
    draining_ = true;
    for (const auto& [id, job] : active_) {
        if (!job->running) pool_->cancel(job->ticket);
    }
    retired_.wait_for(lock, std::chrono::duration<double>(seconds), [this] { return active_.empty(); });
    for (const auto& [id, job] : active_) pool_->cancel(job->ticket);
    retired_.wait(lock, [this] { return active_.empty(); });
}

QueueLoad JobQueue::load() {
    const std::scoped_lock lock(mutex_);
    QueueLoad load{.draining = draining_};
    for (const auto& [id, job] : active_) ++(job->running ? load.running : load.queued);
    return load;
}

}  // namespace sinew::server
