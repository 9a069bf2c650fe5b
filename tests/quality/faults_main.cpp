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
    int found = 0, planted = 0;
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
            ++totals.scores[symptom].planted;
            if (test::shows(bad.diagnosis, symptom, fault->joints)) {
                ++totals.scores[symptom].found;
                continue;
            }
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
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(words[1])) {
        if (entry.path().extension() == ".glb" || entry.path().extension() == ".gltf") files.push_back(entry.path());
    }
    std::ranges::sort(files);
    Totals totals;
    for (const auto& file : files) try_model(file, symptoms, count > 2 ? std::stoul(words[2]) : 1, totals);
    Score all;
    for (const auto& [symptom, score] : totals.scores) {
        fmt::print("{:22} {:4} of {:4}\n", symptom, score.found, score.planted);
        all = {all.found + score.found, all.planted + score.planted};
    }
    const auto [passes, warns, fails] = totals.verdicts;
    fmt::print("Found {} of {} faults. Untouched, {} rigs pass, {} warn and {} fail.\n", all.found, all.planted, passes,
               warns, fails);
    return all.planted > 0 && 100 * all.found >= 95 * all.planted && 10 * fails <= passes + warns + fails ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "sinew-faults: %s\n", error.what());
    return 2;
}
