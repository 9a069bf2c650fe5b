#include "io/zip_archive.hpp"

#include <dlfcn.h>
#include <zip.h>

#include <array>
#include <cerrno>

#include "io/refusal.hpp"
#include "sinew/error.hpp"

namespace sinew {
namespace {

/// libzip brings OpenSSL with it, and the two would take a quarter of every process's start. Few jobs need them.
void* libzip_function(const char* name) {
    static void* const library = ::dlopen(SINEW_ZIP_SONAME, RTLD_LAZY | RTLD_LOCAL);
    void* const function = library != nullptr ? ::dlsym(library, name) : nullptr;
    if (function != nullptr) return function;
    throw Error(ErrorKind::internal, "", SINEW_ZIP_SONAME " cannot be loaded", "Install libzip.");
}
#define LIBZIP(name) reinterpret_cast<decltype(&(name))>(libzip_function(#name))

using ZipHandle = std::unique_ptr<zip_t, void (*)(zip_t*)>;
using ZipSource = std::unique_ptr<zip_source_t, void (*)(zip_source_t*)>;

[[noreturn]] void refuse_zip(int code = ZIP_ER_NOZIP) {
    if (code == ZIP_ER_MEMORY) throw std::bad_alloc();
    if (code == ZIP_ER_NOPASSWD || code == ZIP_ER_ENCRNOTSUPP) {
        refuse_input("", "it is encrypted", "Make the archive with no password.");
    }
    if (code == ZIP_ER_COMPNOTSUPP) {
        refuse_input("", "it is compressed in a rare way", "Make it again with Deflate.");
    }
    refuse_input("", "it is not a ZIP archive, or is damaged",
                 "It may have been cut short. Download or make it again.");
}

/// The archive takes a reference of its own to the source.
ZipHandle open_zip(const ZipSource& source, int flags) {
    zip_t* const archive = LIBZIP(zip_open_from_source)(source.get(), flags, nullptr);
    if (archive == nullptr) refuse_zip();
    LIBZIP(zip_source_keep)(source.get());
    return {archive, LIBZIP(zip_discard)};
}

/// Takes over the source.
bool add_zip_entry(zip_t* archive, const std::string& name, zip_source_t* source, int method) {
    constexpr zip_uint16_t first_day = 0x21;  // 1 January 1980.
    constexpr zip_uint32_t fastest = 1, readable_file = 0100644U << 16;
    const zip_int64_t entry = source != nullptr ? LIBZIP(zip_file_add)(archive, name.c_str(), source, 0) : -1;
    if (entry < 0) LIBZIP(zip_source_free)(source);
    return entry >= 0 && LIBZIP(zip_set_file_compression)(archive, entry, method, fastest) == 0 &&
           LIBZIP(zip_file_set_dostime)(archive, entry, 0, first_day, 0) == 0 &&
           LIBZIP(zip_file_set_external_attributes)(archive, entry, 0, ZIP_OPSYS_UNIX, readable_file) == 0;
}

/// Writes the archive.
bool close_zip(ZipHandle& archive) {
    return LIBZIP(zip_close)(archive.get()) == 0 && archive.release() != nullptr;
}

}  // namespace

ZipReader::ZipReader(const Bytes& archive)
    : archive_(open_zip({LIBZIP(zip_source_buffer_create)(archive.data.data(), archive.data.size(), 0, nullptr),
                         LIBZIP(zip_source_free)},
                        ZIP_RDONLY)) {}

ZipReader::ZipReader(const std::filesystem::path& archive)
    : archive_(open_zip({LIBZIP(zip_source_file_create)(archive.c_str(), 0, 0, nullptr), LIBZIP(zip_source_free)},
                        ZIP_RDONLY)) {}

std::vector<ZipEntry> ZipReader::entries() const {
    std::vector<ZipEntry> found;
    for (zip_stat_t status; LIBZIP(zip_stat_index)(archive_.get(), found.size(), ZIP_FL_ENC_RAW, &status) == 0;) {
        zip_uint32_t attributes = 0;
        LIBZIP(zip_file_get_external_attributes)(archive_.get(), found.size(), 0, nullptr, &attributes);
        found.push_back({status.name, status.size, attributes >> 16});
    }
    return found;
}

void ZipReader::read(std::size_t entry, const std::function<void(std::string_view)>& take) const {
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(LIBZIP(zip_fopen_index)(archive_.get(), entry, 0),
                                                                 LIBZIP(zip_fclose));
    if (!file) refuse_zip(LIBZIP(zip_error_code_zip)(LIBZIP(zip_get_error)(archive_.get())));
    std::array<char, 1 << 16> block;
    while (const zip_int64_t count = LIBZIP(zip_fread)(file.get(), block.data(), block.size())) {
        if (count < 0) refuse_zip();
        take({block.data(), static_cast<std::size_t>(count)});
    }
}

Bytes encode_zip(std::span<const NamedBytes> files, ZipLayout layout) {
    constexpr std::size_t alignment = 64, header_size = 30, field_header_size = 4;  // Bytes.
    constexpr zip_uint16_t padding_field = 0x1986;                                  // The one that OpenUSD writes.
    constexpr std::array<zip_uint8_t, alignment> zeros{};
    const bool aligned = layout == ZipLayout::aligned;
    const ZipSource output(LIBZIP(zip_source_buffer_create)(nullptr, 0, 0, nullptr), LIBZIP(zip_source_free));
    ZipHandle archive = open_zip(output, ZIP_TRUNCATE);
    bool written = true;
    for (std::size_t entry = 0, offset = 0; entry < files.size(); ++entry) {
        const auto& [name, content] = files[entry];
        zip_source_t* const source =
            LIBZIP(zip_source_buffer)(archive.get(), content.data.data(), content.data.size(), 0);
        written &= add_zip_entry(archive.get(), name, source, aligned ? ZIP_CM_STORE : ZIP_CM_DEFLATE);
        if (!aligned) continue;
        offset += header_size + name.size() + field_header_size;
        const zip_uint16_t padding = (alignment - offset % alignment) % alignment;
        written &= LIBZIP(zip_file_extra_field_set)(archive.get(), entry, padding_field, ZIP_EXTRA_FIELD_NEW,
                                                    zeros.data(), padding, ZIP_FL_LOCAL) == 0;
        offset += padding + content.data.size();
    }
    zip_stat_t status;
    if (!written || !close_zip(archive) || LIBZIP(zip_source_stat)(output.get(), &status) != 0) {
        throw Error(ErrorKind::internal, "", "its ZIP archive could not be made", "Write another format.");
    }
    std::string bytes(status.size, '\0');
    LIBZIP(zip_source_open)(output.get());
    if (LIBZIP(zip_source_read)(output.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) throw std::bad_alloc();
    return bytes_of(std::move(bytes));
}

bool write_zip(const std::filesystem::path& archive, const std::filesystem::path& folder,
               std::span<const std::string> names) {
    ZipHandle handle(LIBZIP(zip_open)(archive.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr), LIBZIP(zip_discard));
    if (!handle) return false;
    bool added = true;
    for (const std::string& name : names) {
        added =
            added && add_zip_entry(handle.get(), name,
                                   LIBZIP(zip_source_file)(handle.get(), (folder / name).c_str(), 0, 0), ZIP_CM_STORE);
    }
    if (added && close_zip(handle)) return true;
    errno = LIBZIP(zip_error_code_system)(LIBZIP(zip_get_error)(handle.get()));
    return false;
}

}  // namespace sinew
