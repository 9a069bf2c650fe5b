// What each URL does. openapi.json describes them, and a test holds the two together.
#pragma once

#include <string>

#include "tools/server/guard.hpp"
#include "tools/server/job_queue.hpp"
#include "tools/server/uploads.hpp"

namespace sinew::server {

struct Service {
    explicit Service(const ServerOptions& chosen)
        : options(chosen),
          monitor(options.log),
          store(options.data, 3600 * options.keep_hours),
          token(options.token.empty() ? default_token(store.folder()) : options.token),
          uploads(options, store),
          jobs(options, store, monitor) {}

    const ServerOptions& options;
    Monitor monitor;
    Store store;
    const std::string token;
    Uploads uploads;
    JobQueue jobs;
};

/// Guards, routes, counts and logs. Every failure becomes a problem document.
Response answer(Service& service, const Request& request);

/// A request that has found its route.
struct Call {
    Service& service;
    const Request& request;
    std::vector<std::string> words;  ///< What stood in the path for each of the route's names in braces.

    /// From the query. Throws `Problem` if it is no number in the range.
    [[nodiscard]] double number(const std::string& name, double least, double most, double fallback) const;
    /// The Idempotency-Key, if any, made distinct from those of other routes.
    [[nodiscard]] std::string key() const;
};

Response json_response(int status, const Json& document);

// version_routes.cpp
Response post_upload(const Call& call);
Response get_version(const Call& call);
Response delete_version(const Call& call);
Response get_content(const Call& call);
Response get_file(const Call& call);
Response get_archive(const Call& call);
Response download(Store& store, const Json& version, const Json& name);
Response download_all(Store& store, const Json& version);

// job_routes.cpp
Response post_job(const Call& call);
Response get_jobs(const Call& call);
Response get_job(const Call& call);
Response get_events(const Call& call);
Response post_cancel(const Call& call);
Response post_run(const Call& call);

// about_routes.cpp
Response get_page(const Call& call);
Response get_health(const Call& call);
Response get_metrics(const Call& call);
Response get_capabilities(const Call& call);
Response get_openapi(const Call& call);

}  // namespace sinew::server
