#include "io/input_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "io/posix.hpp"
#include "io/refusal.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

const char* confining_folders() {
    return std::getenv("SINEW_CONFINE");
}

}  // namespace

bool is_inside(const fs::path& path, const fs::path& folder) {
    return std::ranges::mismatch(folder, path).in1 == folder.end();
}

bool may_read(const fs::path& path) {
    if (confining_folders() == nullptr) return true;
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error) return false;
    std::istringstream folders(confining_folders());
    for (std::string folder; std::getline(folders, folder, ':');) {
        const fs::path root = fs::canonical(folder, error);
        if (!error && is_inside(real, root)) return true;
    }
    return false;
}

Bytes read_descriptor(int descriptor, const std::string& name, std::size_t most_bytes, std::size_t wanted) {
    struct stat status{};
    if (::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        refuse_input(name, "it is a folder or a device, not a file", "Name the file itself.");
    }
    if (static_cast<std::size_t>(status.st_size) > most_bytes) {
        refuse_input(name, fmt::format("it has more than {} bytes, which is the limit", most_bytes),
                     "Check that this is the right file. Simplify it, or split it into several.");
    }
    // A copy, since a mapped file that another program shortens would end this one.
    const std::size_t size = std::min<std::size_t>(status.st_size, wanted);
    const std::shared_ptr<char[]> memory(new char[size]);
    std::size_t filled = 0;
    while (filled < size) {
        const ssize_t count = ::pread(descriptor, memory.get() + filled, size - filled, static_cast<off_t>(filled));
        if (count == 0) break;
        if (count > 0) filled += count;
        if (count < 0 && errno != EINTR) {
            refuse_input(name, fmt::format("it cannot be read ({})", system_message()),
                         "Check the disk that holds it.");
        }
    }
    return {memory, {memory.get(), filled}};
}

Bytes read_file(const fs::path& file, std::size_t most_bytes, std::size_t wanted) {
    // A path that leaves the confining folders and comes back would tell which others exist.
    const fs::path path = confining_folders() == nullptr ? file : file.lexically_normal();
    if (!may_read(path)) {
        refuse_input(file, "it lies outside the folders that this job may read", "Put it with the file that names it.");
    }
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const Descriptor input(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (input.number() >= 0) return read_descriptor(input.number(), file, most_bytes, wanted);
    if (errno == ENOENT) refuse_input(file, "there is no such file", "Check its name and its folder.");
    refuse_input(file, fmt::format("it cannot be opened ({})", system_message()),
                 "Check its name, and that you may read it.");
}

}  // namespace sinew
