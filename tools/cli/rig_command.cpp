#include <memory>

#include "commands.hpp"
#include "job_runner.hpp"
#include "sinew/rig.hpp"

namespace sinew::cli {

Action rig_command(Arguments& arguments) {
    const auto request = std::make_shared<Request<RigOptions>>();
    RigOptions& options = request->options;
    declare_models(arguments, request->models);
    arguments.flag("--replace", options.replace, "Discard a skin that the input already has");
    arguments.flag("--force", options.force, "Rig it even if it does not look like a creature");
    arguments.file("--save-skeleton", options.save_skeleton, "Also write the skeleton as JSON, for bind --skeleton");
    declare_options(arguments, options.body);
    declare_options(arguments, options.weights);
    declare_options(arguments, options.files);
    declare_options(arguments, options.run);
    return [request] {
        return run_job(request->options.run,
                       [&] { return sinew::rig(request->models.input, request->models.output, request->options); });
    };
}

}  // namespace sinew::cli
