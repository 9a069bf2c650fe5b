#include <algorithm>
#include <array>
#include <cmath>

#include "tools/server/http.hpp"
#include "tools/server/routes.hpp"

namespace sinew::server {
namespace {

/// Proxies close a stream that says nothing for long.
constexpr double heartbeat_seconds = 15;
constexpr std::uint64_t max_request = 256 << 10;

/// The report is JSON already.
std::string job_text(Json job) {
    const Json report = std::move(job["report"]);
    job.erase("report");
    std::string text = dumped(job);
    text.pop_back();
    return text + ",\"report\":" + (report.is_null() ? "null" : report.get<std::string>()) + "}";
}

Response job_response(Json job, bool submitted) {
    Response response{.status = submitted && job["ended"].is_null() ? 202 : 200, .type = json_type};
    if (submitted) response.headers["Location"] = "/v1/jobs/" + job["id"].get<std::string>();
    response.body = job_text(std::move(job));
    return response;
}

/// The job, once it has ended or the time is up. A client that has left must not hold its connection all that time.
Json await_job(const Call& call, const std::string& id, double seconds) {
    while (seconds > 0 && call.service.jobs.wait(id, std::min(seconds, 1.0)) && !call.request.abandoned()) --seconds;
    return call.service.jobs.describe(id);
}

Json request_in_body(const Request& request) {
    std::string body;
    read_decoded_body(request, max_request, [&](std::string_view piece) { body += piece; });
    // No request is deeper, and copying one that was very deep would overflow the stack.
    const auto limit_depth = [](int depth, Json::parse_event_t, const Json&) {
        if (depth > 2) throw Problem(422, "bad_input", "the request is nested too deeply", "See /openapi.json.");
        return true;
    };
    try {
        return Json::parse(body, limit_depth);
    } catch (const Json::exception&) {
        throw Problem(400, "bad_request", "the body is not JSON",
                      R"(Write it as in {"command": "rig", "input": "VERSION"}.)");
    }
}

/// What the command would have written; or, if that is no model, printed.
Response outcome_of(Store& store, Json job, bool as_archive) {
    const std::string id = job["id"];
    const Json report = job["report"].is_string() ? Json::parse(job["report"].get<std::string>()) : Json();
    Response response;
    if (job["ended"].is_null()) {
        response = job_response(std::move(job), true);
    } else if (job["state"] != "done") {
        response = {.status = job["error"]["status"], .type = problem_type, .body = dumped(job["error"])};
    } else if (const Json& result = job["result"]; !result.is_null() && as_archive) {
        response = download_all(store, result);
    } else if (!result.is_null() && !result["main"].is_null()) {
        response = download(store, result, result["main"]);
        response.headers["Sinew-Files"] = std::to_string(result["files"].size());
    } else if (result.is_null() && store.made_a_version(id)) {
        throw Problem(404, "not_found", "the result of this request has been deleted",
                      "Send it with a new Idempotency-Key to make it again.");
    } else {
        response = {.type = json_type, .body = job["report"]};
    }
    response.headers["Sinew-Job"] = id;
    if (report.contains("verdict")) response.headers["Sinew-Verdict"] = report["verdict"];
    if (report.contains("confidence")) response.headers["Sinew-Confidence"] = report["confidence"].dump();
    return response;
}

}  // namespace

Response post_job(const Call& call) {
    const double seconds = call.number("wait", 0, HUGE_VAL, 0);
    const std::string id = call.service.jobs.submit(request_in_body(call.request), call.key());
    return job_response(await_job(call, id, seconds), true);
}

Response get_job(const Call& call) {
    return job_response(await_job(call, call.words[0], call.number("wait", 0, HUGE_VAL, 0)), false);
}

Response get_jobs(const Call& call) {
    constexpr std::array states = {"", "queued", "running", "done", "failed", "cancelled"};
    const std::string state = call.request.parameter("state");
    if (std::ranges::count(states, state) == 0) {
        throw Problem(400, "bad_request", "\"" + state + "\" is no state",
                      "Use queued, running, done, failed or cancelled.");
    }
    const int most = static_cast<int>(call.number("limit", 1, 1000, 100));
    Json page;
    page["jobs"] = Json::array();
    for (const std::string& id : call.service.store.job_ids(state, call.request.parameter("before"), most)) {
        Json job = call.service.store.job(id);
        if (job.is_null()) continue;  // It expired this moment.
        job.erase("report");
        page["jobs"].push_back(std::move(job));
    }
    return json_response(200, page);
}

Response get_events(const Call& call) {
    JobQueue& jobs = call.service.jobs;
    jobs.describe(call.words[0]);
    const auto stream = [&jobs, id = call.words[0]](const std::function<bool(std::string_view)>& send) {
        std::uint64_t seen = 0;
        for (bool more = true; more;) {
            more = jobs.wait(id, heartbeat_seconds, &seen);
            Json job = jobs.describe(id);
            more = more && job["ended"].is_null();
            if (!send("data: " + job_text(std::move(job)) + "\n\n")) return;
        }
    };
    return {.type = "text/event-stream", .stream = stream, .headers = {{"X-Accel-Buffering", "no"}}};
}

Response post_cancel(const Call& call) {
    call.service.jobs.cancel(call.words[0]);
    return job_response(call.service.jobs.describe(call.words[0]), false);
}

Response post_run(const Call& call) {
    Service& service = call.service;
    const double seconds = call.number("wait", 0, HUGE_VAL, HUGE_VAL);
    const std::string model = model_key(call.words[0]), key = call.key();
    const std::string archive = call.request.parameter("archive");
    if (!archive.empty() && archive != "true" && archive != "false") {
        throw Problem(400, "bad_request", "\"archive\" is neither true nor false",
                      "Give archive=true, or leave it out.");
    }
    std::multimap<std::string, std::string> options = call.request.query;
    for (const char* own : {"name", "main", "wait", "archive"}) options.erase(own);
    Json request = request_in_query(call.words[0], options);
    if (request.contains(model)) {
        throw Problem(422, "bad_input", "\"" + model + "\" is the request's body", "Leave it out, or use /v1/jobs.");
    }
    service.jobs.check_room(key);

    const Upload upload = service.uploads.receive(call.request, key);
    request[model] = upload.id;
    std::string id;
    try {
        id = service.jobs.submit(request, key);
    } catch (const std::exception&) {
        if (upload.fresh) service.store.remove_version(upload.id);
        throw;
    }
    Json job = await_job(call, id, seconds);
    // A client that gave no `wait` takes any success for the model, so it never gets a 202.
    if (job["ended"].is_null() && std::isinf(seconds)) {
        throw Problem(503, "draining", "the service stopped before the job " + id + " ended",
                      "The job runs at the next start. Ask for it then, or send this request again.");
    }
    return outcome_of(service.store, std::move(job), archive == "true");
}

}  // namespace sinew::server
