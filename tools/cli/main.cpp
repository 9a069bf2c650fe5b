#include <array>
#include <exception>

#include "tools/cli/commands.hpp"
#include "tools/cli/heap.hpp"
#include "tools/cli/job_runner.hpp"
#include "tools/cli/terminal.hpp"
#include "tools/farm/batch_command.hpp"
#include "tools/farm/worker.hpp"
#include "tools/server/server.hpp"
#include "tools/server/service_worker.hpp"
#include "tools/viewer/view_command.hpp"

namespace sinew::cli {
namespace {

/// With `library_commands`.
constexpr std::array other_commands = {
    Command{"batch", "Rig or test a whole folder, on every core", farm::batch_command},
    Command{"serve", "Offer the jobs over HTTP",
            [](Arguments& it) { return server::serve_command(it, viewer::page()); }},
    Command{"view", "Review and fix a rig in the browser", viewer::view_command},
};

Status run(int argc, const char* const* argv) {
    try {
        if (argc == 4 && argv[1] == std::string_view(farm::worker_flag)) {
            if (argv[2] == std::string_view(server::service_trade)) return server::work_for_service(argv[3]);
            return farm::work_for_pool(argv[2], argv[3]);
        }
        std::vector<Command> commands(library_commands().begin(), library_commands().end());
        commands.insert(commands.end(), other_commands.begin(), other_commands.end());
        return parse(commands, argc, argv)();
    } catch (const Error& error) {
        print_error(error);
        pass_on_interrupt();
        return status_of(error.kind());
    } catch (const std::exception& error) {
        print_error(Error(ErrorKind::internal, "", error.what(), "This is a fault in sinew; please report it."));
        return Status::our_fault;
    }
}

}  // namespace
}  // namespace sinew::cli

int main(int argc, char** argv) {
    sinew::cli::tune_heap();
    return static_cast<int>(sinew::cli::run(argc, argv));
}
