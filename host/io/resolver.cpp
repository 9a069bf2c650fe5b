#include "io/resolver.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <sstream>

#include "io/descriptor.hpp"
#include "io/encodings.hpp"
#include "io/io_limits.hpp"
#include "sinew/error.hpp"

namespace sinew {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_file(const std::string& name, const std::string& cause, const std::string& remedy) {
    throw Error(ErrorKind::bad_input, name, cause, remedy);
}

const char* confining_folders() {
    return std::getenv("SINEW_CONFINE");
}

/// The entry of `folder` with this name; failing that, the first that differs from it only in case or encoding.
std::optional<fs::path> entry_named(const fs::path& folder, const std::string& name) {
    std::error_code error;
    if (!may_read(folder) || !may_read(folder / name)) return {};
    if (fs::exists(folder / name, error)) return folder / name;
    const std::string wanted = lower_case(as_utf8(name));
    std::optional<fs::path> first;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        const fs::path& path = entry->path();
        if (lower_case(as_utf8(path.filename().string())) == wanted && (!first || path < *first)) first = path;
    }
    return first;
}

std::optional<fs::path> file_under(const fs::path& folder, std::span<const std::string> parts) {
    std::optional<fs::path> path = folder;
    for (const std::string& part : parts) {
        if (path) path = entry_named(*path, part);
    }
    std::error_code error;
    return path && fs::is_regular_file(*path, error) ? path : std::nullopt;
}

std::vector<std::string> path_parts(std::string reference) {
    std::ranges::replace(reference, '\\', '/');
    std::vector<std::string> parts;
    for (const fs::path& part : fs::path(reference).lexically_normal().relative_path()) parts.push_back(part.string());
    return parts;
}

/// The regular file's size. Refuses anything else, and one of more than `most_bytes`.
std::size_t checked_size(int descriptor, std::size_t most_bytes, const std::string& name) {
    struct stat status{};
    if (::fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) {
        refuse_file(name, "it is a folder or a device, not a file", "Name the file itself.");
    }
    if (static_cast<std::size_t>(status.st_size) > most_bytes) {
        refuse_file(name, fmt::format("it has more than {} bytes, which is the limit", most_bytes),
                    "Simplify the model, or split it into several files.");
    }
    return status.st_size;
}

/// Fills `room` from byte `from` on, or as much of it as the file has.
std::string_view read_into(std::span<char> room, int descriptor, std::size_t from, const std::string& name) {
    std::size_t filled = 0;
    while (filled < room.size()) {
        const ssize_t count =
            ::pread(descriptor, room.data() + filled, room.size() - filled, static_cast<off_t>(from + filled));
        if (count == 0) break;
        if (count > 0) filled += count;
        if (count < 0 && errno != EINTR) {
            refuse_file(name, fmt::format("it cannot be read ({})", system_message()), "Check the disk that holds it.");
        }
    }
    return {room.data(), filled};
}

Descriptor open_input(const fs::path& file) {
    // A path that leaves the confining folders and comes back would tell which others exist.
    const fs::path path = confining_folders() == nullptr ? file : file.lexically_normal();
    if (!may_read(path)) {
        refuse_file(file.string(), "it lies outside the folders that this job may read",
                    "Put it with the file that names it.");
    }
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    if (const int number = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK); number >= 0)
        return Descriptor(number);
    if (errno == ENOENT) refuse_file(file.string(), "there is no such file", "Check its name and its folder.");
    refuse_file(file.string(), fmt::format("it cannot be opened ({})", system_message()),
                "Check its name, and that you may read it.");
}

}  // namespace

bool may_read(const fs::path& path) {
    if (confining_folders() == nullptr) return true;
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error) return false;
    std::istringstream folders(confining_folders());
    for (std::string folder; std::getline(folders, folder, ':');) {
        const fs::path root = fs::canonical(folder, error);
        if (!error && std::ranges::mismatch(root, real).in1 == root.end()) return true;
    }
    return false;
}

FileStart read_descriptor(int descriptor, std::size_t wanted, std::size_t most_bytes, const std::string& name) {
    const std::size_t file_size = checked_size(descriptor, most_bytes, name), size = std::min(file_size, wanted);
    // A copy, since a mapped file that another program shortens would end this one.
    const std::shared_ptr<char[]> memory(new char[size]);
    return {{memory, read_into({memory.get(), size}, descriptor, 0, name)}, file_size};
}

Bytes read_file(const fs::path& file) {
    return read_file_start(file, limit::file_bytes).bytes;
}

FileStart read_file_start(const fs::path& file, std::size_t wanted) {
    return read_descriptor(open_input(file).number(), wanted, limit::file_bytes, file.string());
}

Skim skim_file(const fs::path& file) {
    struct Window {
        Descriptor input;
        std::vector<char> room = std::vector<char>(Skim::longest_piece);
        std::string_view held;
        std::size_t start = 0;
    };
    const std::shared_ptr<Window> window(new Window{.input = open_input(file)});
    const std::size_t size = checked_size(window->input.number(), limit::file_bytes, file.string());
    return {size, [window, size, name = file.string()](std::size_t from, std::size_t count) {
                constexpr std::size_t least_read = 16'384;  // Bytes: small records come many to a read.
                from = std::min(from, size);
                count = std::min({count, size - from, Skim::longest_piece});
                auto& [input, room, held, start] = *window;
                if (from < start || from + count > start + held.size()) {
                    held = read_into({room.data(), std::max(count, least_read)}, input.number(), from, name);
                    start = from;
                }
                return held.substr(from - start, count);
            }};
}

Resolver::Resolver(fs::path model, std::vector<fs::path> texture_folders)
    : model_(std::move(model)), texture_folders_(std::move(texture_folders)) {}

std::optional<fs::path> Resolver::find(const std::string& reference, Kind kind) const {
    constexpr std::size_t longest_reference = 4096;  // Bytes: PATH_MAX.
    constexpr std::size_t deepest_reference = 16;  // Parts of a path. Each one that is tried may list several folders.
    const fs::path home = model_.has_parent_path() ? model_.parent_path() : ".";
    std::vector<fs::path> folders{home};
    folders.insert(folders.end(), texture_folders_.begin(), texture_folders_.end());
    if (kind == Kind::image) {
        // Where model sites and exporters put textures.
        for (const auto& usual : {entry_named(home, "textures"), entry_named(home, model_.stem().string() + ".fbm"),
                                  entry_named(home / "..", "textures")}) {
            if (usual) folders.push_back(*usual);
        }
    }
    for (const std::string& spelling : {percent_decoded(reference), reference}) {
        if (spelling.size() > longest_reference || spelling.find('\0') != std::string::npos) continue;
        const std::vector<std::string> parts = path_parts(spelling);
        const std::size_t deepest = std::min(parts.size(), deepest_reference);
        for (auto tail = std::span(parts).last(deepest); !tail.empty(); tail = tail.subspan(1)) {
            if (kind == Kind::data && tail.front() == "..") continue;
            for (const fs::path& folder : folders) {
                if (auto found = file_under(folder, tail)) return found;
            }
        }
    }
    return std::nullopt;
}

Bytes Resolver::open(const fs::path& found) {
    std::error_code error;
    auto& [owner, data] = held_[fs::weakly_canonical(found, error)];
    Bytes content{error ? nullptr : owner.lock(), data};
    if (!content.owner) content = read_file(found);
    owner = content.owner;
    data = content.data;
    const fs::path absolute = fs::absolute(found, error);
    if (std::ranges::find(opened_, absolute) == opened_.end()) opened_.push_back(absolute);
    return content;
}

}  // namespace sinew
