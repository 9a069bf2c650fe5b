#include "tools/farm/batch_command.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>
#include <sstream>

#include "tools/cli/job_runner.hpp"
#include "tools/cli/request.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/farm/asset_route.hpp"
#include "tools/farm/batch.hpp"
#include "tools/farm/relay.hpp"
#include "tools/farm/remote_pool.hpp"

namespace sinew::farm {
namespace {

using cli::counted;
using cli::print_line;

struct BatchRequest {
    BatchOptions options;
    bool dry_run = false, merge = false, json = false;
};

/// Whatever `rig` takes is kept as it would stand in a request.
void declare_rig_options(cli::Arguments& arguments, Json& shared) {
    for (cli::Option& option : cli::request_options("rig")) {
        if (is_batchs_own(option.key())) continue;
        option.take = [&shared, key = option.key(), count = option.count](const std::string& word) {
            if (count == cli::Option::Count::flag) {
                shared[key] = true;
            } else if (count == cli::Option::Count::one) {
                shared[key] = cli::text_from_bytes(word);
            } else {
                shared[key].push_back(cli::text_from_bytes(word));
            }
        };
        arguments.options.push_back(option);
    }
}

void take_shard(const std::string& word, BatchOptions& options) {
    std::istringstream stream(word);
    char slash = 0;
    if (!(stream >> options.shard >> slash >> options.shards) || !stream.eof() || slash != '/' || options.shard < 0 ||
        options.shard > options.shards || options.shards < 1) {
        throw Error(ErrorKind::bad_input, "", "--shard cannot use \"" + word + "\"", "Give K/N, with K from 1 to N.");
    }
    if (options.shard == 0) options.shard = options.shards;  // Some schedulers count from 0.
}

/// A log has no progress bar, so it gets a line now and then.
ProgressCallback with_log_lines(const ProgressCallback& bar) {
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

cli::Status tell_cost(const BatchCost& cost, bool as_json) {
    const double seconds = cost.core_seconds / std::max(cost.workers, 1);
    Json answer;
    answer["format"] = "sinew-batch-estimate/1";
    answer["assets"] = cost.assets;
    answer["to_do"] = cost.to_do;
    answer["sampled"] = cost.sampled;
    answer["routes"] = Json::object();
    answer["core_seconds"] = cost.core_seconds;
    answer["seconds"] = seconds;
    answer["bytes"] = cost.most_bytes;
    std::string routes;
    for (const auto& [route, count] : cost.routes) {
        answer["routes"][route] = count;
        routes += (routes.empty() ? "" : ", ") + std::to_string(count) + " " + route;
    }
    if (as_json) std::puts(answer.dump(1).c_str());
    print_line("Found   ", counted(cost.assets, "asset") + ", with " + std::to_string(cost.to_do) + " to do");
    if (cost.to_do == 0) return cli::Status::done;
    print_line("Checked ", counted(cost.sampled, "asset") + ": " + routes);
    print_line("Cost    ", "about " + spoken_time(seconds) + " on " + counted(cost.workers, "worker") + ", and up to " +
                               std::to_string(cost.most_bytes / 1'000'000) + " MB for one asset. Nothing was written.");
    return cli::Status::done;
}

cli::Status tell_tally(const Tally& tally, const BatchRequest& request) {
    Json answer;
    std::string counts;
    std::size_t assets = 0;
    for (std::size_t k = asset_statuses.size(); k-- > 0;) {
        answer[asset_statuses[k]] = tally.counts[k];
        counts += (counts.empty() ? "" : ", ") + std::to_string(tally.counts[k]) + " " + asset_statuses[k];
        assets += tally.counts[k];
    }
    answer["format"] = "sinew-batch/1";
    answer["assets"] = assets;
    answer["done_now"] = tally.done_now;
    if (request.json) std::puts(answer.dump(1).c_str());
    for (std::size_t k = 0; k < tally.worst.size(); ++k)
        print_line(k < tally.counts[0] ? "Error   " : "Fail    ", tally.worst[k]);
    const std::string earlier = request.merge ? "" : "; " + std::to_string(assets - tally.done_now) + " as before";
    print_line("Ended   ", counted(assets, "asset") + ": " + counts + earlier);
    print_line("Wrote   ", tally.page.string() + ", with the results beside it as JSON lines and CSV");
    return tally.worst.empty() ? cli::Status::done : cli::Status::failures_found;
}

cli::Status run_as_asked(BatchRequest& request) {
    if (request.merge && (request.dry_run || request.options.shards > 1)) {
        throw Error(ErrorKind::bad_input, "", "--merge goes with neither --shard nor --dry-run", "Leave one out.");
    }
    if (request.options.format.starts_with('.')) request.options.format.erase(0, 1);
    std::optional<RemotePool> remote;
    if (const char* socket = std::getenv(farm_socket_variable))
        request.options.remote = &remote.emplace(std::atoi(socket), request.options);
    RunOptions run;
    BatchCost cost;
    Tally tally;
    cli::with_progress(run, [&] {
        request.options.on_progress = with_log_lines(run.on_progress);
        if (request.dry_run) {
            cost = estimate_batch(request.options);
        } else {
            tally = request.merge ? merge_batch(request.options) : run_batch(request.options);
        }
    });
    return request.dry_run ? tell_cost(cost, request.json) : tell_tally(tally, request);
}

}  // namespace

cli::Action batch_command(cli::Arguments& arguments) {
    constexpr int most_threads = 4096, most_megabytes = 100'000'000;
    constexpr double least_seconds = 0.001, most_seconds = 1e6;
    const auto request = std::make_shared<BatchRequest>();
    BatchOptions& options = request->options;
    arguments.required_file("input", options.input, "A folder of models, or a list with one on each line");
    arguments.required_file("-o,--output", options.output, "The folder that will mirror it");
    arguments.text("--format", options.format, "The extension of the outputs (default: glb)");
    arguments.flag("--dry-run", request->dry_run, "Say what it would cost, and write nothing");
    arguments.options.push_back({"--shard", "K/N", "Do only the Kth of N parts",
                                 [&options](const std::string& word) { take_shard(word, options); }});
    arguments.flag("--merge", request->merge, "Make one report of what the shards have done");
    arguments.flag("--retry", options.retry, "Try again the assets that crashed or passed a limit");
    arguments.flag("--json", request->json, "Print the totals as JSON on stdout");
    arguments.number("--threads", options.threads, 0, most_threads, "The most cores to use (default: 0, every one)");
    arguments.number("--timeout", options.seconds, least_seconds, most_seconds, "Seconds for one asset (default: 600)");
    arguments.number("--memory", options.megabytes, 1, most_megabytes,
                     "MB for all workers (default: 80% of what there is)");
    declare_rig_options(arguments, options.shared);
    return [request] { return run_as_asked(*request); };
}

cli::Status work_for_pool(const std::string& trade, const std::string& slot) {
    if (trade == "relay") return serve_relay(slot);
    serve_pool([&](const std::string& request, const ProgressCallback& on_progress) {
        if (trade == "assets") return do_asset(request, std::stoi(slot), on_progress);
        cli::Caller caller{.many_jobs = true, .on_progress = on_progress};
        return cli::run_request(request, caller);
    });
    return cli::Status::done;
}

}  // namespace sinew::farm
