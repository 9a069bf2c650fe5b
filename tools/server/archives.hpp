// ZIP files.
#pragma once

#include <cstdint>

#include "tools/server/documents.hpp"

namespace sinew::server {

inline constexpr std::size_t max_archive_entries = 10'000;

/// Makes only plain files and folders, and only in `folder`. Sizes are counted as they come, whatever the archive
/// claims. Throws `Error`, which may leave some files.
void unpack_archive(const fs::path& archive, const fs::path& folder, std::uint64_t max_bytes);

/// `files` are as a version lists them. They are stored as they are. Throws `Problem`.
void pack_archive(const fs::path& archive, const fs::path& folder, const Json& files);

}  // namespace sinew::server
