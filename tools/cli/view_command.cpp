#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <thread>

#include "io/posix.hpp"
#include "io/refusal.hpp"
#include "tools/cli/command_line.hpp"
#include "tools/cli/progress_bar.hpp"
#include "tools/server/guard.hpp"
#include "tools/server/server.hpp"
#include "tools/viewer/model_list.hpp"
#include "tools/viewer/review.hpp"

namespace sinew::cli {
namespace {

struct ViewOptions {
    std::filesystem::path input, review;
    ConvertOptions options;
    int port = 0;
    bool no_browser = false;
};

std::string variable(const char* name) {
    const char* const value = std::getenv(name);
    return value == nullptr ? "" : value;
}

/// The address is printed anyway, so a browser that cannot start is no failure.
void open_browser(const std::string& url) {
    std::string program = variable("BROWSER");
    if (program.empty() && !(variable("DISPLAY") + variable("WAYLAND_DISPLAY")).empty()) program = "xdg-open";
    if (program.empty()) return;
    // In a session of its own, so that Ctrl-C here does not close the user's other tabs.
    if (const pid_t child = spawn({program, url}, {}, POSIX_SPAWN_SETSID)) {
        std::thread([child] { ::waitpid(child, nullptr, 0); }).detach();
    }
}

void serve_models(const ViewOptions& viewing) {
    viewer::ModelList models(viewing.input, viewing.options);
    const std::string html = viewer::page_with(models.listing());
    constexpr std::array backends{"auto", "cpu", "cuda"};
    server::ServerOptions options{.port = viewing.port};
    options.backend = backends.at(static_cast<std::size_t>(viewing.options.run.backend));
    options.threads = viewing.options.run.threads;
    options.keep_hours = 0;  // The page deletes what it has done with, and the rest goes with the folder.
    options.secret_path = server::new_secret();
    options.page = html;
    options.extra_routes = [&](const server::Request& request) { return models.answer(request); };
    options.on_listening = [&](const std::string& url) {
        print_line("Viewing ", viewing.input.string() + " at " + url + "/" + options.secret_path + "/ until Ctrl-C");
        if (!viewing.no_browser) open_browser(url + "/");
    };
    server::serve(options);
}

void save_review(ViewOptions& viewing) {
    if (std::error_code ignored; std::filesystem::is_directory(viewing.input, ignored)) {
        refuse_input(viewing.input, "it is a folder, and a review holds one model",
                     "Name a model in it, or send the batch's index.html with its folder.");
    }
    ProgressBar bar;
    viewing.options.run.on_progress = bar.callback();
    viewer::write_review(viewing.input, viewing.review, viewing.options);
}

}  // namespace

Action view_command(Options& rows) {
    using namespace options;
    const auto viewing = std::make_shared<ViewOptions>();
    rows = {
        path("input", Path::file, viewing->input, "A model, or a batch's output folder").with(required),
        path("-o,--output", Path::written, viewing->review, "Write one self-contained .html page, and serve nothing"),
        number("--port", viewing->port, 0, 65'535, "The port on loopback; 0 takes any that is free"),
        flag("--no-open", viewing->no_browser, "Print the address, and start no browser"),
        textures(viewing->options.files.texture_folders),
        backend(viewing->options.run.backend),
        threads(viewing->options.run.threads),
    };
    return [viewing] {
        viewer::require_page();
        if (viewing->review.empty()) {
            serve_models(*viewing);
        } else {
            save_review(*viewing);
            print_line("Wrote   ", viewing->review.string());
        }
        return Status::done;
    };
}

}  // namespace sinew::cli
