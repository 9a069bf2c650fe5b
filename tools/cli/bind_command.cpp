#include <memory>

#include "sinew/bind.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/job_runner.hpp"

namespace sinew::cli {

Action bind_command(Arguments& arguments) {
    const auto request = std::make_shared<Request<BindOptions>>();
    BindOptions& options = request->options;
    declare_models(arguments, request->models);
    arguments.file("--skeleton", options.skeleton, "A skinned model or skeleton JSON (default: the input's own)");
    arguments.flag("--replace", options.replace, "With --skeleton, discard a skin that the input already has");
    arguments.words("--only", "JOINT", options.only,
                    "Solve again near these joints, and keep every other weight; put it after the input");
    arguments.words("--lock", "JOINT", options.locked_joints, "Keep these joints' weights as they are");
    arguments.words("--lock-part", "PART", options.locked_parts, "Keep the weights of these parts as they are");
    declare_options(arguments, options.weights);
    declare_options(arguments, options.delivery);
    declare_options(arguments, options.files);
    declare_options(arguments, options.run);
    return [request] {
        return run_job(request->options.run,
                       [&] { return sinew::bind(request->models.input, request->models.output, request->options); });
    };
}

}  // namespace sinew::cli
