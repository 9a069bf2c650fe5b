#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "kernels/descriptor.hpp"
#include "tools/server/http.hpp"

namespace sinew::server {

/// More than these wait in the kernel's queue.
inline constexpr std::size_t max_connections = 512;

/// Whether `host` is "localhost", or an address in 127.0.0.0/8, or ::1.
bool is_loopback(const std::string& host);

/// Owns a listening socket, and a thread for each client.
class Listener {
public:
    /// `host` is an address or "localhost". Throws `Error`.
    Listener(const std::string& host, int port);
    ~Listener() { stop(); }

    /// As in "http://127.0.0.1:8750".
    [[nodiscard]] const std::string& url() const { return url_; }

    void start(Handler handle);

    /// Takes no more clients, and gives requests that are under way a few seconds. After it, no handler runs.
    void stop();

private:
    void accept_clients();
    void serve_client(int client, const std::string& peer);

    Descriptor socket_, stop_;
    std::string url_;
    Handler handle_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::set<int> clients_;
    bool stopping_ = false;
    std::thread acceptor_;
};

}  // namespace sinew::server
