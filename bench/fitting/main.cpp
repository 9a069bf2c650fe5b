// Fits the default method's tuning to artists' rigs, and judges it with one author left out at a time.
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bench/fitting/training.hpp"
#include "kernels/backend.hpp"
#include "kernels/parallel.hpp"

namespace sinew::fitting {
namespace {

constexpr const char* usage = R"(Usage: sinew-fit-weights FOLDER [--leave-out]
FOLDER holds a folder of rigged .glb files for each author.
Prints the body of fitted_tuning, for host/skinning/methods/tuning.hpp, and each rig's deformation error as CSV.
--leave-out  Take each rig's error from a fit that never saw its author.
)";

std::vector<Sample> load_samples(Backend& backend, const std::filesystem::path& folder) {
    std::set<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.path().extension() == ".glb") files.insert(entry.path());
    }
    std::vector<Sample> samples;
    samples.reserve(files.size());
    for (const std::filesystem::path& file : files) samples.push_back(load_sample(backend, file));
    if (samples.empty() || samples.front().author == samples.back().author) {
        throw Error(ErrorKind::bad_input, folder.string(), "it has the rigs of fewer than two authors",
                    "Put each author's .glb files in a folder of their own within it.");
    }
    return samples;
}

void fit_and_judge(const std::filesystem::path& folder, bool leave_out) {
    const auto backend = make_cpu_backend();
    const std::vector<Sample> samples = load_samples(*backend, folder);
    Tuning tuning = fit_tuning(*backend, samples, "");
    fmt::print("{}\nauthor,model,painted,auto,heat\n", source_of(tuning));
    struct Group {
        float ours = 0, heat = 0, count = 0;
    };
    std::array<Group, 2> groups;
    std::string author;
    for (const Sample& sample : samples) {
        if (leave_out && sample.author != author) tuning = fit_tuning(*backend, samples, sample.author);
        author = sample.author;
        CoarseWeights coarse = sample.artist;
        solve_weights(*backend, sample.measured, tuning, coarse);
        const float error = deformation_error(*backend, sample, coarse.values);
        fmt::print("{},{},{:d},{:.3f},{:.3f}\n", author, sample.name, sample.painted, error, sample.heat_error);
        Group& group = groups[sample.painted ? 1 : 0];
        group = {group.ours + error, group.heat + sample.heat_error, group.count + 1};
    }
    for (const int painted : {1, 0}) {
        const auto [ours, heat, count] = groups[painted];
        if (count > 0) fmt::print("mean,{} rigs,{},{:.3f},{:.3f}\n", count, painted, ours / count, heat / count);
    }
}

}  // namespace
}  // namespace sinew::fitting

int main(int argc, char** argv) try {
    const bool leave_out = argc == 3 && std::string(argv[2]) == "--leave-out";
    if (argc != 2 && !leave_out) {
        std::fputs(sinew::fitting::usage, stderr);
        return 2;
    }
    // Each solve is too small to share between threads.
    sinew::with_threads(1, [&] { sinew::fitting::fit_and_judge(argv[1], leave_out); });
    return 0;
} catch (const std::exception& error) {
    std::fputs("sinew-fit-weights: ", stderr);
    std::fputs(error.what(), stderr);
    std::fputs("\n", stderr);
    return 2;
}
