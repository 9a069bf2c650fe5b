#include "tools/server/routes.hpp"

#include <algorithm>
#include <charconv>

namespace sinew::server {
namespace {

struct Route {
    std::string_view method, pattern;
    Response (*handle)(const Call&);
    std::string_view parameters;  ///< Those that its query may have, each between spaces; or "*".
    bool open = false;            ///< It holds no secret, and needs no token.
};

constexpr Route route_table[] = {
    {"POST", "/v1/uploads", post_upload, " name main "},
    {"GET", "/v1/versions/{id}", get_version},
    {"DELETE", "/v1/versions/{id}", delete_version},
    {"GET", "/v1/versions/{id}/content", get_content},
    {"GET", "/v1/versions/{id}/files/{name}", get_file},
    {"GET", "/v1/versions/{id}/archive", get_archive},
    {"POST", "/v1/jobs", post_job, " wait "},
    {"GET", "/v1/jobs", get_jobs, " state limit before "},
    {"GET", "/v1/jobs/{id}", get_job, " wait "},
    {"GET", "/v1/jobs/{id}/events", get_events},
    {"POST", "/v1/jobs/{id}/cancel", post_cancel},
    {"POST", "/v1/run/{command}", post_run, "*"},
    {"GET", "/v1/capabilities", get_capabilities},
    {"GET", "/metrics", get_metrics, "*"},
    {"GET", "/health", get_health, "*", true},
    {"GET", "/openapi.json", get_openapi, "*", true},
    {"GET", "/", get_page, "*", true},
};

/// What stands for each name in braces, if the path fits. Only {name} may hold slashes.
std::optional<std::vector<std::string>> match(std::string_view pattern, std::string_view path) {
    std::vector<std::string> words;
    for (std::size_t brace = 0; (brace = pattern.find('{')) != std::string_view::npos;) {
        if (!path.starts_with(pattern.substr(0, brace))) return {};
        path.remove_prefix(brace);
        words.emplace_back(pattern.substr(brace) == "{name}" ? path : path.substr(0, path.find('/')));
        if (words.back().empty()) return {};
        path.remove_prefix(words.back().size());
        pattern.remove_prefix(pattern.find('}') + 1);
    }
    return pattern == path ? std::optional(words) : std::nullopt;
}

void check_parameters(const Route& route, const Request& request) {
    for (const auto& [name, value] : request.query) {
        if (route.parameters == "*" || route.parameters.find(" " + name + " ") != std::string_view::npos) continue;
        throw Problem(400, "bad_request", "this URL takes no \"" + name + "\"", "/openapi.json lists what it takes.");
    }
}

/// `open` is for a route that holds no secret.
void admit(const Service& service, const Request& request, bool open) {
    if (service.options.token.empty()) {
        check_same_origin(request);
        if (is_from_owner(request) || !service.options.secret_path.empty()) return;
    }
    if (!open) check_token(request, service.token);
}

/// Sets `taken` if a route takes it.
Response dispatch_request(Service& service, const Request& request, const Route*& taken) {
    std::string allowed;
    for (const Route& route : route_table) {
        auto words = match(route.pattern, request.path);
        if (!words) continue;
        allowed += (allowed.empty() ? "" : ", ") + std::string(route.method);
        if (route.method != request.method) continue;
        taken = &route;
        admit(service, request, route.open);
        check_parameters(route, request);
        return route.handle({service, request, std::move(*words)});
    }
    admit(service, request, false);
    if (!allowed.empty()) {
        Problem problem(405, "bad_request", "this URL does not take " + request.method, "Use " + allowed + ".");
        problem.headers["Allow"] = allowed;
        throw problem;
    }
    if (service.options.extra_routes) {
        if (std::optional<Response> response = service.options.extra_routes(request)) return std::move(*response);
    }
    throw Problem(404, "not_found", "there is nothing at this URL", "/openapi.json lists what there is.");
}

/// A browser is started with the bare address, since any user can read its command line. The owner is sent on.
Response dispatch_under_secret(Service& service, Request request, const Route*& taken) {
    const std::string prefix = "/" + service.options.secret_path + "/";
    if (equals_secret(request.path.substr(0, prefix.size()), prefix)) {
        request.path.erase(0, prefix.size() - 1);
        return dispatch_request(service, request, taken);
    }
    check_same_origin(request);
    if (request.path == "/" && is_from_owner(request)) return {.status = 303, .headers = {{"Location", prefix}}};
    throw Problem(403, "forbidden", "the address lacks its secret", "Open the whole address that sinew printed.");
}

}  // namespace

Response answer(Service& service, const Request& request) {
    const auto start = std::chrono::steady_clock::now();
    const Route* route = nullptr;
    Response response;
    Json line;
    try {
        response = service.options.secret_path.empty() ? dispatch_request(service, request, route)
                                                       : dispatch_under_secret(service, request, route);
    } catch (const std::exception&) {
        const Problem problem = current_problem();
        response = problem_response(problem);
        line["cause"] = problem.what();
    }
    response.headers.emplace("Cache-Control", "no-store");
    response.headers.emplace("X-Content-Type-Options", "nosniff");
    response.headers.emplace("Cross-Origin-Resource-Policy", "same-origin");

    service.monitor.count_request(std::string(route ? route->method : "other"),
                                  std::string(route ? route->pattern : "other"), response.status);
    line["method"] = request.method;
    line["path"] = request.path;
    line["peer"] = request.peer;
    line["status"] = response.status;
    line["seconds"] = in_thousandths(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    service.monitor.log("request", std::move(line));
    return response;
}

double Call::number(const std::string& name, double least, double most, double fallback) const {
    if (!request.query.contains(name)) return fallback;
    const std::string word = request.parameter(name);
    double value = 0;
    const auto [stop, failure] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (failure == std::errc() && stop == word.data() + word.size() && value >= least && value <= most) return value;
    throw Problem(400, "bad_request", "\"" + name + "\" cannot be \"" + word + "\"",
                  "Give it a number from " + std::to_string(std::lround(least)) + " to " +
                      (std::isinf(most) ? "inf" : std::to_string(std::lround(most))) + ".");
}

std::string Call::key() const {
    constexpr std::size_t max_key = 255;
    const std::string given = request.header("idempotency-key");
    if (given.size() > max_key) {
        throw Problem(400, "bad_request", "the Idempotency-Key is longer than 255 bytes", "Use a UUID.");
    }
    return given.empty() ? "" : request.path + " " + given;
}

Response json_response(int status, const Json& document) {
    return {.status = status, .type = json_type, .body = dumped(document)};
}

}  // namespace sinew::server
