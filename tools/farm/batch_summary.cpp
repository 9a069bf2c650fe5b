#include "tools/farm/batch_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <ranges>
#include <tuple>

#include "io/csv_text.hpp"
#include "io/encodings.hpp"
#include "io/refusal.hpp"
#include "tools/common/request.hpp"
#include "tools/common/text.hpp"

namespace sinew::farm {
namespace {

/// A browser slows to a crawl with many more.
constexpr std::size_t max_cards = 5'000, max_printed = 8;

constexpr const char* result_format = "sinew-batch-result/1";
constexpr std::array result_columns{"input",    "status", "route",  "plan",   "triangles", "joints", "failures",
                                    "warnings", "reason", "output", "report", "thumbnail", "format", "confidence"};

constexpr const char* batch_page_head = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src 'self' file:; style-src 'unsafe-inline'">
<title>Batch results</title><style>
body { font: 14px/1.4 system-ui, sans-serif; color: #1a1a1f; background: #fff; margin: 2em }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(14em, 1fr)); gap: 1em }
article { border: 1px solid #ddd; border-top: 5px solid var(--status); padding: .6em; overflow-wrap: anywhere }
img { display: block; margin: auto } h2 { font-size: 1em; margin: .3em 0 } article p { margin: .3em 0 }
b { background: var(--status); color: var(--ink, #fff); padding: 0 .4em; border-radius: .2em; white-space: nowrap }
.error { --status: #1a1a1f } .fail { --status: #c23b00 } .warn { --status: #f0e442; --ink: #1a1a1f }
.skipped { --status: #ddd; --ink: #1a1a1f } .pass { --status: #0072b2 }
</style></head><body><h1>Batch results</h1>
)";

/// Valid UTF-8 on one line.
std::string shown(const Json& value) {
    return value.is_string() ? tools::printable(path_in(value).native()) : value.dump();
}

std::string html_of(const Json& value) {
    std::string html;
    for (const char letter : shown(value)) {
        const bool markup = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
        html += markup ? "&#" + std::to_string(letter) + ";" : std::string(1, letter);
    }
    return html;
}

std::string link_to(const Json& file) {
    std::string link = ".";
    for (const fs::path& part : path_in(file)) link += "/" + percent_encoded(part);
    return link;
}

/// A line may break between the parts of a name, and so need not within one.
std::string name_html(const Json& name) {
    std::string html;
    for (const char letter : html_of(name)) {
        html.append(letter == '.' ? "<wbr>" : "")
            .append(1, letter)
            .append(letter == '/' || letter == '_' ? "<wbr>" : "");
    }
    return html;
}

/// A mechanism has none, and sorts last.
double confidence_in(const Json& result) {
    return result["confidence"].is_number() ? result["confidence"].get<double>() : 1;
}

void write_card(std::ostream& page, Json result) {
    page << "<article class=\"" << html_of(result["status"]) << "\"><h2>" << name_html(result["input"]) << "</h2>";
    if (result["thumbnail"] != "") {
        page << R"(<img alt="" loading="lazy" width="160" height="160" src=")" << link_to(result["thumbnail"]) << "\">";
    }
    page << "<p><b>" << html_of(result["status"]) << "</b>";
    const int failures = result.value("failures", 0), warnings = result.value("warnings", 0);
    if (failures > 0) page << ' ' << tools::counted(failures, "failure") << (warnings > 0 ? "," : "");
    if (warnings > 0) page << ' ' << tools::counted(warnings, "warning");
    if (result["confidence"].is_number()) page << " · confidence " << fmt::format("{:.2f}", confidence_in(result));
    if (result["output"] != "") {
        page << "</p><p>" << (result["route"] == "test" ? "kept · " : "") << html_of(result["plan"]) << ", "
             << tools::counted(result.value("joints", 0), "joint") << " · <a href=\"" << link_to(result["output"])
             << "\">model</a> · <a href=\"" << link_to(result["report"]) << "\">report</a>";
    }
    page << "</p><p>" << html_of(result["reason"]) << "</p></article>\n";
}

bool has_summary_signature(const fs::path& file) {
    std::string start(1 << 14, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start));
    return start.find(result_format) != std::string::npos || start.starts_with(batch_page_head);
}

}  // namespace

Summary::Summary(fs::path folder, std::string suffix)
    : folder_(std::move(folder)),
      suffix_(std::move(suffix)),
      ledger_(folder_ / state_folder / ("summaries" + suffix_ + ".txt")),
      lines_(folder_ / ("results" + suffix_ + ".jsonl")),
      table_(folder_ / ("results" + suffix_ + ".csv")),
      page_(folder_ / ("index" + suffix_ + ".html")) {
    std::error_code failure;
    const bool has_ledger = fs::exists(ledger_, failure);
    for (const fs::path& file : {lines_, table_, page_}) {
        // With no ledger, a batch's summary can be recognised but an edit of it cannot, so a copy is kept.
        if (has_ledger || !fs::is_regular_file(file, failure) || !has_summary_signature(file)) continue;
        const fs::path copy = ledger_.parent_path() / ("earlier-" + file.filename().string());
        if (fs::copy_file(file, copy, fs::copy_options::overwrite_existing, failure); failure)
            refuse_write(copy, failure);
        record_ownership(file);
    }
    for (const fs::path& file : {lines_, table_, page_}) check_ownership(file);
}

void Summary::check_ownership(const fs::path& file) const {
    if (std::error_code ignored; !fs::exists(fs::symlink_status(file, ignored))) return;
    const std::string found = file_hash(file);
    std::ifstream ledger(ledger_);
    for (std::string hash; ledger >> hash;) {
        if (hash == found) return;
    }
    refuse_input(file, "it has been edited, or this batch did not write it",
                 "Move or delete it, or write to another folder. It was left as it is.");
}

void Summary::record_ownership(const fs::path& file) const {
    if (!(std::ofstream(ledger_, std::ios::app) << '\n' << file_hash(file) << std::flush)) {
        refuse_write(ledger_);
    }
    sync_to_disk(ledger_);
}

BatchTotals Summary::write(std::span<const BatchAsset> assets, Journal& journal, const fs::path& draft) const {
    const auto replace = [&](const fs::path& file, const std::function<void(std::ostream&)>& fill) {
        write_whole(file, draft, [&](std::ostream& stream) {
            fill(stream);
            if (stream.flush()) record_ownership(draft);
            check_ownership(file);
        });
    };
    const auto result_of = [&](const BatchAsset& asset) {
        Json result = journal.find(asset.output)["result"];
        result["format"] = result_format;
        result.emplace("confidence", nullptr);
        return result;
    };

    BatchTotals totals{.page = page_};
    // Its status, confidence, failures and warnings, so that the worst sorts first; and its place in `assets`.
    std::vector<std::tuple<std::size_t, double, int, int, std::size_t>> ranks;
    replace(lines_, [&](std::ostream& lines) {
        for (const BatchAsset& asset : assets) {
            const Json result = result_of(asset);
            lines << result.dump() << '\n';
            const std::size_t status =
                std::ranges::find(asset_statuses, result.value("status", "")) - asset_statuses.begin();
            ++totals.counts.at(status);
            ranks.emplace_back(status, confidence_in(result), -result.value("failures", 0),
                               -result.value("warnings", 0), ranks.size());
        }
    });
    replace(table_, [&](std::ostream& table) {
        table << fmt::format("{}\n", fmt::join(result_columns, ","));
        for (const BatchAsset& asset : assets) {
            Json result = result_of(asset);
            const auto cell = [&](const char* key) {
                return result[key].is_null() ? "" : text_cell(shown(result[key]));
            };
            table << fmt::format("{}\n", fmt::join(result_columns | std::views::transform(cell), ","));
        }
    });

    std::ranges::sort(ranks);
    ranks.resize(std::min(ranks.size(), max_cards));
    replace(page_, [&](std::ostream& page) {
        page << batch_page_head << "<p>" << tools::counted(assets.size(), "asset") << ", the worst first";
        for (std::size_t k = 0; k < asset_statuses.size(); ++k) {
            if (totals.counts[k] == 0) continue;
            page << " · <b class=\"" << asset_statuses[k] << "\">" << totals.counts[k] << ' ' << asset_statuses[k]
                 << "</b>";
        }
        if (ranks.size() < assets.size()) page << ". This page shows " << ranks.size() << "; the CSV has them all.";
        page << "</p><p>As <a href=\"results" << suffix_ << ".csv\">CSV</a> or <a href=\"results" << suffix_
             << ".jsonl\">JSON lines</a>. To see the rigs move, give this folder to <code>sinew "
                "view</code>.</p><main>\n";
        for (const auto& [status, confidence, failures, warnings, place] : ranks) {
            Json result = result_of(assets[place]);
            if (totals.worst.size() < std::min(max_printed, totals.counts[0] + totals.counts[1])) {
                totals.worst.push_back(assets[place].name + ": " + shown(result["reason"]));
            }
            write_card(page, std::move(result));
        }
        page << "</main></body></html>\n";
    });
    return totals;
}

}  // namespace sinew::farm
