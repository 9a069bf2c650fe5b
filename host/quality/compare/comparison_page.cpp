#include "quality/compare/comparison_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "io/csv_text.hpp"
#include "io/encodings.hpp"
#include "quality/compare/measures.hpp"
#include "quality/preview/palette.hpp"

namespace sinew {
namespace {

constexpr MeasureName seconds_measure{"seconds", "Time to weld, voxelize and weigh a model, without reading it"};

constexpr const char* page_head = R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Skin weights compared</title><style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1a1a1f; background: #fff; max-width: 84em; margin: 2em auto; padding: 0 1em }
h2 { margin-top: 2em } p, dl { max-width: 56em } .wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3em .65em; border-bottom: 1px solid #ddd; text-align: right }
th[scope=row], th:first-child, .words td, .words th { text-align: left } th[scope=row] { font-weight: normal }
.best { font-weight: bold; background: #e8f2f9 } .failed { color: #a33c00; font-weight: bold }
.maps td, .maps th[scope=col] { text-align: center } .maps td { padding: .3em .1em } .maps img { display: block; margin: auto; max-width: 100% }
.maps { table-layout: fixed; width: 100% } .maps th { overflow-wrap: anywhere; font-size: 13px } .means th { white-space: nowrap }
.mark { display: inline-block; width: 18px; line-height: 18px; border: 3px solid; border-radius: 50%; font-size: 12px; text-align: center }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1em 1.2em; font-size: 14px; color: #444 } dd { margin: 0 }
.plot { display: flex; flex-wrap: wrap; gap: 1em } .plot ul { list-style: none; padding: 0 } .plot li { margin: .3em 0 }
svg { max-width: 100%; font-size: 12px } .grid { stroke: #e2e2e2 } circle { fill: #fff; stroke-width: 3 }
.ramp { display: inline-block; width: 14em; height: .9em; vertical-align: middle }
</style></head><body><h1>Skin weights compared</h1>
)";

std::string as_html(std::string_view text) {
    std::string html;
    for (const char letter : as_utf8(text)) {
        const bool markup = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
        html += markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
    }
    return html;
}

std::vector<MeasureName> compared_measures() {
    std::vector<MeasureName> columns(weight_measures.begin(), weight_measures.end());
    columns.push_back(seconds_measure);
    return columns;
}

std::string parameters_text(const Contender& contender) {
    std::vector<std::string> settings;
    settings.reserve(contender.parameters.size());
    for (const auto& [name, value] : contender.parameters) settings.push_back(fmt::format("{}={:g}", name, value));
    return fmt::to_string(fmt::join(settings, ", "));
}

std::string marked_label(const Comparison& comparison, std::size_t contender) {
    return fmt::format(R"(<span class="mark" style="border-color: {}">{}</span>&nbsp;{})",
                       css_colour(category_colour(contender)), contender + 1,
                       as_html(comparison.standings[contender].contender.label));
}

/// A cell for `row`, which is one of `others`. It is highlighted if it is the best.
template <typename Row>
std::string measure_cell(const Row& row, std::span<const Row> others, Measures Row::* values,
                         const MeasureName& measure) {
    if (!(row.*values).contains(measure.name)) return "<td>–</td>";
    const double value = (row.*values).at(measure.name), sign = measure.higher_is_better ? -1 : 1;
    bool has_better = false, has_worse = false;
    for (const Row& other : others) {
        if (!(other.*values).contains(measure.name)) continue;
        const double lead = sign * ((other.*values).at(measure.name) - value);
        has_better = has_better || lead < 0;
        has_worse = has_worse || lead > 0;
    }
    return fmt::format("<td{}>{:.3f}</td>", has_worse && !has_better ? R"( class="best")" : "", value);
}

std::string table_of(const char* kind, const std::vector<std::string>& headings, const std::string& rows) {
    std::string html = fmt::format(R"(<div class="wide"><table class="{}"><tr>)", kind);
    for (const std::string& heading : headings) html += R"(<th scope="col">)" + heading + "</th>";
    return html + "</tr>\n" + rows + "</table></div>\n";
}

std::string row_of(const std::string& heading, const std::string& cells) {
    return R"(<tr><th scope="row">)" + heading + "</th>" + cells + "</tr>\n";
}

std::string means_section(const Comparison& comparison) {
    const std::span<const Standing> standings = comparison.standings;
    const std::size_t most = std::ranges::max(standings, {}, &Standing::finished).finished;
    std::vector<Standing> complete = comparison.standings;
    std::erase_if(complete, [most](const Standing& standing) { return standing.finished < most; });
    std::vector<std::string> headings{"method", "finished", "failed"};
    std::string rows, meanings;
    for (const MeasureName& measure : compared_measures()) {
        headings.emplace_back(measure.name);
        meanings += fmt::format("<dt>{}</dt><dd>{}{}</dd>", measure.name, as_html(measure.meaning),
                                measure.higher_is_better ? "; higher is better" : "");
    }
    for (std::size_t k = 0; k < standings.size(); ++k) {
        std::string cells = fmt::format("<td>{}</td><td{}>{}</td>", standings[k].finished,
                                        standings[k].failed > 0 ? R"( class="failed")" : "", standings[k].failed);
        const std::span<const Standing> others(complete.data(), standings[k].finished == most ? complete.size() : 0);
        for (const MeasureName& measure : compared_measures()) {
            cells += measure_cell(standings[k], others, &Standing::means, measure);
        }
        rows += row_of(marked_label(comparison, k), cells);
    }
    return "<h2>Means</h2><p>Each row is the mean over the models that its method finished, so read it beside the "
           "failures. Of the methods that finished the most, the best in each column is marked.</p>" +
           table_of("means", headings, rows) + "<dl>" + meanings + "</dl>\n";
}

std::string plot_section(const Comparison& comparison) {
    std::string legend;
    for (std::size_t k = 0; k < comparison.standings.size(); ++k)
        legend += "<li>" + marked_label(comparison, k) + "</li>";
    return "<h2>Error against time</h2><p>Lower left is better. Weights that came without times are a dashed line.</p>"
           R"(<div class="plot">)" +
           comparison_plot(comparison) + "<ul>" + legend + "</ul></div>\n";
}

/// A row for each model, with the `deform` of each contender. With `heat_maps`, only the models that have some.
std::string models_table(const Comparison& comparison, const std::map<std::size_t, std::string>* heat_maps) {
    const std::size_t width = comparison.standings.size();
    std::vector<std::string> headings{"model"};
    for (std::size_t k = 0; k < width; ++k) headings.push_back(marked_label(comparison, k));
    std::string rows;
    for (std::size_t first = 0; first < comparison.trials.size(); first += width) {
        if (heat_maps != nullptr && heat_maps->lower_bound(first) == heat_maps->lower_bound(first + width)) continue;
        const std::span<const Trial> trials = std::span(comparison.trials).subspan(first, width);
        std::string cells;
        for (std::size_t k = 0; k < width; ++k) {
            if (!trials[k].failure.empty()) {
                cells += R"(<td class="failed">failed</td>)";
            } else if (heat_maps == nullptr) {
                cells += measure_cell(trials[k], trials, &Trial::measures, weight_measures[0]);
            } else {
                cells += fmt::format(R"(<td><img alt="Errors of {} on {}" src="data:image/png;base64,{}">{:.3f}</td>)",
                                     as_html(trials[k].contender), as_html(trials[k].model),
                                     to_base64(heat_maps->at(first + k)), trials[k].measures.at("deform"));
            }
        }
        rows += row_of(as_html(trials[0].model) + (trials[0].random_poses ? " (random poses)" : ""), cells);
    }
    return table_of(heat_maps != nullptr ? "maps" : "models", headings, rows);
}

std::string heat_map_section(const Comparison& comparison, const std::map<std::size_t, std::string>& heat_maps) {
    constexpr int stops = 8;
    if (heat_maps.empty()) return "";
    std::string ramp;
    for (int k = 0; k <= stops; ++k) ramp += ", " + css_colour(heat_colour(static_cast<float>(k) / stops));
    return fmt::format(
               "<h2>Where the error lies</h2><p>Each vertex's mean distance from the artist's skin, shown at "
               "rest from the front and from behind, on models spread evenly through the list.<br>"
               R"html(0 <span class="ramp" style="background: linear-gradient(to right{})"></span> )html"
               "{:g}% of the longest side, or more</p>",
               ramp, hottest_error) +
           models_table(comparison, &heat_maps);
}

std::string failures_section(const Comparison& comparison) {
    std::string rows;
    for (const Trial& trial : comparison.trials) {
        if (trial.failure.empty()) continue;
        rows += row_of(as_html(trial.model),
                       "<td>" + as_html(trial.contender) + "</td><td>" + as_html(trial.failure) + "</td>");
    }
    std::string html = rows.empty() ? "" : "<h2>Failures</h2>" + table_of("words", {"model", "method", "why"}, rows);
    if (comparison.skipped.empty()) return html;
    const std::string skipped = as_html(fmt::to_string(fmt::join(comparison.skipped, ", ")));
    return html + "<h2>Left out</h2><p>These have no skin to compare with: " + skipped + ".</p>\n";
}

std::string setting_section(const Comparison& comparison) {
    std::string rows;
    for (std::size_t k = 0; k < comparison.standings.size(); ++k) {
        const Contender& contender = comparison.standings[k].contender;
        const std::string origin =
            contender.method.empty() ? "precomputed, in " + contender.weights.string() : contender.method;
        rows += row_of(marked_label(comparison, k),
                       "<td>" + as_html(origin) + "</td><td>" + as_html(parameters_text(contender)) + "</td>");
    }
    return "<h2>What ran</h2>" + table_of("words", {"label", "method", "parameters"}, rows);
}

}  // namespace

std::string comparison_csv(const Comparison& comparison) {
    std::string text = "model,method,vertices,joints,random_poses";
    for (const MeasureName& measure : compared_measures()) text += fmt::format(",{}", measure.name);
    text += ",backend,failure,format\n";
    for (const Trial& trial : comparison.trials) {
        text += fmt::format("{},{},{},{},{}", text_cell(trial.model), text_cell(trial.contender), trial.vertices,
                            trial.joints, trial.random_poses);
        for (const MeasureName& measure : compared_measures()) {
            const auto entry = trial.measures.find(measure.name);
            text += entry == trial.measures.end() ? "," : fmt::format(",{:.6g}", entry->second);
        }
        text += fmt::format(",{},{},sinew-trials/1\n", trial.backend, text_cell(trial.failure));
    }
    return text;
}

std::string comparison_page(const Comparison& comparison, const std::map<std::size_t, std::string>& heat_maps) {
    const PoseOptions& poses = comparison.poses;
    return page_head +
           fmt::format(
               "<p>Each method was given the mesh and the artist's skeleton, and is measured against the artist's "
               "weights.</p><dl><dt>Models</dt><dd>{} in {}</dd><dt>Poses</dt><dd>Up to {} from {}</dd>"
               "<dt>Engine</dt><dd>sinew {}; influences: {}; threads: {}; times are the best of {}</dd>"
               "<dt>Hardware</dt><dd>{}</dd></dl>\n",
               comparison.trials.size() / comparison.standings.size(), as_html(comparison.folder.string()), poses.count,
               poses.clip.empty() ? "each of the artist's clips" : "the clip " + as_html(poses.clip), comparison.engine,
               comparison.influences, comparison.threads, comparison.repeats, as_html(comparison.hardware)) +
           means_section(comparison) + plot_section(comparison) + setting_section(comparison) +
           failures_section(comparison) + heat_map_section(comparison, heat_maps) + "<h2>Deform, model by model</h2>" +
           models_table(comparison, nullptr) + "</body></html>\n";
}

}  // namespace sinew
