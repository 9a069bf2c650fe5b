#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>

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
