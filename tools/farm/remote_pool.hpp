// A batch whose workers are on other machines. `python -m sinew.farm` starts it, and carries its tasks to a relay
// (relay.hpp) on each machine. The journal and the moves into the tree stay with the batch.
//
// They exchange lines of JSON over a socket. All are of one version of sinew, so this is no public format.
//
//     The batch sends                            The farm sends
//     {"engine", "backend", "seconds",           {"workers"}, whenever their number changes
//      "megabytes"}, once
//     {"ticket", "task"}                         {"ticket", "ending", "reply", "seconds", "read"}, as the relay did
//                                                {"ticket", "lost"}, with a cause, if no relay lived to answer
//                                                {"error"}, as in a request's reply, to stop the batch
#pragma once

#include <chrono>
#include <map>
#include <string>

#include "tools/farm/batch.hpp"
#include "tools/farm/worker_pool.hpp"

namespace sinew::farm {

/// Holds the number of the batch's end of the socket.
inline constexpr const char* farm_socket_variable = "SINEW_FARM_SOCKET";

/// For one thread, on which the jobs' callbacks run too. Each call throws `Error` if the farm has stopped.
class RemotePool {
public:
    RemotePool(int socket, const BatchOptions& options);

    /// Asks for workers, waits until there are some, and returns how many.
    int join(const ProgressCallback& on_progress);

    /// How many tasks can run at once, as last heard.
    [[nodiscard]] int workers() const { return workers_; }

    void submit(PoolJob job);

    /// Waits at most this long for a message from the farm, and ends the jobs that it answers.
    void listen(std::chrono::milliseconds timeout);

private:
    void send_message(const Json& message) const;
    void handle_message(const Json& message);

    int socket_ = -1, workers_ = 0;
    const BatchOptions& options_;
    std::size_t last_ticket_ = 0;
    std::map<std::size_t, PoolJob> jobs_;
    std::string received_;
};

}  // namespace sinew::farm
