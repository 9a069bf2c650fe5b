// ZIP archives, through libzip. Failures are `Error`s that name no file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/bytes.hpp"

struct zip;

namespace sinew {

struct NamedBytes {
    std::string name;
    Bytes content;
};

struct ZipEntry {
    std::string name;        ///< As it is stored, in whatever encoding.
    std::uint64_t size = 0;  ///< Unpacked, as the archive claims.
    std::uint32_t mode = 0;  ///< As `stat` gives it; 0 if the archive has none.
};

class ZipReader {
public:
    /// The bytes must outlive the reader.
    explicit ZipReader(const Bytes& archive);
    explicit ZipReader(const std::filesystem::path& archive);

    [[nodiscard]] std::vector<ZipEntry> entries() const;

    /// Unpacks an entry a block at a time, and verifies its checksum.
    void read(std::size_t entry, const std::function<void(std::string_view)>& take) const;

private:
    std::shared_ptr<zip> archive_;
};

enum class ZipLayout {
    deflated,
    aligned,  ///< Uncompressed, with each file's data at a multiple of 64 bytes, as USDZ requires.
};

/// The same files give the same bytes on every run.
Bytes encode_zip(std::span<const NamedBytes> files, ZipLayout layout);

/// Stores the files of `folder` that have these names, uncompressed. False, with `errno` set, if that fails.
bool write_zip(const std::filesystem::path& archive, const std::filesystem::path& folder,
               std::span<const std::string> names);

}  // namespace sinew
