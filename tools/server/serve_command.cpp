#include <cstdlib>
#include <fstream>
#include <memory>

#include "sinew/error.hpp"
#include "tools/server/server.hpp"

namespace sinew::server {
namespace {

/// Never from the command line, which other users can see.
std::string token_from(const std::filesystem::path& file) {
    const char* const variable = std::getenv("SINEW_TOKEN");
    std::string token = variable == nullptr ? "" : variable;
    ::unsetenv("SINEW_TOKEN");  // Workers have no use for it.
    if (file.empty()) return token;
    token.clear();
    std::ifstream stream(file);
    std::getline(stream >> std::ws, token);
    token.erase(token.find_last_not_of(" \t\r") + 1);
    if (token.empty()) {
        throw Error(ErrorKind::bad_input, file.string(), "it cannot be read, or holds no token",
                    "Make one with: head -c 24 /dev/urandom | base64");
    }
    return token;
}

}  // namespace

cli::Action serve_command(cli::Arguments& arguments, std::string_view page) {
    constexpr int last_port = 65'535, most_threads = 4096, most_megabytes = 100'000'000, longest_queue = 1'000'000;
    constexpr double a_little = 0.001, a_lot = 1e6;
    struct Serving {
        ServerOptions options{.data = "sinew-data", .log = true};
        std::filesystem::path token_file;
        double upload_megabytes = static_cast<double>(options.upload_bytes) / 1e6;
    };
    const auto request = std::make_shared<Serving>();
    ServerOptions& options = request->options;
    options.page = page;
    arguments.number("--port", options.port, 0, last_port, "The port; 0 takes any that is free (default: 8750)");
    arguments.text("--host", options.host,
                   "The address to listen on; any but loopback needs a token (default: 127.0.0.1)");
    arguments.file("--data", options.data, "The folder for jobs, uploads and results (default: sinew-data)");
    arguments.options.back().kind = "DIR";
    arguments.file("--token-file", request->token_file,
                   "Holds the bearer token (default: SINEW_TOKEN, if that is set)");
    arguments.number("--threads", options.threads, 0, most_threads, "The most cores to use (default: 0, every one)");
    const std::vector<std::string> backends = {"auto", "cpu", "cuda"};
    arguments.choice(
        "--backend", backends, [&options, backends](std::size_t place) { options.backend = backends[place]; },
        "Where to compute (default: auto)");
    arguments.number("--queue", options.queue, 0, longest_queue, "The most jobs that may wait (default: 256)");
    arguments.number("--timeout", options.job_seconds, a_little, a_lot, "Seconds for one job (default: 600)");
    arguments.number("--memory", options.megabytes, 1, most_megabytes,
                     "MB for all workers (default: 80% of what there is)");
    arguments.number("--max-upload", request->upload_megabytes, a_little, a_lot, "MB in one upload (default: 512)");
    arguments.number("--keep", options.keep_hours, 0, a_lot,
                     "Hours to keep uploads and results; 0 is for ever (default: 168)");
    arguments.number("--drain", options.drain_seconds, 0, a_lot,
                     "Seconds for running jobs to end after SIGTERM (default: 30)");
    return [request] {
        request->options.token = token_from(request->token_file);
        request->options.upload_bytes = static_cast<std::uint64_t>(request->upload_megabytes * 1e6);
        serve(request->options);
        return cli::Status::done;
    };
}

}  // namespace sinew::server
