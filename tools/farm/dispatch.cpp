#include "tools/farm/dispatch.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <utility>

#include "tools/common/text.hpp"
#include "tools/farm/remote_pool.hpp"
#include "tools/farm/resource_limits.hpp"

namespace sinew::farm {
namespace {

/// Fewer are done on the CPU before a GPU has started.
constexpr std::size_t assets_worth_a_card = 32;

/// The disk reads it while the workers compute.
void read_ahead(const fs::path& file) {
    const Descriptor opened(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (opened.number() >= 0) ::posix_fadvise(opened.number(), 0, 0, POSIX_FADV_WILLNEED);
}

/// Extrapolates from the assets that needed work. Those with a record are assumed to need it at the rate so far.
struct TimeEstimate {
    std::size_t all = 0, recorded = 0, ended = 0, recorded_ended = 0, worked = 0, recorded_worked = 0;
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

    [[nodiscard]] Progress progress() const {
        Progress now{std::to_string(ended) + " of " + tools::counted(all, "asset"),
                     static_cast<float>(ended) / static_cast<float>(all + 1)};
        if (worked == 0) return now;
        const auto ratio = [](std::size_t a, std::size_t b) { return static_cast<double>(a) / std::max<double>(b, 1); };
        const std::size_t recorded_left = recorded - recorded_ended;
        const double left = ratio(all - ended - recorded_left, worked) +
                            ratio(recorded_left, worked) * ratio(recorded_worked, recorded_ended);
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        now.stage += ", about " + format_duration(left * taken.count()) + " left";
        return now;
    }
};

}  // namespace

void apply_machine_limits(BatchOptions& options) {
    if (options.megabytes == 0) options.megabytes = megabytes_for_workers();
    if (options.threads == 0) options.threads = usable_cores();
}

PoolOptions asset_pool(const BatchOptions& options, int workers, const CardRouter& cards) {
    return {.command = {"/proc/self/exe", worker_flag, "assets"},
            .workers = workers,
            .seconds = options.seconds,
            .bytes = static_cast<std::size_t>(options.megabytes) * 1'000'000,
            .card_door = cards.door()};
}

void dispatch(const BatchOptions& options, const AssetTree& tree, const Journal& journal, const Dispatch& calls) {
    if (tree.assets.empty()) return;
    // Whole assets parallelise better than the stages of one, so a worker has more threads only when assets are few.
    const int workers = static_cast<int>(std::min<std::size_t>(options.threads, tree.assets.size()));
    RemotePool* const remote = options.remote;
    Json common;
    common["root"] = text_of(tree.root);
    common["folder"] = text_of(fs::absolute(options.output));
    common["threads"] = options.threads / workers;
    common["many_jobs"] = tree.assets.size() >= assets_worth_a_card;
    const CardRouter cards;
    if (remote == nullptr && options.shared.value("backend", "") == "cuda") cards.require_card();

    std::mutex mutex;
    std::condition_variable arrived;
    std::deque<std::shared_ptr<FinishedAsset>> finished;
    std::optional<WorkerPool> pool;
    if (remote == nullptr) pool.emplace(asset_pool(options, workers, cards));
    const auto submit = [&](const std::shared_ptr<FinishedAsset>& ending) {
        const auto on_end = [&, ending](JobResult result) {
            const std::scoped_lock lock(mutex);
            ending->result = std::move(result);
            finished.push_back(ending);
            arrived.notify_one();
        };
        PoolJob job{ending->task.dump(), on_end, [ending](const Progress& reported) { ending->read = reported.stage; }};
        if (!pool) return remote->submit(std::move(job));
        read_ahead(tree.root / ending->asset->name);
        pool->submit(std::move(job));
    };
    const auto max_at_once = [&] { return 2 * static_cast<std::size_t>(pool ? workers : remote->workers()); };

    TimeEstimate estimate{.all = tree.assets.size()};
    for (const BatchAsset& asset : tree.assets) estimate.recorded += journal.has(asset.output) ? 1 : 0;
    for (std::size_t next = 0; estimate.ended < estimate.all;) {
        for (; next < estimate.all && next - estimate.ended < max_at_once(); ++next) {
            const BatchAsset& asset = tree.assets[next];
            const auto ending = std::make_shared<FinishedAsset>(FinishedAsset{&asset, common});
            ending->task.update(calls.task_for(asset));
            submit(ending);
        }
        if (options.on_progress && !options.on_progress(estimate.progress())) {
            throw Error(ErrorKind::cancelled, options.input.string(), "the batch was stopped",
                        "Run the same command again to go on.");
        }
        constexpr std::chrono::milliseconds timeout{200}, none{0};
        // Only this thread fills `finished` for a remote pool.
        if (!pool && finished.empty()) remote->listen(timeout);
        std::unique_lock lock(mutex);
        if (!arrived.wait_for(lock, pool ? timeout : none, [&] { return !finished.empty(); })) continue;
        const std::shared_ptr<FinishedAsset> ending = finished.front();
        finished.pop_front();
        lock.unlock();

        if (ending->result.ending == Outcome::no_worker) throw error_in(Json::parse(ending->result.reply));
        if (ending->result.ending == Outcome::crashed && !std::exchange(ending->second_try, true)) {
            submit(ending);
            continue;
        }
        const bool recorded = journal.has(ending->asset->output), worked = calls.on_end(*ending);
        ++estimate.ended;
        estimate.recorded_ended += recorded ? 1 : 0;
        estimate.worked += worked ? 1 : 0;
        estimate.recorded_worked += recorded && worked ? 1 : 0;
    }
}

}  // namespace sinew::farm
