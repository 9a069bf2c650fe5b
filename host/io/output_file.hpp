// Files that appear whole or not at all, even across a power cut. Failures are `Error`s that name the output.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace sinew {

/// Whether the two name one file, through any symbolic or hard link. Neither need exist.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Refuses an output that cannot be written, or that is one of `inputs`. Changes nothing.
void check_output(const std::filesystem::path& file, std::span<const std::filesystem::path> inputs = {});

/// Writes the parts one after another. A symbolic link is followed, and a file that is replaced keeps its permissions.
void write_file(const std::filesystem::path& file, std::span<const std::string_view> parts);
void write_file(const std::filesystem::path& file, std::string_view content);

}  // namespace sinew
