// Feeds a batch's assets to the pool, and hands each result back on the calling thread.
#pragma once

#include <functional>
#include <span>

#include "tools/farm/batch.hpp"
#include "tools/farm/card_router.hpp"
#include "tools/farm/worker_pool.hpp"

namespace sinew::farm {

/// Fills in the threads and the memory, where they were left to the machine.
void apply_machine_limits(BatchOptions& options);

/// For workers that run `do_asset`, under the options' limits.
PoolOptions asset_pool(const BatchOptions& options, int workers, const CardRouter& cards);

struct FinishedAsset {
    const BatchAsset* asset = nullptr;
    Json task;
    JobResult result;
    std::string read;  ///< What the worker said it had read, before it was lost. May be empty.
    bool second_try = false;
};

struct Dispatch {
    /// The members that are not the same for all assets; see asset_route.hpp.
    std::function<Json(const BatchAsset&)> task_for;
    /// False if the asset was up to date.
    std::function<bool(const FinishedAsset&)> on_end;
};

/// A worker may be killed for another's fault, so an asset whose worker dies has a second try.
void dispatch(const BatchOptions& options, const AssetTree& tree, const Journal& journal, const Dispatch& calls);

}  // namespace sinew::farm
