// The whole program, from file to file, on one body at many densities. Each run is a process of its own, as is the
// generator's, since a child's peak memory starts from its parent's.
#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace {

struct Cost {
    double seconds = 0, cpu_seconds = 0, peak_bytes = 0;
};

/// Nothing if the program fails. What it prints goes to `log`.
std::optional<Cost> cost_of(std::vector<std::string> words, const std::string& log = "/dev/null") {
    std::vector<char*> argv(words.size() + 1);
    for (std::size_t k = 0; k < words.size(); ++k) argv[k] = words[k].data();
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, log.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&quiet, STDOUT_FILENO, STDERR_FILENO);

    const auto start = std::chrono::steady_clock::now();
    pid_t child = 0;
    int status = 0;
    rusage usage{};
    const bool ran = posix_spawn(&child, argv[0], &quiet, nullptr, argv.data(), environ) == 0 &&
                     wait4(child, &status, 0, &usage) > 0;
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    posix_spawn_file_actions_destroy(&quiet);
    if (!ran || status != 0) return std::nullopt;
    const auto seconds = [](timeval time) { return time.tv_sec + time.tv_usec * 1e-6; };
    return Cost{taken.count(), seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss * 1024.0};
}

void time_command(benchmark::State& state, const std::string& command, const std::filesystem::path& folder) {
    const std::string triangles = std::to_string(state.range(0));
    const std::string input = folder / (command + triangles + ".glb"), output = folder / "out.glb";
    std::vector<std::string> recipe = {SINEW_CREATURE, "biped", input, "triangles=" + triangles};
    if (command == "bind") recipe.emplace_back("--skinned");
    if (!std::filesystem::exists(input) && !cost_of(recipe)) return state.SkipWithError("the generator failed");

    Cost usual;
    std::vector<double> seconds, copy_seconds;
    const auto runs = static_cast<double>(state.max_iterations);
    for ([[maybe_unused]] const auto run : state) {
        const std::optional<Cost> cost = cost_of({SINEW_PROGRAM, command, input, "-o", output});
        // Converting a bare model only reads and writes it.
        const std::optional<Cost> copy = cost_of({SINEW_PROGRAM, "convert", input, "-o", folder / "copy.glb"});
        if (!cost || !copy) return state.SkipWithError("sinew failed");
        state.SetIterationTime(cost->seconds);
        seconds.push_back(cost->seconds);
        copy_seconds.push_back(copy->seconds);
        usual = {0, usual.cpu_seconds + cost->cpu_seconds / runs, std::max(usual.peak_bytes, cost->peak_bytes)};
    }
    // The median, since a first run waits for the disk, and in a virtual machine for memory that was never touched.
    std::ranges::sort(seconds);
    usual.seconds = seconds[seconds.size() / 2];
    state.counters["median_ms"] = usual.seconds * 1e3;
    std::ranges::sort(copy_seconds);
    state.counters["over_read_and_write"] = usual.seconds / copy_seconds[copy_seconds.size() / 2];
    state.counters["cpu_ms"] = usual.cpu_seconds * 1e3;
    state.counters["peak_MB"] = usual.peak_bytes / 1e6;

    // Against a tenth of the triangles, in this same run. Linear growth gives 10.
    static std::map<std::pair<std::string, std::int64_t>, Cost> costs;
    costs[{command, state.range(0)}] = usual;
    if (const auto tenth = costs.find({command, state.range(0) / 10}); tenth != costs.end()) {
        state.counters["time_growth"] = usual.seconds / tenth->second.seconds;
        state.counters["memory_growth"] = usual.peak_bytes / tenth->second.peak_bytes;
    }
}

/// The number that follows `"key":` in a JSON file, past the last place that has `after`.
double number_in(const std::string& file, const std::string& key, const std::string& after = "") {
    std::string text;
    std::getline(std::ifstream(file), text, '\0');
    const std::size_t at = text.find('"' + key + "\":", after.empty() ? 0 : text.rfind(after));
    return at == std::string::npos ? 0 : std::strtod(&text[at + key.size() + 3], nullptr);
}

