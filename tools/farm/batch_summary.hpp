// The results of a batch as JSON lines, CSV, and a page of thumbnails.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tools/farm/batch_assets.hpp"
#include "tools/farm/journal.hpp"

namespace sinew::farm {

/// The worst first.
inline constexpr std::array asset_statuses{"error", "fail", "warn", "skipped", "pass"};

struct Tally {
    std::array<std::size_t, asset_statuses.size()> counts{};
    std::vector<std::string> worst;  ///< A line for each of the first few errors and failures.
    std::size_t done_now = 0;        ///< The others were up to date.
    fs::path page;
};

/// Writes results`suffix`.jsonl, results`suffix`.csv and index`suffix`.html in `folder`, by way of `draft`. Refuses,
/// before it writes any, if an asset has no record.
Tally write_summary(std::span<const BatchAsset> assets, Journal& journal, const fs::path& folder,
                    const std::string& suffix, const fs::path& draft);

}  // namespace sinew::farm
