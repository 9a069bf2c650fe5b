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
#include <fstream>

#include "io/encodings.hpp"
#include "io/posix.hpp"
#include "kernels/sharing/card_link.hpp"
#include "kernels/sharing/card_owner.hpp"
#include "tools/farm/farm_files.hpp"

namespace sinew::farm {
namespace {

constexpr int pool_socket = 3, door_socket = 4;  ///< In the worker.

/// A card that hangs may take this long, or this fraction of a job's time, so that the rest is left for the CPU.
constexpr double most_card_seconds = 60, most_card_share = 1.0 / 3;

/// A frame is its kind, the size of its content, and that.
constexpr std::size_t frame_head = 1 + sizeof(std::uint64_t);

bool send_frame(int socket, Frame::Kind kind, const std::string& content) {
    return send_all(socket, static_cast<char>(kind) + raw_bytes<std::uint64_t>(content.size()) + content);
}

std::optional<Frame> take_frame(std::string& received) {
    if (received.size() < frame_head) return {};
    const auto size = number_at<std::uint64_t>(received, 1);
    if (received.size() - frame_head < size) return {};
    Frame frame{static_cast<Frame::Kind>(received[0]), received.substr(frame_head, size)};
    received.erase(0, frame_head + size);
    return frame;
}

struct Pages {
    std::size_t mapped = 0, resident = 0;
};

Pages pages_of(const std::string& process) {
    Pages pages;
    std::ifstream("/proc/" + process + "/statm") >> pages.mapped >> pages.resident;
    return pages;
}

void become_worker(const char* name) {
    // If the pool died before this line, its socket says so.
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::prctl(PR_SET_NAME, name);
    ::fcntl(pool_socket, F_SETFD, FD_CLOEXEC);
    // A scheduler signals every process of a job, and the pool decides what becomes of the work.
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) std::signal(number, SIG_IGN);
}

}  // namespace

void serve_card(int device) {
    become_worker("sinew-card");
    sharing::own_card(pool_socket, device);
}

void serve_pool(double job_seconds,
                const std::function<std::string(const std::string&, const ProgressCallback&, CardLink&)>& answer) {
    become_worker("sinew-worker");
    const bool has_door = ::fcntl(door_socket, F_SETFD, FD_CLOEXEC) == 0;
    CardLink card(has_door ? door_socket : -1,
                  job_seconds > 0 ? std::min(most_card_seconds, most_card_share * job_seconds) : most_card_seconds);
    // If the machine runs out of memory, the kernel should take a worker and not the pool.
    std::ofstream("/proc/self/oom_score_adj") << 500;

    const ProgressCallback report_progress = [](const Progress& progress) {
        return send_frame(pool_socket, Frame::progress, raw_bytes(progress.fraction) + progress.stage);
    };
    std::string received;
    bool open = send_frame(pool_socket, Frame::ready, "");
    while (open) {
        const std::optional<Frame> frame = take_frame(received);
        open = frame ? send_frame(pool_socket, Frame::reply, answer(frame->content, report_progress, card))
                     : read_more(pool_socket, received);
    }
}

Progress progress_in(const Frame& frame) {
    if (frame.content.size() < sizeof(float)) return {};
    return {frame.content.substr(sizeof(float)), number_at<float>(frame.content, 0)};
}

Worker::Worker(std::vector<std::string> command, int card_door) {
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        ending_ = system_message();
        return;
    }
    socket_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    std::vector inherited{theirs.number()};
    if (card_door >= 0) inherited.push_back(card_door);
    // In a group of its own, so that one signal ends it and its importer.
    process_ = spawn(std::move(command), inherited, POSIX_SPAWN_SETPGROUP);
    gone_ = process_ == 0;
    if (gone_) ending_ = system_message();
}

void Worker::send(const std::string& request) const {
    send_frame(socket(), Frame::request, request);  // `receive` finds out if it has died.
}

std::optional<Frame> Worker::receive(int milliseconds) {
    if (std::optional<Frame> frame = take_frame(received_)) return frame;
    pollfd watched{.fd = socket(), .events = POLLIN};
    if (!gone_ && ::poll(&watched, 1, milliseconds) > 0) gone_ = !read_more(socket(), received_);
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
