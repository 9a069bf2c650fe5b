#include "tools/server/monitor.hpp"

#include <sstream>

namespace sinew::server {

void Monitor::log(const char* event, Json fields) const {
    if (!logs_) return;
    fields["time"] = timestamp(seconds_now());
    fields["event"] = event;
    // In ASCII, so that no name can steer a terminal.
    std::fputs((fields.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n").c_str(), stderr);
}

void Monitor::count_request(const std::string& method, const std::string& route, int status) {
    const std::scoped_lock lock(mutex_);
    ++requests_["method=\"" + method + "\",route=\"" + route + "\",status=\"" + std::to_string(status) + '"'];
}

void Monitor::count_job(const std::string& command, const std::string& state, double seconds) {
    const std::scoped_lock lock(mutex_);
    const std::string label = "command=\"" + command + '"';
    ++jobs_[label + ",state=\"" + state + '"'];
    if (state == "cancelled") return;
    Durations& durations = durations_[label];
    for (const double bound : {0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 60.0, 600.0}) {
        durations.at_most[bound] += seconds <= bound ? 1 : 0;
    }
    ++durations.count;
    durations.sum += seconds;
}

std::string Monitor::metrics(const std::vector<Gauge>& gauges) const {
    std::ostringstream text;
    text.precision(15);
    const auto family = [&](const char* name, const char* type, const char* help) {
        text << "# HELP " << name << ' ' << help << "\n# TYPE " << name << ' ' << type << '\n';
    };
    for (const Gauge& gauge : gauges) {
        family(gauge.name, "gauge", gauge.help);
        text << gauge.name << ' ' << gauge.value << '\n';
    }
    const std::scoped_lock lock(mutex_);
    family("sinew_requests_total", "counter", "Requests that were answered.");
    for (const auto& [labels, count] : requests_) text << "sinew_requests_total{" << labels << "} " << count << '\n';
    family("sinew_jobs_total", "counter", "Jobs that ended.");
    for (const auto& [labels, count] : jobs_) text << "sinew_jobs_total{" << labels << "} " << count << '\n';
    family("sinew_job_seconds", "histogram", "The time that a job spent in its worker.");
    for (const auto& [label, durations] : durations_) {
        for (const auto& [bound, count] : durations.at_most) {
            text << "sinew_job_seconds_bucket{" << label << ",le=\"" << bound << "\"} " << count << '\n';
        }
        text << "sinew_job_seconds_bucket{" << label << ",le=\"+Inf\"} " << durations.count << '\n';
        text << "sinew_job_seconds_sum{" << label << "} " << durations.sum << '\n';
        text << "sinew_job_seconds_count{" << label << "} " << durations.count << '\n';
    }
    return text.str();
}

}  // namespace sinew::server
