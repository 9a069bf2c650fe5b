#include <memory>

#include "sinew/evaluate.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/job_runner.hpp"
#include "tools/cli/request.hpp"
#include "tools/cli/terminal.hpp"

namespace sinew::cli {

Action weights_command(Arguments& arguments) {
    const auto files = std::make_shared<Models>();
    arguments.required_file("rigged", files->input, "A skinned model, or a rig in RigNet's text format");
    arguments.required_file("-o,--output", files->output, "The table of vertices by joints to write: .npy or .csv");
    return [files] {
        export_weights(files->input, files->output);
        if (current_caller() == nullptr) print_line("Wrote   ", files->output.string());
        return Status::done;
    };
}

}  // namespace sinew::cli
