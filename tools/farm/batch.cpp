#include "tools/farm/batch.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <random>
#include <set>
#include <sstream>
#include <utility>

#include "io/output_file.hpp"
#include "io/refusal.hpp"
#include "kernels/cuda_loader.hpp"
#include "sinew/version.hpp"
#include "tools/common/request.hpp"
#include "tools/common/text.hpp"
#include "tools/farm/asset_route.hpp"
#include "tools/farm/dispatch.hpp"
#include "tools/farm/remote_pool.hpp"
#include "tools/farm/staging.hpp"

namespace sinew::farm {
namespace {

/// Checking an asset costs about half of rigging it, so a dry run checks no more than this many.
constexpr std::size_t max_sampled = 200;

/// A job checks its options before its first stage, so one that is stopped there has done only that.
void check_shared_options(const BatchOptions& options) {
    Json request = options.shared;
    request["command"] = "rig";
    request["input"] = text_of(options.input);
    const fs::path never_written =
        fs::temp_directory_path() / ("sinew-" + std::to_string(::getpid()) + "." + options.format);
    request["output"] = text_of(never_written);
    try {
        tools::check_request(request.dump());
        // Only its owner may start a card.
        if (std::exchange(request["backend"], "cpu") == "cuda" && options.remote == nullptr) supported_cards({});
        tools::run_request(request.dump(), {.on_progress = [](const Progress&) { return false; }});
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::cancelled) return;
        throw Error(error.kind(), error.file() == never_written ? "--format " + options.format : error.file(),
                    error.cause(), error.remedy());
    }
}

/// By a hash of the name, so that an asset keeps its shard as the library grows.
AssetTree assets_of_shard(BatchOptions& options) {
    anchor_paths(options.shared, fs::current_path());
    check_shared_options(options);
    AssetTree tree = find_assets(options.input, options.output, "." + options.format);
    std::erase_if(tree.assets, [&](const BatchAsset& asset) {
        const auto number = std::stoull(hash_of(asset.output).substr(0, 15), nullptr, 16);
        return static_cast<int>(number % options.shards) + 1 != options.shard;
    });
    if (options.remote != nullptr) {
        options.threads = options.remote->join(options.on_progress);
    } else {
        apply_machine_limits(options);
    }
    return tree;
}

/// For `PastBatch`.
Json description_of(const BatchOptions& options) {
    Json run;
    run["input"] = text_of(fs::absolute(options.input));
    run["output"] = text_of(fs::absolute(options.output));
    run["format"] = options.format;
    run["seconds"] = options.seconds;
    return run;
}

std::string limits_of(const BatchOptions& options) {
    return Json(options.seconds).dump() + " s, " + std::to_string(options.megabytes) + " MB";
}

/// A folder of clips is used whole, so a file that is added there changes the work, though no record has read it.
std::string clips_in_folders(const Json& options) {
    std::set<std::string> names;
    for (const Json& word : options.value("clip", Json::array())) {
        if (!word.is_string()) continue;
        std::istringstream parts(path_in(word).string());
        std::vector<std::string> folders{parts.str()};
        for (std::string part; std::getline(parts, part, ',');) folders.push_back(part);
        for (const std::string& folder : folders) {
            std::error_code ignored;
            for (fs::directory_iterator entry(folder, ignored), end; !ignored && entry != end;
                 entry.increment(ignored)) {
                if (const std::string name = entry->path().filename(); !name.starts_with('.')) names.insert(name + "/");
            }
        }
    }
    return std::accumulate(names.begin(), names.end(), std::string());
}

Json task_of(const BatchOptions& options, const AssetTree& tree, const BatchAsset& asset, Journal& journal,
             const char* mode) {
    Json task;
    task["name"] = text_of(asset.name);
    task["output"] = text_of(asset.output);
    task["options"] = options_of(tree, asset, options.shared);
    task["key"] = hash_of(version() + task.dump() + clips_in_folders(task["options"]));
    task["mode"] = mode;
    const Json previous = journal.find(asset.output);
    if (previous.is_null() || previous["key"] != task["key"]) return task;
    if (!previous.contains("limits") || (!options.retry && previous["limits"] == limits_of(options)))
        task["previous"] = previous;
    return task;
}

/// A worker that is lost while it only verifies finished work must not cost that work.
bool is_up_to_date(const FinishedAsset& ending) {
    if (ending.result.ending == Outcome::replied) return ending.result.reply == "null";
    return is_unchanged(ending.task) && ending.task["previous"].value("again", "") != "work";
}

/// Null if the asset was up to date.
Json record_for(const BatchOptions& options, const FinishedAsset& ending) {
    if (is_up_to_date(ending)) return {};
    const Json reply = Json::parse(ending.result.reply);
    Json record = reply;
    if (ending.result.ending != Outcome::replied) {
        record = Json::object();
        record["read"] = ending.read.empty() ? named_files(ending.task) : Json::parse(ending.read);
        record["wrote"] = Json::object();
        record["result"] = failed_result(ending.task, error_in(reply));
        record["limits"] = limits_of(options);
    } else if (reply.contains("error")) {
        const Error error = error_in(reply);
        if (!is_disk_failure(error)) throw Error(error);
        throw Error(error.kind(), (options.output / ending.asset->output).string(), error.cause(),
                    "Make room, and run the same command again to go on.");
    }
    record["output"] = ending.task["output"];
    record["key"] = ending.task["key"];
    record["seconds"] = std::round(ending.result.seconds * 1e4) / 1e4;
    return record;
}

}  // namespace

