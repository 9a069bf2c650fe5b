// Requests, responses and failures as plain data. Only http_connection.cpp knows how they cross a socket.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sinew::server {

struct Request {
    std::string method;                             ///< HEAD comes as GET.
    std::string path;                               ///< Decoded, and so any bytes.
    std::multimap<std::string, std::string> query;  ///< Likewise.
    std::map<std::string, std::string> headers;     ///< By names in lower case. Repeats are joined with commas.
    std::string peer;
    std::optional<std::uint32_t> peer_user;  ///< The client's user id, if it is a process on this machine.

    /// Hands over the body in pieces, once. Throws `Problem` if it is longer than `most` bytes, or does not arrive.
    std::function<void(std::uint64_t most, const std::function<void(std::string_view)>& take)> read_body;

    /// Whether the client has hung up.
    std::function<bool()> abandoned;

    /// Each is empty if there is none.
    [[nodiscard]] std::string header(const std::string& name) const;
    [[nodiscard]] std::string parameter(const std::string& name) const;
};

/// At most one of `body`, `file` and `stream` is set.
struct Response {
    int status = 200;
    std::string type;
    std::string body;
    std::shared_ptr<std::FILE> file;  ///< Open already, so that it may be deleted meanwhile.
    /// Sends pieces as they come. `send` returns false once the client has gone.
    std::function<void(const std::function<bool(std::string_view)>& send)> stream;
    std::map<std::string, std::string> headers;
};

/// What becomes an RFC 9457 problem document. `cause` and `remedy` are as in `Error`.
struct Problem : std::runtime_error {
    Problem(int http_status, std::string word, const std::string& cause, std::string advice)
        : std::runtime_error(cause), status(http_status), code(std::move(word)), remedy(std::move(advice)) {}

    int status;
    std::string code, remedy, file;
    std::map<std::string, std::string> headers;
};

using Handler = std::function<Response(const Request&)>;

/// Throws `Problem` if it cannot be opened.
Response file_response(const std::filesystem::path& file, const std::string& type);

Response problem_response(const Problem& problem);

/// Throws `Problem` if `bytes` is more than `most`.
void check_body_size(std::uint64_t bytes, std::uint64_t most);

/// As in "Not Found".
std::string status_phrase(int status);

/// Fills in the path and the query. Throws `Problem`.
void read_target(std::string_view target, Request& request);

/// Answers one client's requests until it leaves, is too slow, or is idle when `stop` becomes readable.
/// `handle` must not throw.
void serve_connection(int socket, int stop, const std::string& peer, const Handler& handle);

/// As `Request::read_body`, with a gzip Content-Encoding undone. `most` limits the body both as sent and as decoded.
/// Throws `Problem` for any other encoding.
void read_decoded_body(const Request& request, std::uint64_t most, const std::function<void(std::string_view)>& take);

}  // namespace sinew::server
