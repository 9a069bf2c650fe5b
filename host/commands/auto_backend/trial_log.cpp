#include "commands/auto_backend/trial_log.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace sinew {
namespace {

/// Small models differ widely, and a busy machine times them unevenly.
constexpr int rigs_for_many_jobs = 12;

/// The card's time over the CPU's must be below this, so that noise does not choose it.
constexpr double worthwhile_time_ratio = 0.9;

/// Empty where the user has no cache.
std::filesystem::path trial_file() {
    const auto folder_in = [](const char* variable) {
        const char* const value = std::getenv(variable);
        return std::filesystem::path(value != nullptr && *value == '/' ? value : "");
    };
    std::filesystem::path cache = folder_in("XDG_CACHE_HOME");
    if (const auto home = folder_in("HOME"); cache.empty() && !home.empty()) cache = home / ".cache";
    return cache.empty() ? cache : cache / "sinew" / "backend-trials.txt";
}

std::ofstream trial_file_to_extend() {
    const std::filesystem::path file = trial_file();
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    return {file, std::ios::app};
}

std::string choice_after(const BackendTrial& trial) {
    if (!trial.agreed) return "cpu";
    if (trial.many_jobs && trial.rigs < rigs_for_many_jobs) return "";
    const double seconds = trial.gpu_seconds + (trial.many_jobs ? 0 : trial.start_seconds);
    return seconds < worthwhile_time_ratio * trial.cpu_seconds ? "cuda" : "cpu";
}

}  // namespace

std::optional<BackendTrial> recorded_trial(const std::string& card, bool many_jobs) {
    BackendTrial sum{.many_jobs = many_jobs};
    std::ifstream file(trial_file());
    for (std::string line; std::getline(file, line);) {
        std::istringstream words(line);
        words.imbue(std::locale::classic());
        BackendTrial rig;
        std::string its_card;
        words >> rig.many_jobs >> rig.agreed >> rig.triangles >> rig.cpu_seconds >> rig.gpu_seconds >>
            rig.start_seconds >> std::ws;
        if (!std::getline(words, its_card) || its_card != card || rig.many_jobs != many_jobs) continue;
        // A lone model is tried only if it is far larger than the last, whose times it replaces.
        if (!many_jobs) sum = {.agreed = sum.agreed};
        ++sum.rigs;
        sum.triangles += rig.triangles;
        sum.cpu_seconds += rig.cpu_seconds;
        sum.gpu_seconds += rig.gpu_seconds;
        sum.start_seconds = std::max(sum.start_seconds, rig.start_seconds);
        sum.agreed = sum.agreed && rig.agreed;
    }
    if (sum.rigs == 0) return {};
    sum.choice = choice_after(sum);
    return sum;
}

bool can_record_trials() {
    return trial_file_to_extend().is_open();
}

void record_trial(const std::string& card, const BackendTrial& rig) {
    // The line is buffered, and so is appended by one write.
    std::ofstream file = trial_file_to_extend();
    file.imbue(std::locale::classic());
    file << rig.many_jobs << ' ' << rig.agreed << ' ' << rig.triangles << ' ' << rig.cpu_seconds << ' '
         << rig.gpu_seconds << ' ' << rig.start_seconds << ' ' << card << '\n';
}

}  // namespace sinew
