#include "tools/cli/proof_terminal.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <set>

#include "tools/cli/terminal.hpp"

namespace sinew::cli {
namespace {

void take_threshold(const std::string& word, Thresholds& thresholds) {
    const std::size_t equals = word.find('='), colon = word.find(':', equals);
    const auto read = [&](std::size_t from, std::size_t to, float& value) {
        const auto [end, error] = std::from_chars(word.data() + from, word.data() + to, value);
        return error == std::errc() && end == word.data() + to;
    };
    Threshold limit;
    if (colon == std::string::npos || !read(equals + 1, colon, limit.warn) ||
        !read(colon + 1, word.size(), limit.fail)) {
        throw Error(ErrorKind::bad_input, "", "--threshold cannot use \"" + word + "\"",
                    "Give SYMPTOM=WARN:FAIL, as in collapse=0.2:0.5. The word inf means never.");
    }
    thresholds[word.substr(0, equals)] = limit;
}

std::string repair_line(const RepairOutcome& outcome) {
    std::array<char, 64> change{};
    const int digits = outcome.before < 100 ? 3 : 9;  // Counts are shown whole.
    std::snprintf(change.data(), change.size(), " %.*g to %.*g", digits, outcome.before, digits, outcome.after);
    return outcome.repair + " at " + outcome.joint + ": " + outcome.measure + change.data();
}

}  // namespace

void declare_options(Arguments& arguments, ProofOptions& options) {
    const auto take_repairs = [&options](const std::string& word) {
        for (std::size_t start = 0; start <= word.size();) {
            const std::size_t end = std::min(word.find(',', start), word.size());
            options.repairs.push_back(word.substr(start, end - start));
            start = end + 1;
        }
    };
    arguments.each("--repair", "LIST", take_repairs,
                   "Any of loops, weights, twist, helpers and correctives, with commas");
    arguments.each(
        "--threshold", "SYMPTOM=WARN:FAIL",
        [&options](const std::string& word) { take_threshold(word, options.thresholds); },
        "When a symptom warns and fails; may be repeated");
    arguments.file("--preview", options.preview, "Draw the test poses in a PNG, with the trouble marked");
    arguments.flag("--test-clip", options.test_clip, "Add the clip range_of_motion to the output");
}

void print_diagnosis(const Report& report, bool explained) {
    constexpr std::size_t most_brief = 4;
    if (!report.diagnosis) return;
    const Diagnosis& diagnosis = *report.diagnosis;
    std::vector<std::string> lines(report.repairs.size());
    std::ranges::transform(report.repairs, lines.begin(), repair_line);
    print_list("Mended  ", lines);

    std::set<std::string> told;
    const std::size_t count = diagnosis.findings.size(), shown = explained ? count : std::min(count, most_brief);
    for (const RigFinding& finding : std::span(diagnosis.findings).first(shown)) {
        print_line(finding.severity == Verdict::fail ? "Fail    " : "Warn    ",
                   finding.symptom + " at " + finding.joint + ": " + finding.description);
        if (explained && told.insert(finding.symptom).second)
            print_line("        ", finding.cause + " " + finding.remedy);
    }
    if (shown < count) print_line("        ", "and " + std::to_string(count - shown) + " more, which --report lists.");
    const auto failures =
        static_cast<std::size_t>(std::ranges::count(diagnosis.findings, Verdict::fail, &RigFinding::severity));
    const std::string verdict = failures > 0 ? "fail, with " + counted(failures, "failure")
                                             : (count > 0 ? "warn, with " + counted(count, "warning") : "pass");
    print_line("Tested  ", counted(diagnosis.poses.size(), "pose") + ": " + verdict);
}

}  // namespace sinew::cli
