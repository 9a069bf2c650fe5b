#include "tools/farm/dispatch.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <utility>

#include "tools/common/text.hpp"
#include "tools/farm/machine_size.hpp"
#include "tools/farm/remote_pool.hpp"

namespace sinew::farm {
namespace {

/// The disk reads it while the workers compute.
void read_ahead(const fs::path& file) {
    const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) return;
    ::posix_fadvise(descriptor, 0, 0, POSIX_FADV_WILLNEED);
    ::close(descriptor);
}

/// Prices the assets that are left by those that took work. Of those with a record, as many will as have so far.
struct Pace {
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
        now.stage += ", about " + spoken_time(left * taken.count()) + " left";
        return now;
    }
};

}  // namespace

void size_to_machine(BatchOptions& options) {
    if (options.megabytes == 0) options.megabytes = megabytes_for_workers();
    if (options.threads == 0) options.threads = usable_cores();
}

PoolOptions asset_pool(const BatchOptions& options, int workers) {
    return {.command = {"/proc/self/exe", worker_flag, "assets"},
            .workers = workers,
            .seconds = options.seconds,
            .bytes = static_cast<std::size_t>(options.megabytes) * 1'000'000};
}

void dispatch(const BatchOptions& options, const AssetTree& tree, const Journal& journal, const Dispatch& calls) {
    if (tree.assets.empty()) return;
    // Whole assets share out better than the stages of one, so a worker has more threads only when assets are few.
    const int workers = static_cast<int>(std::min<std::size_t>(options.threads, tree.assets.size()));
    RemotePool* const remote = options.remote;
    Json common;
    common["root"] = text_of(tree.root);
    common["folder"] = text_of(fs::absolute(options.output));
    common["threads"] = options.threads / workers;
    const bool wants_gpus = remote == nullptr && options.shared.value("backend", "") == "cuda";
    common["devices"] = wants_gpus ? usable_gpus() : std::vector<int>();

    std::mutex mutex;
    std::condition_variable arrived;
    std::deque<std::shared_ptr<AssetEnding>> endings;
    std::optional<WorkerPool> pool;
    if (remote == nullptr) pool.emplace(asset_pool(options, workers));
    const auto submit = [&](const std::shared_ptr<AssetEnding>& ending) {
        const auto on_end = [&, ending](JobResult result) {
            const std::scoped_lock lock(mutex);
            ending->result = std::move(result);
            endings.push_back(ending);
            arrived.notify_one();
        };
        PoolJob job{ending->task.dump(), on_end, [ending](const Progress& told) { ending->read = told.stage; }};
        if (!pool) return remote->submit(std::move(job));
        read_ahead(tree.root / ending->asset->name);
        pool->submit(std::move(job));
    };
    const auto most_at_once = [&] { return 2 * static_cast<std::size_t>(pool ? workers : remote->workers()); };

    Pace pace{.all = tree.assets.size()};
    for (const BatchAsset& asset : tree.assets) pace.recorded += journal.has(asset.output) ? 1 : 0;
    for (std::size_t next = 0; pace.ended < pace.all;) {
        for (; next < pace.all && next - pace.ended < most_at_once(); ++next) {
            const BatchAsset& asset = tree.assets[next];
            const auto ending = std::make_shared<AssetEnding>(AssetEnding{&asset, common});
            ending->task.update(calls.task_for(asset));
            submit(ending);
        }
        if (options.on_progress && !options.on_progress(pace.progress())) {
            throw Error(ErrorKind::cancelled, options.input.string(), "the batch was stopped",
                        "Run the same command again to go on.");
        }
        constexpr std::chrono::milliseconds patience{200}, none{0};
        // Only this thread fills `endings` for a remote pool.
        if (!pool && endings.empty()) remote->listen(patience);
        std::unique_lock lock(mutex);
        if (!arrived.wait_for(lock, pool ? patience : none, [&] { return !endings.empty(); })) continue;
        const std::shared_ptr<AssetEnding> ending = endings.front();
        endings.pop_front();
        lock.unlock();

        if (ending->result.ending == Ending::no_worker) throw error_in(Json::parse(ending->result.reply));
        if (ending->result.ending == Ending::crashed && !std::exchange(ending->second_try, true)) {
            submit(ending);
            continue;
        }
        const bool recorded = journal.has(ending->asset->output), worked = calls.on_end(*ending);
        ++pace.ended;
        pace.recorded_ended += recorded ? 1 : 0;
        pace.worked += worked ? 1 : 0;
        pace.recorded_worked += recorded && worked ? 1 : 0;
    }
}

}  // namespace sinew::farm
