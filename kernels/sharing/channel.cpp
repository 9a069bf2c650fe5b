#include "kernels/sharing/channel.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <system_error>

namespace sinew::sharing {
namespace {

/// Enough for any call on a model of 200,000 triangles. A page costs nothing until it is touched.
constexpr std::size_t usual_channel_bytes = std::size_t{16} << 20;

[[noreturn]] void fail_with_errno(const char* what) {
    fail_card(std::string(what) + " (" + std::generic_category().message(errno) + ")");
}

[[noreturn]] void fail_as_gone() {
    fail_card("the process that owns the GPU has ended");
}

/// A message of one byte, with room for the two descriptors of an end.
struct Envelope {
    using Numbers = std::array<int, 2>;

    char byte = 0;
    iovec part{&byte, 1};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Numbers))> control{};
    msghdr message{.msg_iov = &part, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

}  // namespace

void fail_card(const std::string& cause) {
    throw Error(ErrorKind::backend, "", cause, "Run `sinew devices`, or use --backend cpu.");
}

std::pair<Descriptor, Descriptor> socket_pair() {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        fail_with_errno("no socket can be made for the GPU");
    }
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::pair<ChannelEnd, ChannelEnd> new_channel() {
    auto [ours, theirs] = socket_pair();
    Descriptor memory(::memfd_create("sinew-card", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    Descriptor copy(::fcntl(memory.number(), F_DUPFD_CLOEXEC, 0));
    if (copy.number() < 0 || ::fcntl(memory.number(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) != 0) {
        fail_with_errno("no memory can be shared with the GPU's process");
    }
    return {ChannelEnd{std::move(ours), std::move(memory)}, ChannelEnd{std::move(theirs), std::move(copy)}};
}

bool send_end(int socket, const ChannelEnd& end) {
    const Envelope::Numbers numbers{end.socket.number(), end.memory.number()};
    Envelope envelope;
    cmsghdr* const header = CMSG_FIRSTHDR(&envelope.message);
    header->cmsg_level = SOL_SOCKET;
    header->cmsg_type = SCM_RIGHTS;
    header->cmsg_len = CMSG_LEN(sizeof numbers);
    std::memcpy(CMSG_DATA(header), numbers.data(), sizeof numbers);
    return ::sendmsg(socket, &envelope.message, MSG_DONTWAIT | MSG_NOSIGNAL) == 1;
}

std::optional<ChannelEnd> receive_end(int socket) {
    for (;;) {
        Envelope envelope;
        const ssize_t count = ::recvmsg(socket, &envelope.message, MSG_CMSG_CLOEXEC);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return {};
        const cmsghdr* const header = CMSG_FIRSTHDR(&envelope.message);
        if (header == nullptr || header->cmsg_type != SCM_RIGHTS) continue;
        Envelope::Numbers numbers{-1, -1};
        std::memcpy(numbers.data(), CMSG_DATA(header), std::min(header->cmsg_len - CMSG_LEN(0), sizeof numbers));
        ChannelEnd end{Descriptor(numbers[0]), Descriptor(numbers[1])};
        if (numbers[1] >= 0) return end;
    }
}

Channel::Channel(ChannelEnd end) : end_(std::move(end)) {
    // Memory that the other side could shrink would kill this one at its next read.
    const int seals = ::fcntl(end_.memory.number(), F_GET_SEALS);
    if (seals < 0 || (seals & F_SEAL_SHRINK) == 0) fail_card("the memory that is shared for the GPU is not sealed");
}

Channel::~Channel() {
    if (memory_ != nullptr) ::munmap(memory_, mapped_);
}

void Channel::map(std::size_t bytes, bool may_grow) {
    if (bytes <= mapped_) return;
    struct stat facts = {};
    if (::fstat(end_.memory.number(), &facts) != 0) fail_with_errno("the GPU's shared memory cannot be examined");
    auto size = static_cast<std::size_t>(facts.st_size);
    if (size < bytes) {
        if (!may_grow) fail_card("a message for the GPU is longer than its memory");
        size = std::max(std::bit_ceil(bytes), usual_channel_bytes);
        if (::ftruncate(end_.memory.number(), static_cast<off_t>(size)) != 0) {
            fail_with_errno("no more memory can be shared with the GPU's process");
        }
    }
    void* const mapping = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, end_.memory.number(), 0);
    if (mapping == MAP_FAILED) fail_with_errno("the GPU's shared memory cannot be mapped");
    if (memory_ != nullptr) ::munmap(memory_, mapped_);
    memory_ = static_cast<std::byte*>(mapping);
    mapped_ = size;
}

void Channel::append(const void* bytes, std::size_t count) {
    if (count == 0) return;
    map(size_ + count, true);
    std::memcpy(memory_ + size_, bytes, count);
    size_ += count;
}

void Channel::send() {
    const std::uint64_t size = std::exchange(size_, 0);
    if (::send(end_.socket.number(), &size, sizeof size, MSG_DONTWAIT | MSG_NOSIGNAL) != sizeof size) fail_as_gone();
}

std::optional<std::span<const std::byte>> Channel::receive(double seconds) {
    pollfd watched{.fd = end_.socket.number(), .events = POLLIN};
    const int milliseconds = seconds > 0 ? std::max(static_cast<int>(seconds * 1e3), 1) : -1;
    int ready = 0;
    do {
        ready = ::poll(&watched, 1, milliseconds);
    } while (ready < 0 && errno == EINTR);
    if (ready == 0) return {};
    std::uint64_t size = 0;
    if (::recv(watched.fd, &size, sizeof size, MSG_DONTWAIT) != sizeof size) fail_as_gone();
    map(size, false);
    return std::span<const std::byte>(memory_, size);
}

void Channel::trim() const {
    if (mapped_ > usual_channel_bytes) {
        ::madvise(memory_ + usual_channel_bytes, mapped_ - usual_channel_bytes, MADV_REMOVE);
    }
}

void Channel::shut() const {
    ::shutdown(end_.socket.number(), SHUT_RDWR);
}

}  // namespace sinew::sharing
