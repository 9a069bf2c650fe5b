// Runs the pose tests on every skinned model under a folder, and prints how bad each symptom gets on artists' rigs.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "kernels/backend.hpp"
#include "quality/anatomy/stored_rig.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "tests/quality/planted_faults.hpp"

namespace {

using namespace sinew;

/// The symptoms that are a matter of degree.
constexpr const char* graded[] = {"weight_bleeding",   "webbing",          "jitter",        "wrong_pivot",
                                  "too_few_loops",     "collapse",         "candy_wrapper", "overstretch",
                                  "flipped_triangles", "self_intersection"};

struct Tally {
    std::vector<float> worst;  ///< For each rig.
    int noted = 0, warned = 0;
};

void measure_model(const std::filesystem::path& file, std::map<std::string, Tally>& tallies,
                   std::map<Verdict, int>& verdicts) {
    const auto backend = make_cpu_backend();
    Context context{.file = file.string(), .backend = backend.get()};
    const Asset asset = read_asset(context, file, {});
    if (!stored_skeleton(context, asset)) return;
    Model model = model_of(context, asset);
    note_recognised_plan(context, model);
    const Thresholds thresholds = complete_thresholds({});
    const RigTestResult result = run_pose_tests(context, model.asset, model.mesh, 4, thresholds);
    if (!result.model) return;
    const Diagnosis& diagnosis = result.diagnosis;
    ++verdicts[diagnosis.verdict];
    for (const std::string symptom : graded) {
        Thresholds keen = thresholds;
        keen[symptom].warn = 0;
        Tally& tally = tallies[symptom];
        float& worst = tally.worst.emplace_back();
        for (const PoseFinding& found : pose_findings_of(result.model->skinned, result.metrics, keen)) {
            if (found.finding.symptom == symptom) worst = std::max(worst, found.finding.value);
        }
        const bool warned = std::ranges::count(diagnosis.findings, symptom, &RigFinding::symptom) > 0;
        tally.warned += warned ? 1 : 0;
        tally.noted += !warned && std::ranges::count(diagnosis.notes, symptom, &RigFinding::symptom) > 0 ? 1 : 0;
    }
    fmt::print("{}: {}", file.string(), name_of(result.model->rig.plan));
    for (const RigFinding& finding : diagnosis.findings)
        fmt::print("; {} {:.3g} at {}", finding.symptom, finding.value, finding.joint);
    fmt::print("\n");
}

}  // namespace

int main(int count, char** words) try {
    if (count != 2) {
        fmt::print(stderr, "usage: sinew-calibrate FOLDER\n");
        return 2;
    }
    std::map<std::string, Tally> tallies;
    std::map<Verdict, int> verdicts;
    for (const auto& file : test::models_under(words[1])) measure_model(file, tallies, verdicts);
    fmt::print(
        "\nEach rig's worst value, by percentile of the rigs:\n{:18} {:>7} {:>7} {:>7} {:>7}  {:>9} {:>6} {:>6}\n",
        "symptom", 50, 75, 90, 95, "threshold", "noted", "warned");
    for (auto& [symptom, tally] : tallies) {
        std::ranges::sort(tally.worst);
        fmt::print("{:18}", symptom);
        for (const std::size_t percent : {50, 75, 90, 95})
            fmt::print(" {:7.3g}", tally.worst[tally.worst.size() * percent / 100]);
        fmt::print("  {:9.3g} {:6} {:6}\n", complete_thresholds({}).at(symptom).warn, tally.noted, tally.warned);
    }
    fmt::print("{} rigs pass, {} warn and {} fail.\n", verdicts[Verdict::pass], verdicts[Verdict::warn],
               verdicts[Verdict::fail]);
    return tallies.empty() ? 1 : 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "sinew-calibrate: %s\n", error.what());
    return 2;
}
