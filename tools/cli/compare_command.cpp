#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <memory>
#include <sstream>

#include "sinew/compare.hpp"
#include "sinew/weights.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/job_runner.hpp"
#include "tools/cli/request.hpp"
#include "tools/cli/terminal.hpp"

namespace sinew::cli {
namespace {

/// As in "heat" or "heat:a=1,b=2".
Contender method_contender(const std::string& word) {
    const std::size_t colon = word.find(':');
    Contender contender{.method = word.substr(0, colon)};
    std::istringstream settings(colon == std::string::npos ? "" : word.substr(colon + 1));
    for (std::string setting; std::getline(settings, setting, ',');) {
        const std::size_t equals = setting.find('=');
        const char* const end = setting.data() + setting.size();
        const auto [stop, failure] = std::from_chars(equals == std::string::npos ? end : &setting[equals + 1], end,
                                                     contender.parameters[setting.substr(0, equals)]);
        if (failure == std::errc() && stop == end) continue;
        throw Error(ErrorKind::bad_input, "", "\"" + setting + "\" does not give a parameter a number",
                    "Write --method NAME:PARAMETER=NUMBER,PARAMETER=NUMBER.");
    }
    return contender;
}

/// As in "results/blender" or "Blender=results/blender".
Contender folder_contender(const std::string& word) {
    const std::size_t equals = word.find('=');
    std::error_code unseen;
    if (equals == std::string::npos || std::filesystem::is_directory(word, unseen)) return {.weights = word};
    return {.weights = word.substr(equals + 1), .label = word.substr(0, equals)};
}

void print_standings(const Comparison& comparison) {
    constexpr std::array shown{"deform", "deform99", "l1", "stretch", "seconds"};
    std::fprintf(stderr, "%8s %7s", "finished", "failed");
    for (const char* name : shown) std::fprintf(stderr, " %9s", name);
    std::fputs("  method\n", stderr);
    for (const Standing& standing : comparison.standings) {
        std::fprintf(stderr, "%8zu %7zu", standing.finished, standing.failed);
        for (const char* name : shown) {
            if (standing.means.contains(name)) {
                std::fprintf(stderr, " %9.3f", standing.means.at(name));
            } else {
                std::fprintf(stderr, " %9s", "-");
            }
        }
        print_line("  ", standing.contender.label);
    }
}

/// The files list them all.
void print_first(const char* prefix, const std::vector<std::string>& lines) {
    constexpr std::size_t most = 5;
    for (std::size_t k = 0; k < std::min(lines.size(), most); ++k) print_line(prefix, lines[k]);
    if (lines.size() > most) print_line(prefix, "and " + std::to_string(lines.size() - most) + " more.");
}

}  // namespace

Action compare_command(Arguments& arguments) {
    struct Compare {
        std::filesystem::path folder, output = "comparison";
        CompareOptions options;
        bool json = false;
    };
    constexpr int most_repeats = 1000, most_heat_maps = 10'000;
    const auto request = std::make_shared<Compare>();
    CompareOptions& options = request->options;
    arguments.required_file("folder", request->folder, "Artists' rigs: skinned models, or RigNet's text format");
    arguments.file("-o,--output", request->output, "The folder for the CSV, JSON and HTML (default: comparison)");
    arguments.each(
        "--method", "NAME[:KEY=N,...]",
        [&options](const std::string& word) { options.contenders.push_back(method_contender(word)); },
        "A method and its parameters; may be repeated (default: every method)");
    arguments.each(
        "--weights", "[LABEL=]DIR",
        [&options](const std::string& word) { options.contenders.push_back(folder_contender(word)); },
        "Another tool's weights, a file for each model; may be repeated");
    declare_plugins(arguments);
    arguments.number("--influences", options.influences, 1, max_influences,
                     "The most joints that a method gives one vertex, 1 to 8 (default: 4)");
    declare_options(arguments, options.poses);
    arguments.number("--repeats", options.repeats, 1, most_repeats, "Take the best of this many times (default: 1)");
    arguments.number("--heat-maps", options.heat_maps, 0, most_heat_maps, "Models to picture (default: 12)");
    arguments.flag("--json", request->json, "Also print results.json");
    declare_options(arguments, options.run);
    return [request] {
        Comparison comparison;
        with_progress(request->options.run,
                      [&] { comparison = compare(request->folder, request->output, request->options); });
        std::vector<std::string> failures;
        for (const Trial& trial : comparison.trials) {
            if (!trial.failure.empty()) failures.push_back(trial.contender + ": " + trial.failure);
        }
        const Status status = failures.empty() ? Status::done : Status::failures_found;
        if (Caller* caller = current_caller()) {
            caller->document = to_json(comparison);
            return status;
        }
        print_first("Warning ", comparison.warnings);
        print_first("Failed  ", failures);
        if (!comparison.skipped.empty())
            print_line("Skipped ", counted(comparison.skipped.size(), "model") + " with no skin");
        print_standings(comparison);
        print_line("Wrote   ", (request->output / "index.html").string() + ", with results.csv and results.json");
        if (request->json) std::fputs(to_json(comparison).c_str(), stdout);
        return status;
    };
}

}  // namespace sinew::cli
