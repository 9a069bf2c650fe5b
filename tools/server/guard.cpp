#include "tools/server/guard.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "io/encodings.hpp"
#include "io/posix.hpp"
#include "io/refusal.hpp"
#include "tools/server/data_folder.hpp"
#include "tools/server/listener.hpp"

namespace sinew::server {
namespace {

/// Of a Host header. Any port will do, since a tunnel may change it.
std::string without_port(std::string host) {
    const std::size_t colon = host.find_last_not_of("0123456789");
    if (colon != std::string::npos && host[colon] == ':') host.erase(colon);
    return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

}  // namespace

void check_exposure(const std::string& host, const std::string& token) {
    constexpr std::size_t shortest_token = 16;
    if (token.empty() && !is_loopback(host)) {
        refuse_input("", "other machines could reach " + host + ", and there is no token",
                     "Put a secret in a file for --token-file, or in SINEW_TOKEN.");
    }
    const auto visible = [](char letter) { return letter > ' ' && letter <= '~'; };
    if (!token.empty() && (token.size() < shortest_token || !std::ranges::all_of(token, visible))) {
        refuse_input("", "the token is not 16 or more ASCII characters with no space",
                     "Make one with: head -c 24 /dev/urandom | base64");
    }
}

std::string new_secret() {
    return new_id('s').substr(2) + new_id('s').substr(2);
}

std::string read_token(const fs::path& file) {
    std::string token;
    std::ifstream stream(file);
    std::getline(stream >> std::ws, token);
    token.erase(token.find_last_not_of(" \t\r") + 1);
    if (!token.empty()) return token;
    refuse_input(file, "it cannot be read, or holds no token", "Make one with: head -c 24 /dev/urandom | base64");
}

std::string default_token(const fs::path& data_folder) {
    const fs::path file = data_folder / "token";
    const Descriptor opened(::open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    if (opened.number() >= 0 && fs::is_empty(file) && !write_all(opened.number(), new_secret() + "\n")) {
        farm::refuse_write(file);
    }
    return read_token(file);
}

bool equals_secret(std::string_view given, std::string_view secret) {
    volatile std::size_t difference = given.size() ^ secret.size();
    for (std::size_t k = 0; k < given.size(); ++k) {
        difference = difference | static_cast<unsigned char>(given[k] ^ secret[k % secret.size()]);
    }
    return difference == 0;
}

void check_same_origin(const Request& request) {
    // Another site can point its own name at this machine, or have its page send a request here.
    const std::string host = lower_case(request.header("host"));
    if (!is_loopback(without_port(host))) {
        throw Problem(403, "forbidden", "the Host header is not this machine's own name",
                      "Use localhost, or start the service with --token-file.");
    }
    if (request.headers.contains("origin") && lower_case(request.header("origin")) != "http://" + host) {
        throw Problem(403, "forbidden", "the request came from another site's page", "Use the service's own page.");
    }
}

bool is_from_owner(const Request& request) {
    const auto has = [&](const char* header) { return request.headers.contains(header); };
    return request.peer_user == ::geteuid() && !has("forwarded") && !has("x-forwarded-for") && !has("via");
}

void check_token(const Request& request, const std::string& token) {
    constexpr std::string_view scheme = "bearer ";
    const std::string given = request.header("authorization");
    if (lower_case(given).starts_with(scheme) && equals_secret(given.substr(scheme.size()), token)) return;
    Problem problem(
        401, "unauthorized", given.empty() ? "the request has no token" : "the token is wrong",
        "Send the header \"Authorization: Bearer TOKEN\". By default it is in the data folder's \"token\".");
    problem.headers["WWW-Authenticate"] = "Bearer realm=\"sinew\"";
    throw problem;
}

}  // namespace sinew::server
