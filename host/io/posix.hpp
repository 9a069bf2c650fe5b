// The system calls that take more than a line.
#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "kernels/descriptor.hpp"

namespace sinew {

/// False, with `errno` set, unless all of it was written.
inline bool write_all(int descriptor, std::string_view data) {
    while (!data.empty()) {
        const ssize_t written = ::write(descriptor, data.data(), data.size());
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) data.remove_prefix(written);
    }
    return true;
}

/// Appends what has arrived. False once the other end has gone.
inline bool read_more(int descriptor, std::string& received) {
    std::array<char, 1 << 16> block;
    const ssize_t count = ::read(descriptor, block.data(), block.size());
    if (count > 0) received.append(block.data(), count);
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

/// Starts a program with /dev/null for its standard streams, `inherited` as its descriptors from 3 on, and no others.
/// `flags` are those of `posix_spawnattr_setflags`. Returns 0, with `errno` set, if that fails.
inline pid_t spawn(std::vector<std::string> command, const std::vector<int>& inherited, short flags = 0) {
    constexpr int first = STDERR_FILENO + 1;
    const int end = first + static_cast<int>(inherited.size());
    std::vector<Descriptor> copies;  // Numbered from `end`, so that handing over one cannot close another.
    for (const int number : inherited) {
        if (copies.emplace_back(::fcntl(number, F_DUPFD_CLOEXEC, end)).number() < 0) return 0;
    }
    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    for (int k = 0; k < first; ++k) ::posix_spawn_file_actions_addopen(&actions, k, "/dev/null", O_RDWR, 0);
    for (int k = first; k < end; ++k) ::posix_spawn_file_actions_adddup2(&actions, copies[k - first].number(), k);
    ::posix_spawn_file_actions_addclosefrom_np(&actions, end);  // Not every library closes its own on exec.
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setflags(&attributes, flags);
    pid_t process = 0;
    const int failure = ::posix_spawnp(&process, words[0], &actions, &attributes, words.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return failure == 0 ? process : 0;
}

/// Has the first SIGINT, SIGTERM or SIGHUP call `handler`. A second one ends the process.
inline void catch_stop_signals(void (*handler)(int)) {
    struct sigaction catching = {};
    catching.sa_handler = handler;
    catching.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction before = {};
        ::sigaction(number, nullptr, &before);
        // nohup and background jobs start with some of these ignored, and must stay so.
        if (before.sa_handler != SIG_IGN) ::sigaction(number, &catching, nullptr);
    }
}

/// Flushes a file, or a folder's entries, to the disk. False, with `errno` set, if that fails.
inline bool sync_path(const char* path) {
    const Descriptor opened(::open(path, O_RDONLY | O_CLOEXEC));
    // Some file systems cannot sync a folder, and one that may be written but not listed cannot be opened.
    return opened.number() < 0 ? errno == EACCES : ::fsync(opened.number()) == 0 || errno == EINVAL;
}

/// `errno`, in words.
inline std::string system_message() {
    return std::generic_category().message(errno);
}

}  // namespace sinew
