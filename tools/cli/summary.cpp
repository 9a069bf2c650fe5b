// What the program says of each kind of result.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "tools/cli/command_line.hpp"

namespace sinew::cli {
namespace {

/// `explained` lists every finding, with each symptom's cause and remedy.
void print_diagnosis(const Diagnosis& diagnosis, bool explained) {
    constexpr std::size_t most_unexplained = 4;
    std::set<std::string> told;
    const std::size_t count = diagnosis.findings.size(), shown = explained ? count : std::min(count, most_unexplained);
    for (const RigFinding& finding : std::span(diagnosis.findings).first(shown)) {
        print_line(finding.severity == Verdict::fail ? "Fail    " : "Warn    ",
                   finding.symptom + " at " + finding.joint + ": " + finding.description);
        if (explained && told.insert(finding.symptom).second)
            print_line("        ", finding.cause + " " + finding.remedy);
    }
    if (shown < count) print_line("        ", fmt::format("and {} more, which --report lists.", count - shown));
    for (const RigFinding& note : std::span(diagnosis.notes).first(explained ? diagnosis.notes.size() : 0))
        print_line("Note    ", note.symptom + " at " + note.joint + ": " + note.description);
    if (!explained && !diagnosis.notes.empty())
        print_line("Note    ", "--report lists " + counted(diagnosis.notes.size(), "note") + " on common faults.");
    const auto failures =
        static_cast<std::size_t>(std::ranges::count(diagnosis.findings, Verdict::fail, &RigFinding::severity));
    const std::string verdict = failures > 0 ? "fail, with " + counted(failures, "failure")
                                             : (count > 0 ? "warn, with " + counted(count, "warning") : "pass");
    const std::string confidence =
        diagnosis.confidence ? fmt::format("; confidence {:.2f}", *diagnosis.confidence) : "";
    print_line("Tested  ", counted(diagnosis.poses.size(), "pose") + ": " + verdict + confidence);
}

void summarise(const Report& report) {
    print_line("Read    ", report.input.string() + ": " + counted(report.triangles, "triangle"));
    print_list("Warning ", report.warnings);
    print_list("Dropped ", report.dropped);
    print_list("Changed ", report.changes);
    const std::string joints = counted(report.skeleton.joints.size(), "joint");
    if (report.print) {
        const auto [x, y, z] = report.print->size;
        print_line("Made    ",
                   fmt::format("{}, {:.1f} by {:.1f} by {:.1f} mm", counted(report.print->solids, "solid"), x, y, z));
    } else if (report.command == "test" || report.command == "convert" || report.influences == 0) {
        print_line("Found   ", joints + "; plan " + report.plan);
    } else {
        print_line("Bound   ", fmt::format("{}, at most {} a vertex; plan {}", joints, report.influences, report.plan));
    }
    std::vector<std::string> repairs;
    for (const RepairOutcome& it : report.repairs) {
        const int digits = it.before < 100 ? 3 : 9;  // Counts are shown whole.
        repairs.push_back(fmt::format("{} at {}: {} {:.{}g} to {:.{}g}", it.repair, it.joint, it.measure, it.before,
                                      digits, it.after, digits));
    }
    print_list("Mended  ", repairs);
    if (report.diagnosis) print_diagnosis(*report.diagnosis, report.command == "test");
    std::vector<std::string> clips = report.clips;
    for (std::string& clip : clips) {
        if (std::ranges::count(report.one_shots, clip) > 0) clip += " (plays once)";
    }
    print_list("Clip    ", clips);
    if (report.output.empty()) return;
    print_line("Wrote   ", fmt::format("{} in {:.2f} s ({}, {})", report.output.string(), report.seconds,
                                       report.backend, counted(report.threads, "thread")));
}

void summarise(const Checkup& checkup) {
    const auto [width, height, depth] = checkup.size;
    print_line("Read    ", checkup.input.string() + ": " + counted(checkup.triangles, "triangle") + ", " +
                               counted(checkup.shells, "shell") + ", " + counted(checkup.materials.size(), "material"));
    print_line("Plan    ", fmt::format("{}, {:.0f}% sure: {}", checkup.plan, 100 * checkup.confidence, checkup.reason));
    print_line("Shape   ",
               fmt::format("{:.3g} wide, {:.3g} high, {:.3g} deep; {:.0f}% symmetric{}", width, height, depth,
                           100 * checkup.symmetry, checkup.plan == "biped" ? "; pose: " + checkup.pose : ""));
    // A coordinate this near to 0 differs from it only by rounding.
    const auto tidy = [least = 1e-3F * std::max({width, height, depth})](float it) {
        return std::abs(it) < least ? 0 : it;
    };
    for (const Finding& finding : checkup.findings) {
        constexpr std::array labels = {"Note    ", "Warning ", "Error   "};
        const auto [x, y, z] = finding.position;
        const std::string place =
            fmt::format("{} ({:.3g}, {:.3g}, {:.3g}): ", finding.place, tidy(x), tidy(y), tidy(z));
        print_line(labels[static_cast<int>(finding.severity)],
                   (finding.place == "the whole model" ? "" : place) + finding.message);
        print_line("        ", finding.remedy);
    }
    if (checkup.plan == "none") return;
    print_line("Rig     ", fmt::format("{}, in about {:.2f} s and {:.0f} MB", counted(checkup.joints, "joint"),
                                       checkup.rig_seconds, static_cast<double>(checkup.rig_bytes) / 1e6));
}

void summarise(const Evaluation& evaluation) {
    print_list("Warning ", evaluation.warnings);
    for (const auto& [name, value] : evaluation.measures) print_line("", fmt::format("{:11} {:8.3f}", name, value));
    const char* const how = evaluation.random_poses ? " at random" : " by the artist's clips";
    if (evaluation.poses > 0) print_line("Posed   ", counted(evaluation.poses, "time") + how);
    print_line("", "Distances are in percent of the model's longest side.");
}

void summarise(const Comparison& comparison) {
    constexpr std::size_t most_listed = 5;  // The files list them all.
    std::vector<std::string> failures;
    for (const Trial& trial : comparison.trials) {
        if (!trial.failure.empty()) failures.push_back(trial.contender + ": " + trial.failure);
    }
    print_list("Warning ", comparison.warnings, most_listed, ".");
    print_list("Failed  ", failures, most_listed, ".");
    if (!comparison.skipped.empty())
        print_line("Skipped ", counted(comparison.skipped.size(), "model") + " with no skin");
    constexpr std::array columns{"deform", "deform99", "l1", "stretch", "seconds"};
    print_line("", fmt::format("finished  failed {:>9}  method", fmt::join(columns, " ")));
    for (const Standing& standing : comparison.standings) {
        std::string row = fmt::format("{:8} {:7}", standing.finished, standing.failed);
        for (const char* name : columns) {
            row += standing.means.contains(name) ? fmt::format(" {:9.3f}", standing.means.at(name)) : "         -";
        }
        print_line("", row + "  " + standing.contender.label);
    }
}

std::string finding_of(const BackendTrial& trial) {
    const std::string work = trial.many_jobs ? "in a batch or a service" : "for one large model";
    const std::string choice = trial.choice.empty() ? "not settled" : trial.choice;
    if (!trial.agreed) return fmt::format("{}, {}: the GPU's rig differed from the CPU's", work, choice);
    return fmt::format(
        "{}, {}: on {} of {} triangles in all the backends agreed, in {:.2f} s on the CPU and {:.2f} s on "
        "the GPU, after {:.2f} s to start it",
        work, choice, counted(trial.rigs, "rig"), trial.triangles, trial.cpu_seconds, trial.gpu_seconds,
        trial.start_seconds);
}

void summarise(const Devices& devices) {
    print_line("cpu: ", counted(devices.threads, "thread") + ", " + devices.instruction_set);
    if (!devices.driver.empty()) print_line("driver: ", "supports CUDA " + devices.driver);
    if (devices.gpus.empty()) print_line("cuda: ", devices.problem);
    for (const Device& gpu : devices.gpus) {
        print_line("cuda: ",
                   fmt::format("device {}, {}, capability {}, {} MiB: {}", gpu.index, gpu.name, gpu.capability,
                               gpu.memory_bytes >> 20, gpu.problem.empty() ? "ready" : gpu.problem));
        if (gpu.problem.empty() && gpu.trials.empty()) print_line("auto: ", "the CPU, until there is work for a trial");
        for (const BackendTrial& trial : gpu.trials) print_line("auto: ", finding_of(trial));
    }
}

void summarise(const options::Words& clips) {
    for (const std::string& name : clips) std::puts(name.c_str());
}

void summarise(const std::filesystem::path& written) {
    print_line("Wrote   ", written.string());
}

}  // namespace

void print_result(const options::Result& result, const std::filesystem::path& output) {
    std::visit([](const auto& value) { summarise(value); }, result);
    if (!std::holds_alternative<Comparison>(result)) return;
    print_line("Wrote   ", (output / "index.html").string() + ", with results.csv and results.json");
}

}  // namespace sinew::cli
