// The HTTP service. docs/service.md describes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "tools/server/http.hpp"

namespace sinew::server {

struct ServerOptions {
    std::string host = "127.0.0.1";
    int port = 8750;  ///< 0 takes any that is free.
    /// If stated, every client needs it. If not, `host` must be a loopback address, and the service makes a token of
    /// its own, which only the owner's processes can do without.
    std::string token;
    std::filesystem::path data;  ///< If empty, a temporary folder that is deleted at the end.

    std::string backend = "auto";
    int threads = 0;    ///< In all, and so the most jobs at once. 0 means every core.
    int megabytes = 0;  ///< For all workers. 0 means most of what the machine allows.
    int queue = 256;    ///< The most jobs that wait.
    double job_seconds = 600;
    double drain_seconds = 30;
    double keep_hours = 168;  ///< 0 keeps everything.
    std::uint64_t upload_bytes = 512'000'000;
    bool log = false;  ///< JSON lines on stderr.

    /// Puts every route under "/SECRET", for a page that holds the user's data. This takes the place of a token.
    std::string secret_path;

    /// The HTML at "/", which needs no token. It must outlive the service.
    std::string_view page;
    /// Is offered each request that passes the guard and that no route takes, on any thread. It may throw `Problem` or
    /// `Error`.
    std::function<std::optional<Response>(const Request&)> extra_routes;
    /// Is told the address, as in "http://127.0.0.1:8750", once requests are being answered.
    std::function<void(const std::string& url)> on_listening;
};

/// Serves until SIGINT, SIGTERM or SIGHUP, then drains and returns. Throws `Error` if it cannot start.
void serve(ServerOptions options);

}  // namespace sinew::server
