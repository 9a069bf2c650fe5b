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

struct BatchTotals {
    std::array<std::size_t, asset_statuses.size()> counts{};
    std::vector<std::string> worst;  ///< A line for each of the first few errors and failures.
    std::size_t done_now = 0;        ///< The others were up to date.
    fs::path page;
};

/// Owns results`suffix`.jsonl, results`suffix`.csv and index`suffix`.html in a batch's output folder. A ledger beside
/// the journals lists the hash of each version that was written, so that no other file is ever replaced.
class Summary {
public:
    /// Refuses if a file of the user's has one of the names.
    Summary(fs::path folder, std::string suffix);

    /// Every asset must have a record. `draft` is a name for a temporary file.
    [[nodiscard]] BatchTotals write(std::span<const BatchAsset> assets, Journal& journal, const fs::path& draft) const;

private:
    void check_ownership(const fs::path& file) const;
    void record_ownership(const fs::path& file) const;

    fs::path folder_;
    std::string suffix_;
    fs::path ledger_, lines_, table_, page_;
};

}  // namespace sinew::farm
