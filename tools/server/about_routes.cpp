// What the service says of itself.
#include "openapi_text.hpp"
#include "sinew/choices.hpp"
#include "sinew/version.hpp"
#include "tools/common/request.hpp"
#include "tools/server/archives.hpp"
#include "tools/server/routes.hpp"

namespace sinew::server {
namespace {

constexpr std::string_view plain_page =
    "<!doctype html><meta charset=utf-8><title>sinew</title>"
    "<p>This is sinew's service. It was built without its page; <a href=openapi.json>openapi.json</a> has the API.";

/// openapi.json leaves out the failures that every route shares, and their common body.
void add_common_failures(Json& document) {
    for (Json& failure : document["components"]["responses"]) {
        failure["content"]["application/problem+json"]["schema"]["$ref"] = "#/components/schemas/Problem";
    }
    for (Json& path : document["paths"]) {
        for (Json& operation : path) {
            Json& responses = operation["responses"];
            responses["403"]["$ref"] = "#/components/responses/Forbidden";
            responses["default"]["$ref"] = "#/components/responses/Fault";
            if (operation.contains("security")) continue;  // It needs no token.
            responses["400"]["$ref"] = "#/components/responses/BadRequest";
            responses["401"]["$ref"] = "#/components/responses/Unauthorized";
        }
    }
}

/// The schemas of requests come from the option table.
std::string openapi_document() {
    Json document = Json::parse(openapi_text);
    document["info"]["version"] = version();
    add_common_failures(document);
    Json& schemas = document["components"]["schemas"];
    for (const options::Command& command : options::commands()) {
        if (!command.is_job) continue;
        std::string name = command.name + std::string("Request");
        name[0] = static_cast<char>(std::toupper(name[0]));
        schemas[name] = request_schema(command);
        const std::string reference = "#/components/schemas/" + name;
        schemas["JobRequest"]["oneOf"].push_back(Json::object({{"$ref", reference}}));
        schemas["JobRequest"]["discriminator"]["mapping"][command.name] = reference;
        schemas["Command"]["enum"].push_back(command.name);
    }
    return document.dump(1);
}

}  // namespace

Response get_page(const Call& call) {
    const std::string_view page = call.service.options.page;
    return {.type = "text/html; charset=utf-8",
            .body = std::string(page.empty() ? plain_page : page),
            .headers = {{"Content-Security-Policy", "frame-ancestors 'none'"}, {"Referrer-Policy", "no-referrer"}}};
}

Response get_health(const Call& call) {
    if (call.service.jobs.load().draining) {
        throw Problem(503, "draining", "the service is stopping", "Try again once it has started again.");
    }
    call.service.store.job_ids("", "", 1);
    return json_response(200, Json::object({{"status", "ok"}}));
}

Response get_metrics(const Call& call) {
    const QueueLoad load = call.service.jobs.load();
    const Json totals = call.service.store.totals();
    const auto real = [](auto count) { return static_cast<double>(count); };
    return {.type = "text/plain; version=0.0.4; charset=utf-8",
            .body = call.service.monitor.metrics({
                {"sinew_jobs_queued", "Jobs that wait for a worker.", real(load.queued)},
                {"sinew_jobs_running", "Jobs that have a worker.", real(load.running)},
                {"sinew_queue_limit", "The most jobs that may wait.", real(call.service.options.queue)},
                {"sinew_workers", "The most jobs that run at once.", real(call.service.options.threads)},
                {"sinew_versions", "Uploads and results that are kept.", totals["versions"].get<double>()},
                {"sinew_stored_bytes", "The size of their files.", totals["bytes"].get<double>()},
            })};
}

Response get_capabilities(const Call& call) {
    const Choices all = choices();
    Json document;
    document["engine"] = version();
    for (const options::Command& command : options::commands()) {
        if (command.is_job) document["commands"].push_back(command.name);
    }
    document["plans"] = all.plans;
    document["names"] = all.names;
    document["methods"] = all.methods;
    for (const ProfileChoice& profile : all.profiles) {
        document["profiles"].push_back({{"name", profile.name}, {"formats", profile.formats}});
    }
    document["input_formats"] = all.input_formats;
    document["output_formats"] = all.output_formats;
    for (const auto& [plan, clips] : all.clips) document["clips"][plan] = clips;

    const ServerOptions& options = call.service.options;
    Json& limits = document["limits"];
    limits["upload_bytes"] = options.upload_bytes;
    limits["unpacked_bytes"] = unpacked_per_uploaded * options.upload_bytes;
    limits["archive_entries"] = max_archive_entries;
    limits["queue"] = options.queue;
    limits["workers"] = options.threads;
    limits["job_seconds"] = options.job_seconds;
    limits["keep_hours"] = options.keep_hours;
    return json_response(200, document);
}

Response get_openapi(const Call& /*call*/) {
    static const std::string document = openapi_document();
    return {.type = json_type, .body = document};
}

}  // namespace sinew::server
