// What the service tells its operator: a log of JSON lines, and counts for Prometheus.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "tools/server/documents.hpp"

namespace sinew::server {

struct Gauge {
    const char* name;
    const char* help;
    double value;
};

/// Any thread may use it.
class Monitor {
public:
    explicit Monitor(bool logs) : logs_(logs) {}

    /// One line on stderr, with `time` and `event` added.
    void log(const char* event, Json fields = Json::object()) const;

    /// The labels are the service's own words, never a client's.
    void count_request(const std::string& method, const std::string& route, int status);
    void count_job(const std::string& command, const std::string& state, double seconds);

    /// In Prometheus's text format.
    [[nodiscard]] std::string metrics(const std::vector<Gauge>& gauges) const;

private:
    struct Durations {
        std::map<double, std::uint64_t> at_most;
        std::uint64_t count = 0;
        double sum = 0;
    };

    const bool logs_;
    mutable std::mutex mutex_;
    std::map<std::string, std::uint64_t> requests_, jobs_;  ///< By their labels.
    std::map<std::string, Durations> durations_;
};

}  // namespace sinew::server
