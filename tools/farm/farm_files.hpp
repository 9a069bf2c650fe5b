// The small file work that the parts of a batch share. Failures are `Error`s that name the file.
#pragma once

#include <filesystem>
#include <functional>
#include <istream>
#include <nlohmann/json.hpp>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "sinew/error.hpp"

namespace sinew::farm {

namespace fs = std::filesystem;
using Json = nlohmann::json;

/// A path in JSON, and back, whatever its bytes.
std::string text_of(const fs::path& path);
fs::path path_in(const Json& text);

/// 128 bits of XXH3, in hexadecimal.
std::string hash_of(std::string_view bytes);

/// Of a regular file's content; empty if it cannot be read.
std::string file_hash(const fs::path& file);

/// Flushes a file, or a folder's entries.
void sync_to_disk(const fs::path& path);

/// Writes `draft`, and renames it to `file` once it is whole and on the disk.
void write_whole(const fs::path& file, const fs::path& draft, const std::function<void(std::ostream&)>& fill);

/// Takes an exclusive lock, and gives a holder that was just killed a moment to exit. False if another process keeps
/// it. True on a file system with no locks.
bool lock_file(int descriptor);

/// False if the other end has gone.
bool send_all(int socket, std::string_view bytes);

std::error_code last_system_error();
[[noreturn]] void refuse_write(const fs::path& file, std::error_code reason = last_system_error());

/// Whether the error is of a disk that is full or broken, which no other asset would escape either.
bool is_disk_failure(const Error& error);

/// The `Error` in a request's reply.
Error error_in(const Json& reply);

}  // namespace sinew::farm
