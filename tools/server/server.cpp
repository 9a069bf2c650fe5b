#include "tools/server/server.hpp"

#include <semaphore.h>

#include <csignal>

#include "io/posix.hpp"
#include "io/refusal.hpp"
#include "sinew/version.hpp"
#include "tools/farm/resource_limits.hpp"
#include "tools/server/guard.hpp"
#include "tools/server/listener.hpp"
#include "tools/server/routes.hpp"

namespace sinew::server {
namespace {

sem_t stop_signals;

bool await_stop_signal(double seconds) {
    const double until = seconds_now() + seconds;
    const auto whole = static_cast<std::time_t>(until);
    const timespec moment{whole, static_cast<long>(1e9 * (until - static_cast<double>(whole)))};
    return ::sem_timedwait(&stop_signals, &moment) == 0;
}

void expire_until_stopped(Service& service) {
    constexpr double max_pause = 60, shortest_pause = 0.1;
    const double keep_seconds = 3600 * service.options.keep_hours;
    do {
        try {
            const Json gone = service.store.expire();
            if (gone["jobs"] > 0 || gone["versions"] > 0) service.monitor.log("expired", gone);
        } catch (const Problem& problem) {
            service.monitor.log("fault", {{"cause", problem.what()}});
        }
    } while (
        !await_stop_signal(keep_seconds > 0 ? std::clamp(keep_seconds / 10, shortest_pause, max_pause) : max_pause));
}

}  // namespace

void serve(ServerOptions options) {
    check_exposure(options.host, options.token);
    if (options.threads == 0) options.threads = farm::usable_cores();
    if (options.megabytes == 0) options.megabytes = farm::megabytes_for_workers();
    ::sem_init(&stop_signals, 0, 0);
    catch_stop_signals([](int) { ::sem_post(&stop_signals); });  // A second signal loses nothing either.
    for (const int number : {SIGPIPE, SIGXFSZ}) std::signal(number, SIG_IGN);

    std::optional<Service> service;  // It outlives the listener, whose threads use it.
    Listener listener(options.host, options.port);
    try {
        service.emplace(options);
    } catch (const Problem& problem) {
        refuse_input(options.data, problem.what(), problem.remedy);
    }
    listener.start([&service](const Request& request) { return answer(*service, request); });
    service->monitor.log("listening", {{"url", listener.url()}, {"engine", version()}, {"workers", options.threads}});
    if (options.on_listening) options.on_listening(listener.url());

    expire_until_stopped(*service);
    const QueueLoad load = service->jobs.load();
    service->monitor.log("draining", {{"running", load.running}, {"queued", load.queued}});
    // What a temporary folder holds is about to be deleted, so it is not worth finishing.
    service->jobs.drain(options.data.empty() ? 0 : options.drain_seconds);
    listener.stop();
    service->monitor.log("stopped");
}

}  // namespace sinew::server
