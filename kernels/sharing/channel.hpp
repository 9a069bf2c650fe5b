// Between a worker and the process that owns its card: messages lie in shared memory, and a socket says when.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "kernels/descriptor.hpp"
#include "sinew/error.hpp"

namespace sinew::sharing {

/// Throws `ErrorKind::backend`, after which a job runs again on the CPU.
[[noreturn]] void fail_card(const std::string& cause);

/// Two connected sockets that keep their messages apart. Throws `ErrorKind::backend`.
SINEW_API std::pair<Descriptor, Descriptor> socket_pair();

/// One end of a channel. A worker makes both, and sends one away. So a card has no name by which others could reach it.
struct ChannelEnd {
    Descriptor socket, memory;
};

std::pair<ChannelEnd, ChannelEnd> new_channel();

/// Never waits. False if the other side has gone, or has stopped reading.
SINEW_API bool send_end(int socket, const ChannelEnd& end);

/// Waits for one. Nothing once the socket is shut.
SINEW_API std::optional<ChannelEnd> receive_end(int socket);

/// The two sides take turns with the memory. Neither trusts the other, and each call throws `ErrorKind::backend`.
class Channel {
public:
    explicit Channel(ChannelEnd end);
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel();

    /// Adds to the next message.
    void append(const void* bytes, std::size_t count);
    /// Forgets what was added.
    void discard() { size_ = 0; }
    /// An empty message leaves the memory alone, so it needs no answer.
    void send();

    /// Sleeps until a message comes, which lasts until the next `append`. Nothing if `seconds` pass first; 0 is for
    /// ever.
    std::optional<std::span<const std::byte>> receive(double seconds = 0);

    /// Gives back the pages that only a large model needed.
    void trim() const;

    /// Makes both sides' calls fail. Any thread may call it.
    void shut() const;

private:
    void map(std::size_t bytes, bool may_grow);

    ChannelEnd end_;
    std::byte* memory_ = nullptr;
    std::size_t mapped_ = 0, size_ = 0;
};

}  // namespace sinew::sharing
