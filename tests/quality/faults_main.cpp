// Plants each fault in every skinned model under a folder, and counts how many the tests find.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "kernels/backend.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "tests/quality/planted_faults.hpp"

namespace {

using namespace sinew;

struct Score {
    int found = 0, noted = 0, planted = 0;
    std::vector<float> values;  ///< Of the symptom's measure, where it was found or noted.
};

struct Totals {
    std::map<std::string, Score> scores;
    int verdicts[3] = {};
};

void try_model(const std::filesystem::path& file, const std::vector<std::string>& symptoms, unsigned seed,
               Totals& totals) {
    constexpr unsigned sites = 2;
    const auto backend = make_cpu_backend();
    Context context{.file = file.string(), .backend = backend.get()};
    const Asset asset = read_asset(context, file, {});
    if (!stored_skeleton(context, asset)) return;
    const Thresholds thresholds = complete_thresholds({});
    const RigTestResult good = run_pose_tests(context, asset, flatten(context, asset), 4, thresholds);
    ++totals.verdicts[static_cast<int>(good.diagnosis.verdict)];
    if (good.diagnosis.verdict == Verdict::fail) {
        const RigFinding& worst = good.diagnosis.findings.front();
        fmt::print("{}: fails untouched: {} at {}\n", file.string(), worst.symptom, worst.joint);
    }
    // Each model gets its own draws, whatever else is in the folder.
    seed += 1000 * (good.model ? good.model->mesh.triangles.size() : 0);
    for (const std::string& symptom : symptoms) {
        for (unsigned site = 0; site < sites; ++site) {
            const auto fault = test::plant_fault(context, good, symptom, sites * seed + site);
            if (!fault) break;
            const RigTestResult bad =
                run_pose_tests(context, fault->asset, flatten(context, fault->asset), 4, thresholds, TestDepth::sweeps);
            Score& score = totals.scores[symptom];
            ++score.planted;
            const RigFinding* const found = test::finding_at(bad.diagnosis.findings, symptom, fault->joints);
            const RigFinding* const noted = test::finding_at(bad.diagnosis.notes, symptom, fault->joints);
            if (found != nullptr || noted != nullptr) score.values.push_back((found != nullptr ? found : noted)->value);
            if (found != nullptr) {
                ++score.found;
                continue;
            }
            score.noted += noted != nullptr ? 1 : 0;
            // How near it came, and what was said in its place.
            std::string instead;
            Thresholds keen = thresholds;
            keen[symptom].warn = 0;
            for (const PoseFinding& near :
                 bad.model ? pose_findings_of(bad.model->skinned, bad.metrics, keen) : bad.pose_findings) {
                if (near.finding.symptom == symptom && near.finding.joint == fault->joints[0])
                    instead += fmt::format(" {:.3f}", near.finding.value);
            }
            for (const RigFinding& finding : bad.diagnosis.findings) {
                if (!test::shows(good.diagnosis, finding.symptom, {finding.joint}))
                    instead += fmt::format(" {}@{}", finding.symptom, finding.joint);
            }
            fmt::print("{}: missed {} at {}:{}\n", file.string(), symptom, fault->joints[0], instead);
        }
    }
}

}  // namespace

int main(int count, char** words) try {
    std::vector<std::string> symptoms = test::plantable_symptoms();
    if (count < 2 || count > 4 || (count == 4 && std::ranges::count(symptoms, words[3]) == 0)) {
        fmt::print(stderr, "usage: sinew-faults FOLDER [SEED [SYMPTOM]]\n");
        return 2;
    }
    if (count == 4) symptoms = {words[3]};
    Totals totals;
    for (const auto& file : test::models_under(words[1]))
        try_model(file, symptoms, count > 2 ? std::stoul(words[2]) : 1, totals);
    Score all;
    for (auto& [symptom, score] : totals.scores) {
        fmt::print("{:22} {:4} of {:4}, and {:3} noted. Values by tenth:", symptom, score.found, score.planted,
                   score.noted);
        std::ranges::sort(score.values);
        for (std::size_t tenth = 0; tenth < 6 && !score.values.empty(); ++tenth)
            fmt::print(" {:.3g}", score.values[score.values.size() * tenth / 10]);
        fmt::print("\n");
        all = {all.found + score.found, all.noted + score.noted, all.planted + score.planted};
    }
    const auto [passes, warns, fails] = totals.verdicts;
    fmt::print("Found {} of {} faults, and noted {}. Untouched, {} rigs pass, {} warn and {} fail.\n", all.found,
               all.planted, all.noted, passes, warns, fails);
    return all.planted > 0 && 100 * all.found >= 95 * all.planted && 10 * fails <= passes + warns + fails ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "sinew-faults: %s\n", error.what());
    return 2;
}