/// Each stage's share of a whole process, in percent, by its own report. The rest is starting and stopping.
void share_stages(benchmark::State& state, const std::filesystem::path& folder) {
    const std::string input = folder / "stages.glb", output = folder / "out.glb", report = folder / "report.json";
    const std::vector<std::string> command = {SINEW_PROGRAM, "rig", input, "-o", output, "--report", report};
    if (!cost_of({SINEW_CREATURE, "biped", input, "triangles=" + std::to_string(state.range(0))}) ||
        !cost_of(command)) {
        return state.SkipWithError("the first run failed");
    }
    double whole = 0;
    std::map<std::string, double> sums;
    for ([[maybe_unused]] const auto run : state) {
        const std::optional<Cost> cost = cost_of(command);
        if (!cost) return state.SkipWithError("sinew failed");
        state.SetIterationTime(cost->seconds);
        whole += cost->seconds;
        for (const char* stage : {"read", "weld", "voxelize", "recognise", "skeleton", "weights", "tests", "write"}) {
            sums[stage] += number_in(report, "seconds", std::string(R"("name":")") + stage + '"');
        }
    }
    for (const auto& [stage, seconds] : sums) state.counters[stage + "%"] = 100 * seconds / whole;
}

void time_start_up(benchmark::State& state) {
    for ([[maybe_unused]] const auto run : state) {
        const std::optional<Cost> cost = cost_of({SINEW_PROGRAM, "--version"});
        if (!cost) return state.SkipWithError("sinew failed");
        state.SetIterationTime(cost->seconds);
    }
}

/// What `check` says that `rig` will cost, over what it then does. The target is from 0.5 to 2.
void test_estimate(benchmark::State& state, const std::string& plan, const std::filesystem::path& folder) {
    const std::string input = folder / "estimate.glb", output = folder / "out.glb", answer = folder / "check.json";
    if (!cost_of({SINEW_CREATURE, plan, input, "triangles=" + std::to_string(state.range(0))})) {
        return state.SkipWithError("the generator failed");
    }
    Cost told, taken;
    for ([[maybe_unused]] const auto run : state) {
        const bool checked = cost_of({SINEW_PROGRAM, "check", input, "--plan", plan, "--json"}, answer).has_value();
        const std::optional<Cost> cost = cost_of({SINEW_PROGRAM, "rig", input, "--plan", plan, "-o", output});
        if (!checked || !cost) return state.SkipWithError("sinew failed");
        state.SetIterationTime(cost->seconds);
        told = {told.seconds + number_in(answer, "seconds"), 0, told.peak_bytes + number_in(answer, "bytes")};
        taken = {taken.seconds + cost->seconds, 0, taken.peak_bytes + cost->peak_bytes};
    }
    state.counters["time_ratio"] = told.seconds / taken.seconds;
    state.counters["memory_ratio"] = told.peak_bytes / taken.peak_bytes;
}

}  // namespace

int main(int argc, char** argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    std::string folder = std::filesystem::temp_directory_path() / "sinew-bench-XXXXXX";
    if (::mkdtemp(folder.data()) == nullptr) return 1;
    for (const char* command : {"rig", "bind"}) {
        auto* const bench = benchmark::RegisterBenchmark(command, time_command, command, folder);
        bench->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(7);
        for (const int triangles : {5'000, 20'000, 50'000, 200'000, 500'000, 2'000'000, 5'000'000})
            bench->Arg(triangles);
    }
    benchmark::RegisterBenchmark("start_up", time_start_up)->UseManualTime()->Unit(benchmark::kMillisecond);
    auto* const stages = benchmark::RegisterBenchmark("stages", share_stages, folder);
    stages->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(7)->Arg(50'000)->Arg(2'000'000);
    for (const std::string plan : {"biped", "quadruped", "hexapod", "octopod", "avian", "serpentine", "aquatic"}) {
        auto* const bench = benchmark::RegisterBenchmark(("estimate/" + plan).c_str(), test_estimate, plan, folder);
        bench->UseManualTime()->Unit(benchmark::kMillisecond)->Iterations(3)->Arg(5'000)->Arg(50'000)->Arg(500'000);
    }
    benchmark::RunSpecifiedBenchmarks();
    std::filesystem::remove_all(folder);
}
