#include <cstdlib>
#include <memory>

#include "tools/cli/command_line.hpp"
#include "tools/server/guard.hpp"
#include "tools/server/server.hpp"
#include "tools/viewer/page.hpp"

namespace sinew::cli {
namespace {

/// Never from the command line, which other users can see.
std::string token_from(const std::filesystem::path& file) {
    const char* const variable = std::getenv("SINEW_TOKEN");
    const std::string token = variable == nullptr ? "" : variable;
    ::unsetenv("SINEW_TOKEN");  // Workers have no use for it.
    return file.empty() ? token : server::read_token(file);
}

}  // namespace

Action serve_command(Options& rows) {
    using namespace options;
    struct ServeOptions {
        server::ServerOptions options{.data = "sinew-data", .log = true, .page = viewer::page()};
        std::filesystem::path token_file;
        double upload_megabytes = static_cast<double>(options.upload_bytes) / 1e6;
    };
    const auto request = std::make_shared<ServeOptions>();
    server::ServerOptions& it = request->options;
    const Options own = {
        number("--port", it.port, 0, 65'535, "The port; 0 takes any that is free"),
        text("--host", "ADDRESS", it.host, "The address to listen on; any but loopback needs a token"),
        path("--data", Path::folder, it.data, "The folder for jobs, uploads and results (default: sinew-data)"),
        path("--token-file", Path::file, request->token_file, "Holds the bearer token, instead of SINEW_TOKEN"),
        choice("--backend", "auto|cpu|cuda", it.backend, {"auto", "cpu", "cuda"}, "Where to compute"),
        number("--queue", it.queue, 0, 1'000'000, "The most jobs that may wait"),
        number("--timeout", it.job_seconds, 0.001, 1e6, "The most seconds for one job"),
        number("--max-upload", request->upload_megabytes, 0.001, 1e6, "The most MB in one upload"),
        number("--keep", it.keep_hours, 0, 1e6, "Hours to keep uploads and results; 0 is for ever"),
        number("--drain", it.drain_seconds, 0, 1e6, "Seconds for running jobs to end after SIGTERM"),
    };
    rows = own + worker_limits(it.threads, it.megabytes);
    return [request] {
        request->options.token = token_from(request->token_file);
        request->options.upload_bytes = static_cast<std::uint64_t>(request->upload_megabytes * 1e6);
        serve(request->options);
        return Status::done;
    };
}

}  // namespace sinew::cli
