#include <memory>

#include "sinew/convert.hpp"
#include "tools/cli/commands.hpp"
#include "tools/cli/job_runner.hpp"

namespace sinew::cli {

Action convert_command(Arguments& arguments) {
    const auto request = std::make_shared<Request<ConvertOptions>>();
    declare_models(arguments, request->models);
    declare_options(arguments, request->options.delivery);
    declare_options(arguments, request->options.files);
    declare_options(arguments, request->options.run);
    return [request] {
        return run_job(request->options.run,
                       [&] { return convert(request->models.input, request->models.output, request->options); });
    };
}

}  // namespace sinew::cli
