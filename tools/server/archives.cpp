#include "tools/server/archives.hpp"

#include <minizip/unzip.h>
#include <minizip/zip.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>

namespace sinew::server {
namespace {

constexpr std::ptrdiff_t deepest_entry = 16;
constexpr std::size_t longest_entry_name = 1024, copy_bytes = 64 << 10;
constexpr unsigned long encrypted_flag = 1, utf8_flag = 1 << 11;

[[noreturn]] void refuse_archive(const std::string& cause, const std::string& remedy) {
    throw Error(ErrorKind::bad_input, "", cause, remedy);
}

[[noreturn]] void refuse_damage() {
    refuse_archive("it is not a ZIP file, or is damaged", "It may have been cut short. Make it again.");
}

[[noreturn]] void refuse_entry(const std::string& name, const std::string& fault, const std::string& remedy) {
    refuse_archive("its entry \"" + name + "\" " + fault, remedy);
}

/// Where the entry goes, from the archive's root. Empty for one that holds nothing of use.
fs::path place_of_entry(std::string name, const unz_file_info64& facts) {
    std::ranges::replace(name, '\\', '/');
    const fs::path path = name;
    if (path.is_absolute() || std::ranges::count(path, "..") > 0 || name.find('\0') != std::string::npos) {
        refuse_entry(name, "points outside it", "Make the archive from inside the model's folder.");
    }
    const auto kind = (facts.external_fa >> 16) & S_IFMT;
    if (kind == S_IFDIR || name.ends_with('/') || name.starts_with("__MACOSX/")) return {};
    if (kind != 0 && kind != S_IFREG) refuse_entry(name, "is a link or a device", "Pack the file itself.");
    if ((facts.flag & encrypted_flag) != 0) refuse_entry(name, "is encrypted", "Make the archive with no password.");
    if (facts.compression_method != 0 && facts.compression_method != Z_DEFLATED) {
        refuse_entry(name, "is compressed in a rare way", "Make the archive with Deflate, the usual method.");
    }
    if (facts.size_filename > longest_entry_name || std::distance(path.begin(), path.end()) > deepest_entry) {
        refuse_entry(name, "has too long a path", "Keep it within 16 levels and 1,024 bytes.");
    }
    return path.lexically_normal();
}

/// Returns its size.
std::uint64_t extract_entry(unzFile zip, const fs::path& folder, const fs::path& place, std::uint64_t most_bytes) {
    std::error_code trouble;
    fs::create_directories((folder / place).parent_path(), trouble);
    std::FILE* const opened = trouble ? nullptr : std::fopen((folder / place).c_str(), "wbxe");
    if (opened == nullptr) {
        const std::error_code reason = trouble ? trouble : farm::last_system_error();
        if (reason.value() == ENOSPC || reason.value() == EDQUOT) farm::refuse_write(place, reason);
        refuse_entry(place, "cannot be made (" + reason.message() + ")", "Give each entry a short name of its own.");
    }
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(opened, std::fclose);
    if (unzOpenCurrentFile(zip) != UNZ_OK) refuse_damage();
    std::array<char, copy_bytes> block;
    std::uint64_t size = 0;
    for (int count = 0; (count = unzReadCurrentFile(zip, block.data(), block.size())) != 0;) {
        if (count < 0) refuse_damage();
        size += count;
        if (size > most_bytes) {
            refuse_archive("it unpacks to more than the limit", "Pack less, or raise the service's --max-upload.");
        }
        if (std::fwrite(block.data(), count, 1, opened) != 1) farm::refuse_write(place, farm::last_system_error());
    }
    if (std::fflush(opened) != 0) farm::refuse_write(place, farm::last_system_error());
    if (unzCloseCurrentFile(zip) != UNZ_OK) refuse_damage();
    return size;
}

bool store_entry(zipFile zip, const fs::path& folder, const Json& file) {
    constexpr unsigned first_year = 1980;
    const fs::path name = farm::path_in(file["name"]);
    zip_fileinfo facts{};
    facts.tmz_date.tm_mday = 1;
    facts.tmz_date.tm_year = first_year;
    const unsigned long flags = file["name"] == name.native() ? utf8_flag : 0;
    const bool large = file["bytes"].get<std::uint64_t>() >= std::numeric_limits<std::uint32_t>::max();
    if (zipOpenNewFileInZip4_64(zip, name.c_str(), &facts, nullptr, 0, nullptr, 0, nullptr, 0, 0, 0, 0, 0, 0, nullptr,
                                0, 0, flags, large ? 1 : 0) != ZIP_OK) {
        return false;
    }
    const Response source = file_response(folder / name, "");
    std::array<char, copy_bytes> block;
    while (const std::size_t count = std::fread(block.data(), 1, block.size(), source.file.get())) {
        if (zipWriteInFileInZip(zip, block.data(), count) != ZIP_OK) return false;
    }
    return std::ferror(source.file.get()) == 0 && zipCloseFileInZip(zip) == ZIP_OK;
}

}  // namespace

void unpack_archive(const fs::path& archive, const fs::path& folder, std::uint64_t most_bytes) {
    const std::unique_ptr<void, decltype(&unzClose)> zip(unzOpen64(archive.c_str()), unzClose);
    if (!zip) refuse_damage();
    std::size_t entries = 0, files = 0;
    int outcome = unzGoToFirstFile(zip.get());
    for (; outcome == UNZ_OK; outcome = unzGoToNextFile(zip.get())) {
        if (++entries > most_archive_entries) {
            refuse_archive("it has more than 10,000 entries", "Pack one model, with the files that it uses.");
        }
        unz_file_info64 facts{};
        std::string name(longest_entry_name, '\0');
        if (unzGetCurrentFileInfo64(zip.get(), &facts, name.data(), name.size(), nullptr, 0, nullptr, 0) != UNZ_OK) {
            refuse_damage();
        }
        name.resize(std::min<std::size_t>(facts.size_filename, name.size()));
        const fs::path place = place_of_entry(name, facts);
        if (place.empty()) continue;
        most_bytes -= extract_entry(zip.get(), folder, place, most_bytes);
        ++files;
    }
    if (outcome != UNZ_END_OF_LIST_OF_FILE) refuse_damage();
    if (files == 0) refuse_archive("it holds no file", "Pack the model, with the files that it uses.");
}

void pack_archive(const fs::path& archive, const fs::path& folder, const Json& files) {
    const auto close = [](zipFile zip) { return zipClose(zip, nullptr); };
    std::unique_ptr<void, decltype(close)> zip(zipOpen64(archive.c_str(), APPEND_STATUS_CREATE), close);
    const auto store = [&](const Json& file) { return store_entry(zip.get(), folder, file); };
    if (!zip || !std::all_of(files.begin(), files.end(), store) || close(zip.release()) != ZIP_OK) {
        throw storage_problem(farm::last_system_error());
    }
}

}  // namespace sinew::server
