#include "io/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <random>

#include "io/posix.hpp"
#include "io/refusal.hpp"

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

[[noreturn]] void refuse_unwritable(const fs::path& file, const std::string& reason) {
    refuse_input(file, fmt::format("it cannot be written ({})", reason),
                 "Choose a folder that you may write to, on a disk with room.");
}

/// The disk is set to work on each stretch while the next is being copied.
bool write_part(int descriptor, std::size_t offset, std::string_view part) {
    constexpr std::size_t stretch = 512 << 10;
    while (!part.empty()) {
        const std::size_t count = std::min(part.size(), stretch - offset % stretch);
        if (!write_all(descriptor, part.substr(0, count))) return false;
        part.remove_prefix(count);
        offset += count;
        if (offset % stretch == 0) ::sync_file_range(descriptor, offset - stretch, stretch, SYNC_FILE_RANGE_WRITE);
    }
    return true;
}

bool write_parts(const Draft& draft, std::span<const std::string_view> parts) {
    const int descriptor = draft.file.number();
    auto old = draft.parts.begin();
    std::size_t offset = 0, old_offset = 0;
    for (const std::string_view part : parts) {
        for (; old != draft.parts.end() && old_offset < offset; ++old) old_offset += old->data.size();
        const bool present = old != draft.parts.end() && old_offset == offset && old->data.size() == part.size() &&
                             (old->data.data() == part.data() || old->data == part);
        if (!present && (::lseek(descriptor, offset, SEEK_SET) < 0 || !write_part(descriptor, offset, part)))
            return false;
        offset += part.size();
    }
    return draft.parts.empty() || ::ftruncate(descriptor, offset) == 0;
}

/// The data reaches the disk before the rename, or a power cut could leave an empty file in place of a good one.
bool fill(const Draft& draft, const fs::path& target, std::span<const std::string_view> parts) {
    const int descriptor = draft.file.number();
    if (descriptor < 0) return false;
    if (struct stat old{}; ::stat(target.c_str(), &old) == 0) ::fchmod(descriptor, old.st_mode & ACCESSPERMS);
    return write_parts(draft, parts) && (::fsync(descriptor) == 0 || errno == EINVAL);
}

Draft unnamed_draft(const fs::path& target) {
    return {Descriptor(::open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE))};
}

/// Where the file system allows, the draft has no name until it is whole, so even a killed process leaves nothing.
bool complete_draft(Draft draft, const fs::path& name, const fs::path& target,
                    std::span<const std::string_view> parts) {
    if (draft.file.number() < 0) draft = unnamed_draft(target);
    if (draft.file.number() >= 0) {
        if (!fill(draft, target, parts)) return false;
        const std::string self = fmt::format("/proc/self/fd/{}", draft.file.number());
        if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
    }
    return fill({Descriptor(::open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, DEFFILEMODE))}, target,
                parts);
}

}  // namespace

bool same_file(const fs::path& a, const fs::path& b) {
    std::error_code error;
    return fs::equivalent(a, b, error) || destination(a) == destination(b);
}

void check_output(const fs::path& file, std::span<const fs::path> inputs) {
    if (file.empty()) refuse_input(file, "the output has no name", "Name the file to write.");
    for (const fs::path& input : inputs) {
        if (!same_file(file, input)) continue;
        refuse_input(file, fmt::format("writing it would overwrite the input \"{}\"", input.string()),
                     "Give the output another name.");
    }
    const fs::path target = destination(file);
    std::error_code error;
    const fs::file_status status = fs::status(target, error);
    if (!fs::status_known(status)) refuse_unwritable(file, error.message());
    if (!target.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
        refuse_input(file, "it is a folder or a device, not a file", "Name the file to write.");
    }
    if (!fs::is_directory(target.parent_path(), error)) {
        refuse_input(file, "its folder does not exist", "Create the folder, or write somewhere else.");
    }
    if (::access(target.parent_path().c_str(), W_OK | X_OK) != 0) refuse_unwritable(file, system_message());
    if (fs::exists(status) && ::access(target.c_str(), W_OK) != 0) refuse_unwritable(file, system_message());
}

Draft draft_of(const fs::path& file, std::vector<Bytes> parts) {
    if (parts.empty()) return {};
    const fs::path target = destination(file);
    std::vector<std::string_view> views(parts.size());
    std::ranges::transform(parts, views.begin(), &Bytes::data);
    Draft draft = unnamed_draft(target);
    if (!fill(draft, target, views)) return {};
    draft.parts = std::move(parts);
    return draft;
}

void write_file(const fs::path& file, std::span<const std::string_view> parts, Draft draft) {
    check_output(file);
    const fs::path target = destination(file);
    const fs::path name = target.parent_path() / fmt::format(".sinew-{}-{:08x}", ::getpid(), std::random_device{}());
    if (complete_draft(std::move(draft), name, target, parts) && ::rename(name.c_str(), target.c_str()) == 0 &&
        sync_path(target.parent_path().c_str())) {
        return;
    }
    const std::string reason = system_message();
    ::unlink(name.c_str());
    refuse_unwritable(file, reason);
}

void write_file(const fs::path& file, std::string_view content) {
    write_file(file, std::span<const std::string_view>(&content, 1));
}

}  // namespace sinew
