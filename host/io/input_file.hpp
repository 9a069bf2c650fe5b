// Reading whole files. Failures are `Error`s that name the file.
#pragma once

#include <filesystem>
#include <string>

#include "io/bytes.hpp"
#include "io/io_limits.hpp"

namespace sinew {

/// False if the environment's SINEW_CONFINE lists folders, with colons between them, and none of them holds `path`.
/// It is the environment that says so, since the importer inherits that.
bool may_read(const std::filesystem::path& path);

/// Whether `path` is `folder` or lies below it, by their names alone.
bool is_inside(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The first `wanted` bytes of a regular file. Refuses one of more than `most_bytes`.
Bytes read_file(const std::filesystem::path& file, std::size_t most_bytes = limit::file_bytes,
                std::size_t wanted = std::string_view::npos);

/// Likewise, of the file that is open as `descriptor`.
Bytes read_descriptor(int descriptor, const std::string& name, std::size_t most_bytes,
                      std::size_t wanted = std::string_view::npos);

}  // namespace sinew
