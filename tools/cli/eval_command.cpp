#include <cstdio>
#include <memory>

#include "sinew/evaluate.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/job_runner.hpp"
#include "tools/cli/request.hpp"
#include "tools/cli/terminal.hpp"

namespace sinew::cli {
namespace {

void print_evaluation(const Evaluation& evaluation) {
    print_list("Warning ", evaluation.warnings);
    for (const auto& [name, value] : evaluation.measures) std::fprintf(stderr, "%-11s %8.3f\n", name.c_str(), value);
    if (evaluation.poses > 0) {
        print_line("Posed   ", counted(evaluation.poses, "time") +
                                   (evaluation.random_poses ? " at random" : " by the artist's clips"));
    }
    print_line("", "Distances are in percent of the model's longest side.");
}

}  // namespace

Action eval_command(Arguments& arguments) {
    struct Eval {
        std::filesystem::path rig, artist;
        EvaluateOptions options;
        bool json = false;
    };
    const auto request = std::make_shared<Eval>();
    arguments.required_file("rigged", request->rig, "The rig to measure: a skinned model, or RigNet's .txt");
    arguments.required_file("--against", request->artist, "The artist's rig of the same model");
    arguments.flag("--json", request->json, "Print the measures as JSON");
    declare_options(arguments, request->options.poses);
    declare_options(arguments, request->options.run);
    return [request] {
        Caller* const caller = current_caller();
        if (caller != nullptr) request->options.run.on_progress = caller->on_progress;
        const Evaluation evaluation = evaluate(request->rig, request->artist, request->options);
        if (caller != nullptr) {
            caller->document = to_json(evaluation);
        } else if (request->json) {
            std::fputs(to_json(evaluation).c_str(), stdout);
        } else {
            print_evaluation(evaluation);
        }
        return Status::done;
    };
}

}  // namespace sinew::cli
