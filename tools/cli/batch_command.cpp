#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>
#include <sstream>

#include "io/refusal.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/progress_bar.hpp"
#include "tools/farm/batch.hpp"
#include "tools/farm/batch_assets.hpp"
#include "tools/farm/remote_pool.hpp"

namespace sinew::cli {
namespace {

using farm::BatchOptions;
using farm::Json;

struct BatchRequest {
    BatchOptions options;
    bool dry_run = false, merge = false, json = false;
};

/// Whatever `rig` takes is kept as it would stand in a request.
Options rig_options(Json& shared) {
    Options rows = tools::request_options("rig");
    std::erase_if(rows, [](const options::Option& row) { return farm::is_batchs_own(row.key()); });
    for (options::Option& row : rows) {
        row.take = [&shared, key = row.key(), type = row.type, repeats = row.repeats()](const std::string& word) {
            const Json value = type == options::Type::flag ? Json(true) : Json(tools::text_from_bytes(word));
            (repeats ? shared[key].emplace_back() : shared[key]) = value;
        };
    }
    return rows;
}

void take_shard(const std::string& word, BatchOptions& options) {
    std::istringstream stream(word);
    char slash = 0;
    if (!(stream >> options.shard >> slash >> options.shards) || !stream.eof() || slash != '/' || options.shard < 0 ||
        options.shard > options.shards || options.shards < 1) {
        refuse_input("", "--shard cannot use \"" + word + "\"", "Give K/N, with K from 1 to N.");
    }
    if (options.shard == 0) options.shard = options.shards;  // Some schedulers count from 0.
}

/// A log has no progress bar, so it gets a line now and then.
farm::ProgressCallback with_log_lines(const farm::ProgressCallback& bar) {
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::seconds interval{10};
    return [bar, logged = ::isatty(STDERR_FILENO) == 0, last = Clock::now()](const Progress& progress) mutable {
        if (logged && Clock::now() - last > interval) {
            last = Clock::now();
            print_line("Done    ", progress.stage);
        }
        return bar(progress);
    };
}

Status print_estimate(const farm::BatchCost& cost, bool as_json) {
    const double seconds = cost.core_seconds / std::max(cost.workers, 1);
    Json answer;
    answer["format"] = "sinew-batch-estimate/1";
    answer["assets"] = cost.assets;
    answer["to_do"] = cost.to_do;
    answer["sampled"] = cost.sampled;
    answer["routes"] = Json::object();
    answer["core_seconds"] = cost.core_seconds;
    answer["seconds"] = seconds;
    answer["bytes"] = cost.max_bytes;
    std::string routes;
    for (const auto& [route, count] : cost.routes) {
        answer["routes"][route] = count;
        routes += (routes.empty() ? "" : ", ") + std::to_string(count) + " " + route;
    }
    if (as_json) std::puts(answer.dump(1).c_str());
    print_line("Found   ", counted(cost.assets, "asset") + ", with " + std::to_string(cost.to_do) + " to do");
    if (cost.to_do == 0) return Status::done;
    print_line("Checked ", counted(cost.sampled, "asset") + ": " + routes);
    print_line("Cost    ", "about " + farm::format_duration(seconds) + " on " + counted(cost.workers, "worker") +
                               ", and up to " + std::to_string(cost.max_bytes / 1'000'000) +
                               " MB for one asset. Nothing was written.");
    return Status::done;
}

Status print_totals(const farm::BatchTotals& totals, const BatchRequest& request) {
    Json answer;
    std::string counts;
    std::size_t assets = 0;
    for (std::size_t k = farm::asset_statuses.size(); k-- > 0;) {
        answer[farm::asset_statuses[k]] = totals.counts[k];
        counts += (counts.empty() ? "" : ", ") + std::to_string(totals.counts[k]) + " " + farm::asset_statuses[k];
        assets += totals.counts[k];
    }
    answer["format"] = "sinew-batch/1";
    answer["assets"] = assets;
    answer["done_now"] = totals.done_now;
    if (request.json) std::puts(answer.dump(1).c_str());
    for (std::size_t k = 0; k < totals.worst.size(); ++k)
        print_line(k < totals.counts[0] ? "Error   " : "Fail    ", totals.worst[k]);
    const std::string earlier = request.merge ? "" : "; " + std::to_string(assets - totals.done_now) + " as before";
    print_line("Ended   ", counted(assets, "asset") + ": " + counts + earlier);
    print_line("Wrote   ", totals.page.string() + ", with the results beside it as JSON lines and CSV");
    return totals.worst.empty() ? Status::done : Status::failures_found;
}

Status run_as_asked(BatchRequest& request) {
    if (request.merge && (request.dry_run || request.options.shards > 1)) {
        refuse_input("", "--merge goes with neither --shard nor --dry-run", "Leave one out.");
    }
    if (request.options.format.starts_with('.')) request.options.format.erase(0, 1);
    std::optional<farm::RemotePool> remote;
    if (const char* socket = std::getenv(farm::farm_socket_variable))
        request.options.remote = &remote.emplace(std::atoi(socket), request.options);
    farm::BatchCost cost;
    farm::BatchTotals totals;
    {
        ProgressBar bar;
        request.options.on_progress = with_log_lines(bar.callback());
        if (request.dry_run) {
            cost = estimate_batch(request.options);
        } else {
            totals = request.merge ? merge_batch(request.options) : run_batch(request.options);
        }
    }
    return request.dry_run ? print_estimate(cost, request.json) : print_totals(totals, request);
}

}  // namespace

Action batch_command(Options& rows) {
    using namespace options;
    const auto request = std::make_shared<BatchRequest>();
    BatchOptions& it = request->options;
    const Options own = {
        path("input", Path::file, it.input, "A folder of models, or a list with one on each line").with(required),
        path("-o,--output", Path::written, it.output, "The folder that will mirror it").with(required),
        text("--format", "NAME", it.format, "The extension of the outputs"),
        flag("--dry-run", request->dry_run, "Estimate the cost, and write nothing"),
        {"--shard", "K/N", "Do only the Kth of N parts", [&it](Text word) { take_shard(word, it); }},
        flag("--merge", request->merge, "Make one report of what the shards have done"),
        flag("--retry", it.retry, "Try again the assets that crashed or passed a limit"),
        flag("--json", request->json, "Print the totals as JSON on stdout"),
        number("--timeout", it.seconds, 0.001, 1e6, "The most seconds for one asset"),
    };
    rows = own + worker_limits(it.threads, it.megabytes) + rig_options(it.shared);
    return [request] { return run_as_asked(*request); };
}

Options worker_limits(int& threads, int& megabytes) {
    return {options::threads(threads),
            options::number("--memory", megabytes, 1, 100'000'000, "MB for all workers, instead of 80% of the memory")
                .with(options::zero_is_unset)};
}

}  // namespace sinew::cli
