// Many assets, over a pool of workers. docs/batch.md describes it.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "tools/farm/batch_summary.hpp"
#include "tools/farm/farm_files.hpp"
#include "tools/farm/worker.hpp"

namespace sinew::farm {

class RemotePool;

/// In the state folder, of the latest run: its shared options, by which a merge judges the records; and its input.
inline constexpr const char *options_file = "options.json", *run_file = "run.json";

struct BatchOptions {
    fs::path input, output;
    Json shared = Json::object();  ///< Options of `rig`, as in a request.
    std::string format = "glb";
    int threads = 0;       ///< In all. 0 means every core.
    double seconds = 600;  ///< For one asset.
    int megabytes = 0;     ///< In all. 0 means most of what the machine allows.
    int shard = 1, shards = 1;
    std::string only;    ///< If not empty, the output of the one asset to do. The summary still has all that are done.
    bool retry = false;  ///< Do again the assets whose worker was lost.
    RemotePool* remote = nullptr;  ///< If not null, other machines do the work, and `megabytes` is for each of them.

    /// Called several times a second. Return false to stop with `ErrorKind::cancelled`.
    ProgressCallback on_progress;
};

struct BatchCost {
    std::size_t assets = 0, to_do = 0, sampled = 0;
    std::map<std::string, std::size_t> routes;  ///< Of the sample.
    int workers = 0;
    double core_seconds = 0;
    std::size_t max_bytes = 0;  ///< For one asset of the sample.
};

/// Each throws `Error` only for what concerns the whole batch.
BatchTotals run_batch(BatchOptions options);
BatchTotals merge_batch(BatchOptions options);
BatchCost estimate_batch(BatchOptions options);

/// As in "3 min".
std::string format_duration(double seconds);

}  // namespace sinew::farm