BatchTotals run_batch(BatchOptions options) {
    AssetTree tree = assets_of_shard(options);
    const std::string suffix =
        options.shards > 1 ? "-" + std::to_string(options.shard) + "-of-" + std::to_string(options.shards) : "";
    const fs::path own = fs::absolute(options.output) / state_folder;
    std::error_code failure;
    if (fs::create_directories(own, failure); failure) refuse_write(options.output, failure);
    Journal journal(own, "journal" + suffix + ".jsonl");
    const Summary summary(options.output, suffix);
    Staging staging(own / ("work" + suffix), options.output, tree.assets, journal);
    write_file(own / options_file, options.shared.dump());
    write_file(own / run_file, description_of(options).dump());

    std::size_t done_now = 0;
    const auto task_for = [&](const BatchAsset& asset) {
        Json task = task_of(options, tree, asset, journal, "work");
        task["staging"] = text_of(staging.folder_for(asset));
        return task;
    };
    const auto on_end = [&](const FinishedAsset& ending) {
        Json record = record_for(options, ending);
        if (record.is_null()) return false;
        staging.commit(*ending.asset, std::move(record));
        ++done_now;
        return true;
    };
    if (options.only.empty()) {
        dispatch(options, tree, journal, {task_for, on_end});
    } else {
        AssetTree chosen{tree.root};
        std::ranges::copy_if(tree.assets, std::back_inserter(chosen.assets),
                             [&](const BatchAsset& asset) { return asset.output == options.only; });
        dispatch(options, chosen, journal, {task_for, on_end});
        std::erase_if(tree.assets, [&](const BatchAsset& asset) { return !journal.has(asset.output); });
    }
    BatchTotals totals = summary.write(tree.assets, journal, staging.draft());
    totals.done_now = done_now;
    return totals;
}

BatchTotals merge_batch(BatchOptions options) {
    const AssetTree tree = assets_of_shard(options);
    const fs::path own = options.output / state_folder;
    Journal journal(own, "");
    const Json latest = Json::parse(std::ifstream(own / options_file), nullptr, false);
    const bool options_known = latest.is_object() || !options.shared.empty();
    if (latest.is_object() && options.shared.empty()) options.shared = latest;

    const auto task_for = [&](const BatchAsset& asset) {
        Json task = task_of(options, tree, asset, journal, "verify");
        const Json record = journal.find(asset.output);
        if (!record.is_null() && (!options_known || record["key"] == task["key"])) task["previous"] = record;
        return task;
    };
    std::set<std::string> stale;
    const auto on_end = [&](const FinishedAsset& ending) {
        if (!is_up_to_date(ending)) stale.insert(ending.asset->name);
        return true;
    };
    dispatch(options, tree, journal, {task_for, on_end});
    if (!stale.empty()) {
        refuse_input(options.output,
                     "it has no result for " + tools::counted(stale.size(), "asset") +
                         " with the present files and options, such as " + *stale.begin(),
                     "Let every shard finish, or run the batch with no --shard to do the rest.");
    }
    const fs::path draft = own / ("merge-" + std::to_string(std::random_device{}()));
    return Summary(options.output, "").write(tree.assets, journal, draft);
}

BatchCost estimate_batch(BatchOptions options) {
    const AssetTree tree = assets_of_shard(options);
    Journal journal(options.output / state_folder, "");
    const auto in_mode = [&](const char* mode) {
        return [&, mode](const BatchAsset& asset) { return task_of(options, tree, asset, journal, mode); };
    };

    AssetTree recorded{tree.root}, sample{tree.root};
    std::vector<BatchAsset> to_do;
    for (const BatchAsset& asset : tree.assets) (journal.has(asset.output) ? recorded.assets : to_do).push_back(asset);
    dispatch(options, recorded, journal, {in_mode("probe"), [&](const FinishedAsset& ending) {
                                              if (!is_up_to_date(ending)) to_do.push_back(*ending.asset);
                                              return true;
                                          }});
    std::ranges::sort(to_do, {}, &BatchAsset::output);
    BatchCost cost{tree.assets.size(), to_do.size(), std::min(to_do.size(), max_sampled)};
    for (std::size_t k = 0; k < cost.sampled; ++k) sample.assets.push_back(to_do[k * to_do.size() / cost.sampled]);

    cost.workers = static_cast<int>(std::min<std::size_t>(options.threads, cost.to_do));
    const auto add_estimate = [&](const FinishedAsset& ending) {
        Json estimate = Json::parse(ending.result.reply);
        if (estimate.is_null()) estimate = Json::object();
        ++cost.routes[estimate.value("route", "error")];
        cost.core_seconds += estimate.value("seconds", ending.result.seconds) * static_cast<double>(cost.to_do) /
                             static_cast<double>(cost.sampled);
        cost.max_bytes = std::max(cost.max_bytes, estimate.value("bytes", std::size_t{0}));
        return true;
    };
    options.threads = std::min(options.threads, static_cast<int>(cost.sampled));  // One thread for each asset.
    dispatch(options, sample, journal, {in_mode("estimate"), add_estimate});
    return cost;
}

std::string format_duration(double seconds) {
    const auto whole = [](double value) { return std::to_string(std::llround(std::ceil(value))); };
    if (seconds < 120) return whole(seconds) + " s";
    return seconds < 3 * 3600 ? whole(seconds / 60) + " min" : whole(seconds / 3600) + " h";
}

}  // namespace sinew::farm
