// One worker process: its own side, and that of the pool. They exchange frames over a socket.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/descriptor.hpp"
#include "sinew/options.hpp"

namespace sinew::farm {

/// `sinew --worker ROLE SECONDS` is a worker of a pool whose jobs may take that long, or for 0 any time.
inline constexpr const char* worker_flag = "--worker";

using ProgressCallback = std::function<bool(const Progress&)>;

/// The main loop of a worker: answers requests until the pool goes, and dies with the pool's process. Its jobs reach
/// a GPU only by the link.
void serve_pool(double job_seconds,
                const std::function<std::string(const std::string&, const ProgressCallback&, CardLink&)>& answer);

/// The main loop of the process that owns a GPU for a pool.
[[noreturn]] void serve_card(int device);

struct Frame {
    enum Kind : char { ready = 'H', request = 'Q', progress = 'P', reply = 'R' };
    Kind kind = ready;
    std::string content;
};

Progress progress_in(const Frame& frame);

/// Owns the process, and whatever that starts. It also dies with the thread that started it.
class Worker {
public:
    /// It inherits `card_door`, if that is a socket.
    explicit Worker(std::vector<std::string> command, int card_door = -1);
    ~Worker() { stop(); }

    [[nodiscard]] int socket() const { return socket_.number(); }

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
    Descriptor socket_;
    bool gone_ = true;
    std::string received_, ending_;
};

}  // namespace sinew::farm
