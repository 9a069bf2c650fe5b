#include "tools/farm/worker.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstring>
#include <fstream>

#include "kernels/sharing/card_link.hpp"
#include "kernels/sharing/card_owner.hpp"
#include "tools/farm/farm_files.hpp"

namespace sinew::farm {
namespace {

constexpr int pool_socket = 3, door_socket = 4;  ///< In the worker.

/// A card that hangs may take this long, or this share of a job's time, so that the rest is left for the CPU.
constexpr double most_card_seconds = 60, most_card_share = 1.0 / 3;

/// A frame is its kind, the size of its content, and that.
constexpr std::size_t frame_head = 1 + sizeof(std::uint64_t);

template <typename Number>
std::string bytes_of(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

bool send_frame(int socket, Frame::Kind kind, const std::string& content) {
    return send_all(socket, static_cast<char>(kind) + bytes_of<std::uint64_t>(content.size()) + content);
}

std::optional<Frame> take_frame(std::string& received) {
    if (received.size() < frame_head) return {};
    std::uint64_t size = 0;
    std::memcpy(&size, &received[1], sizeof size);
    if (received.size() - frame_head < size) return {};
    Frame frame{static_cast<Frame::Kind>(received[0]), received.substr(frame_head, size)};
    received.erase(0, frame_head + size);
    return frame;
}

/// False once the other end has gone.
bool receive_more(int socket, std::string& received) {
    std::array<char, 1 << 16> block;
    const ssize_t count = ::read(socket, block.data(), block.size());
    if (count > 0) received.append(block.data(), count);
    return count > 0 || (count < 0 && errno == EINTR);
}

struct Pages {
    std::size_t mapped = 0, resident = 0;
};

Pages pages_of(const std::string& process) {
    Pages pages;
    std::ifstream("/proc/" + process + "/statm") >> pages.mapped >> pages.resident;
    return pages;
}

void live_for_pool(const char* name) {
    // If the pool died before this line, its socket says so.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::prctl(PR_SET_NAME, name);
    ::fcntl(pool_socket, F_SETFD, FD_CLOEXEC);
    // A scheduler signals every process of a job, and the pool decides what becomes of the work.
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) std::signal(number, SIG_IGN);
}

}  // namespace

void serve_card(int device) {
    live_for_pool("sinew-card");
    sharing::own_card(pool_socket, device);
}

void serve_pool(double job_seconds,
                const std::function<std::string(const std::string&, const ProgressCallback&, CardLink&)>& answer) {
    live_for_pool("sinew-worker");
    const bool has_door = ::fcntl(door_socket, F_SETFD, FD_CLOEXEC) == 0;
    CardLink card(has_door ? door_socket : -1,
                  job_seconds > 0 ? std::min(most_card_seconds, most_card_share * job_seconds) : most_card_seconds);
    // If the machine runs out of memory, the kernel should take a worker and not the pool.
    std::ofstream("/proc/self/oom_score_adj") << 500;

    const ProgressCallback report_progress = [](const Progress& progress) {
        return send_frame(pool_socket, Frame::progress, bytes_of(progress.fraction) + progress.stage);
    };
    std::string received;
    bool open = send_frame(pool_socket, Frame::ready, "");
    while (open) {
        const std::optional<Frame> frame = take_frame(received);
        open = frame ? send_frame(pool_socket, Frame::reply, answer(frame->content, report_progress, card))
                     : receive_more(pool_socket, received);
    }
}

Progress progress_in(const Frame& frame) {
    Progress progress;
    if (frame.content.size() < sizeof progress.fraction) return progress;
    std::memcpy(&progress.fraction, frame.content.data(), sizeof progress.fraction);
    progress.stage = frame.content.substr(sizeof progress.fraction);
    return progress;
}

Worker::Worker(std::vector<std::string> command, int card_door) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        ending_ = std::generic_category().message(errno);
        return;
    }
    socket_ = ends[0];
    std::vector<char*> words(command.size() + 1);
    for (std::size_t k = 0; k < command.size(); ++k) words[k] = command[k].data();

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    // By way of a number that neither socket is about to take.
    const Descriptor door(::fcntl(card_door, F_DUPFD_CLOEXEC, door_socket + 1));
    ::posix_spawn_file_actions_adddup2(&actions, ends[1], pool_socket);
    if (door.number() >= 0) ::posix_spawn_file_actions_adddup2(&actions, door.number(), door_socket);
    // Not every library opens its sockets to close on exec.
    ::posix_spawn_file_actions_addclosefrom_np(&actions, door.number() >= 0 ? door_socket + 1 : door_socket);
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        ::posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
    }
    // In a group of its own, so that one signal ends it and its importer.
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int failure = ::posix_spawn(&process_, words[0], &actions, &attributes, words.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(ends[1]);
    gone_ = failure != 0;
    if (gone_) {
        process_ = 0;
        ending_ = std::generic_category().message(failure);
    }
}

Worker::~Worker() {
    stop();
    if (socket_ >= 0) ::close(socket_);
}

void Worker::send(const std::string& request) const {
    send_frame(socket_, Frame::request, request);  // `receive` finds out if it has died.
}

std::optional<Frame> Worker::receive(int milliseconds) {
    if (std::optional<Frame> frame = take_frame(received_)) return frame;
    pollfd watched{.fd = socket_, .events = POLLIN};
    if (!gone_ && ::poll(&watched, 1, milliseconds) > 0) gone_ = !receive_more(socket_, received_);
    return take_frame(received_);
}

std::size_t Worker::resident_bytes() const {
    const std::string number = std::to_string(process_);
    const Pages own = pages_of(number);
    std::size_t resident = own.resident;
    std::ifstream children("/proc/" + number + "/task/" + number + "/children");
    for (std::string child; children >> child;) {
        // Until it has loaded its program, a child shares the worker's memory.
        if (const Pages its = pages_of(child); its.mapped != own.mapped) resident += its.resident;
    }
    return resident * ::sysconf(_SC_PAGESIZE);
}

std::string Worker::stop() {
    if (process_ == 0) return ending_;
    ::kill(-process_, SIGKILL);
    int status = 0;
    while (::waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
    process_ = 0;
    gone_ = true;
    ending_ = WIFSIGNALED(status) ? "signal " + std::to_string(WTERMSIG(status))
                                  : "exit status " + std::to_string(WEXITSTATUS(status));
    return ending_;
}

}  // namespace sinew::farm
