#include <memory>

#include "sinew/transfer.hpp"
#include "sinew/weights.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/job_runner.hpp"

namespace sinew::cli {

Action transfer_command(Arguments& arguments) {
    struct Transfer : Request<TransferOptions> {
        std::filesystem::path rigged;
        bool no_clips = false;
    };
    const auto request = std::make_shared<Transfer>();
    TransferOptions& options = request->options;
    arguments.required_file("rigged", request->rigged, "The model whose skeleton, weights and clips are carried");
    declare_models(arguments, request->models);
    arguments.flag("--no-clips", request->no_clips, "Leave the clips behind");
    arguments.flag("--replace", options.replace, "Discard a skin that the new mesh already has");
    arguments.number("--influences", options.influences, 1, max_influences,
                     "The most joints that move one vertex, 1 to 8 (default: 4)");
    declare_options(arguments, options.delivery);
    declare_options(arguments, options.files);
    declare_options(arguments, options.run);
    return [request] {
        request->options.clips = !request->no_clips;
        return run_job(request->options.run, [&] {
            return transfer(request->rigged, request->models.input, request->models.output, request->options);
        });
    };
}

}  // namespace sinew::cli
