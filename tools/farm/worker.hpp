// One worker process: its own side, and that of the pool. They exchange frames over a socket.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sinew/options.hpp"

namespace sinew::farm {

/// `sinew --worker TRADE N` is the Nth worker of a pool.
inline constexpr const char* worker_flag = "--worker";

using ProgressCallback = std::function<bool(const Progress&)>;

/// The whole life of a worker: answers requests until the pool goes, and dies with the pool's process.
void serve_pool(const std::function<std::string(const std::string&, const ProgressCallback&)>& answer);

struct Frame {
    enum Kind : char { ready = 'H', request = 'Q', progress = 'P', reply = 'R' };
    Kind kind = ready;
    std::string content;
};

Progress progress_in(const Frame& frame);

/// Owns the process, and whatever that starts. It also dies with the thread that started it.
class Worker {
public:
    explicit Worker(std::vector<std::string> command);
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    void send(const std::string& request) const;

    /// Waits at most this long for one.
    std::optional<Frame> receive(int milliseconds);

    /// Whether `receive` found it dead, or it never started.
    [[nodiscard]] bool gone() const { return gone_; }

    /// With that of its importer.
    [[nodiscard]] std::size_t resident_bytes() const;

    /// Kills it if it lives. Returns how it ended, as a clause.
    std::string stop();

private:
    pid_t process_ = 0;
    int socket_ = -1;
    bool gone_ = true;
    std::string received_, ending_;
};

}  // namespace sinew::farm
