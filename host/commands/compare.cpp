#include "sinew/compare.hpp"

#include <fmt/core.h>

#include <fstream>
#include <set>
#include <thread>

#include "commands/job.hpp"
#include "commands/options/table.hpp"
#include "commands/trials.hpp"
#include "io/json/json_text.hpp"
#include "io/output_file.hpp"
#include "kernels/parallel.hpp"
#include "quality/compare/comparison_page.hpp"
#include "sinew/devices.hpp"
#include "sinew/version.hpp"
#include "skinning/methods/methods.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

constexpr std::array comparison_files{"results.csv", "results.json", "index.html"};

fs::path without_last_slash(const fs::path& folder) {
    return folder.has_filename() ? folder : folder.parent_path();
}

/// With a label, and every parameter.
Contender completed(Contender contender) {
    const Context about{.file = contender.weights.string()};
    if (contender.method.empty() == contender.weights.empty()) {
        about.refuse("a contender has both a method and a folder of weights, or neither", "Give it one of them.");
    }
    std::string label = contender.method;
    if (contender.method.empty()) {
        std::error_code unseen;
        if (!fs::is_directory(contender.weights, unseen))
            about.refuse("it is no folder", "Give the folder that holds the weights.");
        label = without_last_slash(contender.weights).filename().string();
    } else {
        for (const auto& [name, value] : contender.parameters) {
            label += fmt::format("{}{}={}", label == contender.method ? ':' : ',', name, value);
        }
        contender.parameters = complete_settings(find_binding_method(contender.method), contender.parameters);
    }
    if (contender.label.empty()) contender.label = label;
    return contender;
}

CompareOptions checked(CompareOptions options) {
    options::validate(options);
    if (options.contenders.empty()) {
        for (const BindingMethod& method : binding_methods()) options.contenders.push_back({.method = method.name});
    }
    std::set<std::string> labels;
    for (Contender& contender : options.contenders) {
        contender = completed(contender);
        if (labels.insert(contender.label).second) continue;
        throw Error(ErrorKind::bad_input, "", fmt::format("\"{}\" is in the comparison twice", contender.label),
                    "Leave one out, or give it another label.");
    }
    return options;
}

std::string hardware_of(const Comparison& comparison, int device) {
    std::string name = "an unnamed processor", line;
    for (std::ifstream facts("/proc/cpuinfo"); std::getline(facts, line);) {
        if (!line.starts_with("model name") || line.find(": ") == std::string::npos) continue;
        name = line.substr(line.find(": ") + 2);
        break;
    }
    name += fmt::format(", {} logical cores", std::thread::hardware_concurrency());
    if (std::ranges::count(comparison.trials, "cuda", &Trial::backend) == 0) return name;
    for (const Device& gpu : find_devices().gpus) name += gpu.index == device ? "; " + gpu.name : "";
    return name;
}

Standing standing_of(const Contender& contender, const std::vector<Trial>& trials) {
    Standing standing{contender};
    std::map<std::string, std::pair<double, std::size_t>> sums;
    for (const Trial& trial : trials) {
        if (trial.contender != contender.label) continue;
        ++(trial.failure.empty() ? standing.finished : standing.failed);
        for (const auto& [name, value] : trial.measures) sums[name] = {sums[name].first + value, sums[name].second + 1};
    }
    for (const auto& [name, sum] : sums) {
        if (sum.second == standing.finished) standing.means[name] = sum.first / static_cast<double>(sum.second);
    }
    return standing;
}

nlohmann::json with_figures(nlohmann::json item, const Measures& measures) {
    for (const auto& [name, value] : measures) item[name] = json_of(static_cast<float>(value));
    return item;
}

}  // namespace

Comparison compare(const fs::path& folder, const fs::path& output, const CompareOptions& given) {
    Job job("compare", folder, {}, given.run, {});
    return job.run([&] {
        const CompareOptions options = checked(given);
        const auto claim_files = [&] {
            for (const char* name : comparison_files) job.will_write(output / name);
        };
        std::error_code trouble;
        const bool fresh = !fs::exists(output, trouble);
        if (fresh) {
            check_output(without_last_slash(output));
        } else {
            claim_files();
        }

        Comparison comparison{.folder = folder,
                              .engine = version(),
                              .influences = given.influences,
                              .repeats = given.repeats,
                              .poses = given.poses};
        const std::map<std::size_t, std::string> heat_maps = try_all_models(job, options, comparison);
        if (comparison.trials.empty()) {
            job.context.refuse("it holds no rigged model",
                               "Give a folder of skinned glTF, VRM, FBX or DAE files, or of rigs in RigNet's format.");
        }
        for (const Contender& contender : options.contenders) {
            comparison.standings.push_back(standing_of(contender, comparison.trials));
        }
        comparison.threads = thread_count();
        comparison.hardware = hardware_of(comparison, options.run.device);
        comparison.warnings = job.context.warnings;

        if (fresh) {
            fs::create_directory(output, trouble);
            claim_files();
        }
        job.write_last(output / comparison_files[0], comparison_csv(comparison));
        job.write_last(output / comparison_files[1], to_json(comparison));
        job.write_last(output / comparison_files[2], comparison_page(comparison, heat_maps));
        return comparison;
    });
}

std::string to_json(const Comparison& comparison) {
    nlohmann::json methods = nlohmann::json::array(), trials = nlohmann::json::array();
    for (const auto& [contender, finished, failed, means] : comparison.standings) {
        nlohmann::json item{{"label", contender.label}, {"finished", finished}, {"failed", failed}};
        if (contender.method.empty()) {
            item["weights"] = contender.weights.string();
        } else {
            item["method"] = contender.method;
            item["parameters"] = contender.parameters;
        }
        methods.push_back(with_figures(item, means));
    }
    for (const Trial& trial : comparison.trials) {
        nlohmann::json item{{"model", trial.model},
                            {"method", trial.contender},
                            {"vertices", trial.vertices},
                            {"joints", trial.joints},
                            {"random_poses", trial.random_poses}};
        if (!trial.backend.empty()) item["backend"] = trial.backend;
        if (!trial.failure.empty()) item["failure"] = trial.failure;
        trials.push_back(with_figures(item, trial.measures));
    }
    return json_text({{"format", "sinew-compare/1"},
                      {"engine", comparison.engine},
                      {"hardware", comparison.hardware},
                      {"threads", comparison.threads},
                      {"folder", comparison.folder.string()},
                      {"influences", comparison.influences},
                      {"repeats", comparison.repeats},
                      {"poses", comparison.poses.count},
                      {"clip", comparison.poses.clip},
                      {"methods", methods},
                      {"trials", trials},
                      {"skipped", comparison.skipped},
                      {"warnings", comparison.warnings}});
}

}  // namespace sinew
