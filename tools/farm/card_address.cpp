#include "tools/farm/card_address.hpp"

#include <sys/socket.h>
#include <sys/un.h>

#include <chrono>
#include <cstddef>
#include <thread>

namespace sinew::farm {
namespace {

bool peer_is_same_user(const Descriptor& socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return ::getsockopt(socket.number(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == ::geteuid();
}

}  // namespace

bool CardAddress::pass_on(const sharing::ChannelEnd& end) {
    if (!is_shared() || listener() >= 0) return false;
    sockaddr_un address{.sun_family = AF_UNIX};
    const std::size_t length = 1 + name_.copy(&address.sun_path[1], sizeof address.sun_path - 1);
    const auto size = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + length);
    const auto* const named = reinterpret_cast<const sockaddr*>(&address);
    // Both fail while the holder has bound the address and is not yet listening, or is just ending.
    constexpr int tries = 50;
    constexpr std::chrono::milliseconds pause{20};
    for (int tried = 0; tried < tries; ++tried, std::this_thread::sleep_for(pause)) {
        Descriptor socket(::socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
        if (::bind(socket.number(), named, size) == 0) {
            if (::listen(socket.number(), SOMAXCONN) == 0) listener_ = std::move(socket);
            return false;
        }
        if (::connect(socket.number(), named, size) != 0) continue;
        if (!peer_is_same_user(socket)) return false;
        if (sharing::send_end(socket.number(), end)) return true;
    }
    return false;
}

std::optional<sharing::ChannelEnd> CardAddress::take_passed_end() const {
    const Descriptor caller(::accept4(listener(), nullptr, nullptr, SOCK_CLOEXEC));
    // A relay sends as soon as it has connected.
    const timeval patience{.tv_sec = 5};
    if (!peer_is_same_user(caller) ||
        ::setsockopt(caller.number(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0)
        return {};
    return sharing::receive_end(caller.number());
}

}  // namespace sinew::farm
