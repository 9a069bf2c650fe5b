#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <random>

#include "io/descriptor.hpp"
#include "sinew/error.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

/// Where a write to `file` lands, even through a link whose target does not exist yet.
fs::path destination(fs::path file) {
    constexpr int most_links = 40;  // As in the kernel.
    std::error_code error;
    for (int k = 0; k < most_links && fs::is_symlink(file, error); ++k) {
        file = file.parent_path() / fs::read_symlink(file, error);
    }
    const fs::path resolved = fs::weakly_canonical(fs::absolute(file, error), error);
    return error ? file : resolved;
}

[[noreturn]] void refuse_output(const fs::path& file, const std::string& cause, const std::string& remedy) {
    throw Error(ErrorKind::bad_input, file.string(), cause, remedy);
}

[[noreturn]] void refuse_unwritable(const fs::path& file, const std::string& reason) {
    refuse_output(file, fmt::format("it cannot be written ({})", reason),
                  "Choose a folder that you may write to, on a disk with room.");
}

/// The disk is set to work on each stretch while the next is being copied.
bool write_parts(int descriptor, std::span<const std::string_view> parts) {
    constexpr std::size_t stretch = 512 << 10;
    std::size_t written = 0;
    for (std::string_view part : parts) {
        while (!part.empty()) {
            const std::size_t count = std::min(part.size(), stretch - written % stretch);
            if (!write_all(descriptor, part.substr(0, count))) return false;
            part.remove_prefix(count);
            written += count;
            if (written % stretch == 0)
                ::sync_file_range(descriptor, written - stretch, stretch, SYNC_FILE_RANGE_WRITE);
        }
    }
    return true;
}

/// The data reaches the disk before the rename, or a power cut could leave an empty file in place of a good one.
bool fill(const Descriptor& draft, const fs::path& target, std::span<const std::string_view> parts) {
    if (draft.number() < 0) return false;
    if (struct stat old{}; ::stat(target.c_str(), &old) == 0) ::fchmod(draft.number(), old.st_mode & ACCESSPERMS);
    return write_parts(draft.number(), parts) && (::fsync(draft.number()) == 0 || errno == EINVAL);
}

/// Where the file system allows, the draft has no name until it is whole, so even a killed process leaves nothing.
bool write_draft(const fs::path& draft, const fs::path& target, std::span<const std::string_view> parts) {
    const Descriptor unnamed(::open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE));
    if (unnamed.number() >= 0) {
        if (!fill(unnamed, target, parts)) return false;
        const std::string self = fmt::format("/proc/self/fd/{}", unnamed.number());
        if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, draft.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
    }
    const Descriptor named(::open(draft.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, DEFFILEMODE));
    return fill(named, target, parts);
}

}  // namespace

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code error;
    return fs::equivalent(a, b, error) || destination(a) == destination(b);
}

void check_output(const fs::path& file, std::span<const fs::path> inputs) {
    if (file.empty()) refuse_output(file, "the output has no name", "Name the file to write.");
    for (const fs::path& input : inputs) {
        if (!same_file(file, input)) continue;
        refuse_output(file, fmt::format("writing it would overwrite the input \"{}\"", input.string()),
                      "Give the output another name.");
    }
    const fs::path target = destination(file);
    std::error_code error;
    const fs::file_status status = fs::status(target, error);
    if (!fs::status_known(status)) refuse_unwritable(file, error.message());
    if (!target.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
        refuse_output(file, "it is a folder or a device, not a file", "Name the file to write.");
    }
    if (!fs::is_directory(target.parent_path(), error)) {
        refuse_output(file, "its folder does not exist", "Create the folder, or write somewhere else.");
    }
    if (::access(target.parent_path().c_str(), W_OK | X_OK) != 0) refuse_unwritable(file, system_message());
    if (fs::exists(status) && ::access(target.c_str(), W_OK) != 0) refuse_unwritable(file, system_message());
}

void write_file(const fs::path& file, std::span<const std::string_view> parts) {
    check_output(file);
    const fs::path target = destination(file);
    const fs::path draft = target.parent_path() / fmt::format(".sinew-{}-{:08x}", ::getpid(), std::random_device{}());
    if (write_draft(draft, target, parts) && ::rename(draft.c_str(), target.c_str()) == 0 &&
        sync_path(target.parent_path().c_str())) {
        return;
    }
    const std::string reason = system_message();
    ::unlink(draft.c_str());
    refuse_unwritable(file, reason);
}

void write_file(const fs::path& file, std::string_view content) {
    write_file(file, std::span<const std::string_view>(&content, 1));
}

}  // namespace sinew
