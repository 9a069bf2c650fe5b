#include "tools/server/archives.hpp"

#include <sys/stat.h>

#include <algorithm>

#include "io/posix.hpp"
#include "io/refusal.hpp"
#include "io/zip_archive.hpp"

namespace sinew::server {
namespace {

constexpr std::ptrdiff_t deepest_entry = 16;
constexpr std::size_t max_entry_name = 1024;

[[noreturn]] void refuse_entry(const std::string& name, const std::string& fault, const std::string& remedy) {
    refuse_input("", "its entry \"" + name + "\" " + fault, remedy);
}

/// Where the entry goes, from the archive's root. Empty for one that holds nothing of use.
fs::path target_of_entry(const ZipEntry& entry) {
    std::string name = entry.name;
    std::ranges::replace(name, '\\', '/');
    const fs::path path = name;
    if (path.is_absolute() || std::ranges::count(path, "..") > 0) {
        refuse_entry(name, "points outside it", "Make the archive from inside the model's folder.");
    }
    const auto kind = entry.mode & S_IFMT;
    if (kind == S_IFDIR || name.ends_with('/') || name.starts_with("__MACOSX/")) return {};
    if (kind != 0 && kind != S_IFREG) refuse_entry(name, "is a link or a device", "Pack the file itself.");
    if (name.size() > max_entry_name || std::distance(path.begin(), path.end()) > deepest_entry) {
        refuse_entry(name, "has too long a path", "Keep it within 16 levels and 1,024 bytes.");
    }
    return path.lexically_normal();
}

/// Returns its size.
std::uint64_t extract_entry(const ZipReader& zip, std::size_t entry, const fs::path& folder, const fs::path& target,
                            std::uint64_t max_bytes) {
    std::error_code failure;
    fs::create_directories((folder / target).parent_path(), failure);
    constexpr int new_file = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    const Descriptor file(failure ? -1 : ::open((folder / target).c_str(), new_file, DEFFILEMODE));
    if (file.number() < 0) {
        const std::error_code reason = failure ? failure : farm::last_system_error();
        if (reason.value() == ENOSPC || reason.value() == EDQUOT) farm::refuse_write(target, reason);
        refuse_entry(target, "cannot be made (" + reason.message() + ")", "Give each entry a short name of its own.");
    }
    std::uint64_t size = 0;
    zip.read(entry, [&](std::string_view block) {
        size += block.size();
        if (size > max_bytes) {
            refuse_input("", "it unpacks to more than the limit", "Pack less, or raise the service's --max-upload.");
        }
        if (!write_all(file.number(), block)) farm::refuse_write(target);
    });
    return size;
}

}  // namespace

void unpack_archive(const fs::path& archive, const fs::path& folder, std::uint64_t max_bytes) {
    const ZipReader zip(archive);
    const std::vector<ZipEntry> entries = zip.entries();
    if (entries.size() > max_archive_entries) {
        refuse_input("", "it has more than 10,000 entries", "Pack one model, with the files that it uses.");
    }
    std::size_t files = 0;
    for (std::size_t entry = 0; entry < entries.size(); ++entry) {
        const fs::path target = target_of_entry(entries[entry]);
        if (target.empty()) continue;
        max_bytes -= extract_entry(zip, entry, folder, target, max_bytes);
        ++files;
    }
    if (files == 0) refuse_input("", "it holds no file", "Pack the model, with the files that it uses.");
}

void pack_archive(const fs::path& archive, const fs::path& folder, const Json& files) {
    std::vector<std::string> names;
    for (const Json& file : files) names.push_back(farm::path_in(file["name"]));
    if (!write_zip(archive, folder, names)) throw storage_problem();
}

}  // namespace sinew::server
