#include "tools/cli/command_line.hpp"
#include "tools/cli/heap.hpp"
#include "tools/cli/progress_bar.hpp"
#include "tools/farm/asset_route.hpp"
#include "tools/farm/card_router.hpp"
#include "tools/farm/relay.hpp"
#include "tools/farm/worker.hpp"
#include "tools/server/service_worker.hpp"

namespace sinew::cli {
namespace {

/// The life of a pool's worker.
Status work_for_pool(const std::string& role, const std::string& setting) {
    if (role == server::service_role) return server::work_for_service(std::stod(setting));
    if (role == "relay") return farm::serve_relay(setting);
    if (role == farm::card_role) farm::serve_card(std::stoi(setting));
    if (role == farm::card_list_role) {
        farm::print_usable_cards();
        return Status::done;
    }
    farm::serve_pool(std::stod(setting), farm::do_asset);
    return Status::done;
}

Status fail(const Error& error) {
    print_line("sinew: ", (error.file().empty() ? "" : error.file() + ": ") + error.cause() + ".");
    print_line("       ", error.remedy());
    pass_on_interrupt();
    return tools::status_of(error.kind());
}

Status run(int argc, const char* const* argv) try {
    if (argc == 4 && argv[1] == std::string_view(farm::worker_flag)) return work_for_pool(argv[2], argv[3]);
    return parse(argc, argv)();
} catch (const Error& error) {
    return fail(error);
} catch (const std::exception& error) {
    return fail({ErrorKind::internal, "", error.what(), "This is a fault in sinew; please report it."});
}

}  // namespace
}  // namespace sinew::cli

int main(int argc, char** argv) {
    sinew::cli::tune_heap();
    return static_cast<int>(sinew::cli::run(argc, argv));
}
