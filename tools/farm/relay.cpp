#include "tools/farm/relay.hpp"

#include <unistd.h>

#include <array>
#include <iostream>
#include <memory>
#include <random>

#include "io/refusal.hpp"
#include "sinew/version.hpp"
#include "tools/common/request.hpp"
#include "tools/farm/dispatch.hpp"

namespace sinew::farm {
namespace {

std::string this_machine() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return std::string("the worker on ") + name.data();
}

/// Either fault would otherwise be blamed on each asset in turn.
void check_machine(const Json& settings, const Json& task) {
    if (settings["engine"] != version()) {
        refuse_input("", this_machine() + " has sinew " + version() + ", not " + settings["engine"].get<std::string>(),
                     "Install the same version on every machine.");
    }
    const fs::path root = path_in(task["root"]);
    for (const fs::path& folder : {root, task.contains("staging") ? path_in(task["staging"]).parent_path() : root}) {
        if (std::error_code ignored; fs::is_directory(folder, ignored)) continue;
        refuse_input(folder, this_machine() + " cannot see it",
                     "Mount the input and the output at the same paths on every machine.");
    }
}

}  // namespace

tools::Status serve_relay(const std::string& settings_text) {
    const Json settings = Json::parse(settings_text);
    BatchOptions options{
        .threads = settings["workers"], .seconds = settings["seconds"], .megabytes = settings["megabytes"]};
    apply_machine_limits(options);
    const CardRouter cards(settings.value("card_address", ""));
    bool has_card = false;
    std::mutex writing;
    std::cin.tie(nullptr);
    WorkerPool pool(asset_pool(options, options.threads, cards));

    for (std::string line; std::getline(std::cin, line);) {
        const Json message = Json::parse(line);
        Json task = Json::parse(message["task"].get<std::string>());
        // A machine that was given up for lost may still be at work on this asset, so each try has its own folder.
        std::string staging;
        if (task.contains("staging")) {
            task["staging"] = task["staging"].get<std::string>() + "-" + std::to_string(std::random_device{}());
            staging = path_in(task["staging"]).filename().string();
        }
        const auto read = std::make_shared<std::string>();
        const auto on_end = [&writing, ticket = message["ticket"], staging, read](const JobResult& result) {
            Json reply = Json::parse(result.reply);
            if (reply.contains("wrote")) reply["staging"] = staging;
            const Json answer = {{"ticket", ticket},
                                 {"ending", result.ending},
                                 {"reply", reply.dump()},
                                 {"seconds", result.seconds},
                                 {"read", *read}};
            const std::scoped_lock lock(writing);
            std::cout << answer.dump() << '\n' << std::flush;
        };
        try {
            check_machine(settings, task);
            if (!has_card && task["options"].value("backend", Json()) == "cuda") {
                cards.require_card();
                has_card = true;
            }
        } catch (const Error& error) {
            on_end({Outcome::no_worker, tools::error_reply(error)});
            continue;
        }
        task["threads"] = 1;
        pool.submit({task.dump(), on_end, [read](const Progress& reported) { *read = reported.stage; }});
    }
    return tools::Status::done;
}

}  // namespace sinew::farm
