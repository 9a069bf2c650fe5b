#include "tools/server/listener.hpp"

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>

#include "io/posix.hpp"
#include "io/refusal.hpp"

namespace sinew::server {
namespace {

constexpr std::chrono::seconds grace{5};
/// Out of descriptors or threads, trying again at once would only spin.
constexpr std::chrono::milliseconds retry_delay{50};

struct Address {
    sockaddr_storage storage{};
    socklen_t size = sizeof storage;

    sockaddr* raw() { return reinterpret_cast<sockaddr*>(&storage); }

    std::string text() {
        std::array<char, NI_MAXHOST> host{}, port{};
        ::getnameinfo(raw(), size, host.data(), host.size(), port.data(), port.size(), NI_NUMERICHOST | NI_NUMERICSERV);
        const std::string name = host.data();
        return (storage.ss_family == AF_INET6 ? "[" + name + "]" : name) + ":" + port.data();
    }
};

void turn_on(int socket, int level, int option) {
    const int on = 1;
    ::setsockopt(socket, level, option, &on, sizeof on);
}

}  // namespace

bool is_loopback(const std::string& host) {
    in_addr four{};
    in6_addr six{};
    if (::inet_pton(AF_INET, host.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24 == IN_LOOPBACKNET;
    if (::inet_pton(AF_INET6, host.c_str(), &six) == 1) return IN6_IS_ADDR_LOOPBACK(&six);
    return host == "localhost";
}

Listener::Listener(const std::string& host, int port) {
    const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (::getaddrinfo(host == "localhost" ? "127.0.0.1" : host.c_str(), std::to_string(port).c_str(), &hints, &found)) {
        refuse_input("", "\"" + host + "\" is not an IP address",
                     "Give one of this machine's, or 0.0.0.0 for all of them.");
    }
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> wanted(found, ::freeaddrinfo);
    socket_ = Descriptor(::socket(wanted->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    turn_on(socket_.number(), SOL_SOCKET, SO_REUSEADDR);
    Address bound;
    if (::bind(socket_.number(), wanted->ai_addr, wanted->ai_addrlen) != 0 ||
        ::listen(socket_.number(), SOMAXCONN) != 0 || ::getsockname(socket_.number(), bound.raw(), &bound.size) != 0) {
        const std::string reason = system_message();
        refuse_input("", "port " + std::to_string(port) + " of " + host + " cannot be used (" + reason + ")",
                     "Choose another with --port; 0 takes any that is free.");
    }
    url_ = "http://" + bound.text();
    stop_ = Descriptor(::eventfd(0, EFD_CLOEXEC));
    // Each client may hold a file open too, which together passes the usual soft limit.
    if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = std::max(files.rlim_cur, std::min<rlim_t>(files.rlim_max, 8 * max_connections));
        ::setrlimit(RLIMIT_NOFILE, &files);
    }
}

void Listener::start(Handler handle) {
    handle_ = std::move(handle);
    acceptor_ = std::thread([this] { accept_clients(); });
}

void Listener::stop() {
    if (!acceptor_.joinable()) return;
    std::unique_lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    changed_.notify_all();
    ::eventfd_write(stop_.number(), 1);
    acceptor_.join();
    ::shutdown(socket_.number(), SHUT_RDWR);

    lock.lock();
    changed_.wait_for(lock, grace, [this] { return clients_.empty(); });
    for (const int client : clients_) ::shutdown(client, SHUT_RDWR);
    changed_.wait(lock, [this] { return clients_.empty(); });
}

void Listener::accept_clients() {
    for (;;) {
        std::array<pollfd, 2> watched{{{socket_.number(), POLLIN, 0}, {stop_.number(), POLLIN, 0}}};
        ::poll(watched.data(), watched.size(), -1);
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return stopping_ || clients_.size() < max_connections; });
        if (stopping_) return;
        Address peer;
        const int client = ::accept4(socket_.number(), peer.raw(), &peer.size, SOCK_CLOEXEC | SOCK_NONBLOCK);
        if (client < 0) {
            if (errno != EAGAIN) changed_.wait_for(lock, retry_delay);
            continue;
        }
        try {
            std::thread(&Listener::serve_client, this, client, peer.text()).detach();
            clients_.insert(client);
        } catch (const std::system_error&) {
            ::close(client);
            changed_.wait_for(lock, retry_delay);
        }
    }
}

void Listener::serve_client(int client, const std::string& peer) {
    turn_on(client, IPPROTO_TCP, TCP_NODELAY);
    try {
        serve_connection(client, stop_.number(), peer, handle_);
    } catch (const std::exception&) {
        ::shutdown(client, SHUT_RDWR);  // Its head may have been sent, so there is nothing more to say.
    }
    const std::scoped_lock lock(mutex_);
    clients_.erase(client);
    ::close(client);
    changed_.notify_all();
}

}  // namespace sinew::server
