#include <cstdio>
#include <memory>

#include "sinew/test.hpp"
#include "sinew/weights.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/job_runner.hpp"
#include "tools/cli/proof_terminal.hpp"

namespace sinew::cli {

Action test_command(Arguments& arguments) {
    struct Testing {
        std::filesystem::path input;
        TestOptions options;
        bool json = false;
    };
    const auto request = std::make_shared<Testing>();
    TestOptions& options = request->options;
    arguments.required_file("rigged", request->input, "A skinned model, from any tool");
    arguments.flag("--json", request->json, "Print the report as JSON");
    declare_options(arguments, options.proof);
    arguments.file("-o,--output", options.output, "The model to write, with --repair or --test-clip");
    arguments.number("--influences", options.influences, 1, max_influences,
                     "The most joints that may move one vertex, 1 to 8 (default: 4)");
    declare_options(arguments, options.files);
    declare_options(arguments, options.run);
    return [request] {
        Report report;
        run_job(request->options.run, [&] { return report = test_rig(request->input, request->options); });
        if (request->json) std::fputs(to_json(report).c_str(), stdout);
        return report.diagnosis->verdict == Verdict::fail ? Status::failures_found : Status::done;
    };
}

}  // namespace sinew::cli
