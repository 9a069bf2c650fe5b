// Files that appear whole or not at all, even across a power cut. Failures are `Error`s that name the output.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "kernels/descriptor.hpp"

namespace sinew {

/// Whether the two name one file, through any symbolic or hard link. Neither need exist.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Refuses an output that cannot be written, or that is one of `inputs`. Changes nothing.
void check_output(const std::filesystem::path& file, std::span<const std::filesystem::path> inputs = {});

/// A file with no name, in an output's folder, whose parts are on the disk. It vanishes unless it is used.
struct Draft {
    Descriptor file;
    std::vector<Bytes> parts;
};

/// Writes what `file` will probably hold, so that the wait for the disk can overlap other work. If that cannot be
/// done, the draft is empty.
Draft draft_of(const std::filesystem::path& file, std::vector<Bytes> parts);

/// Writes the parts one after another. A symbolic link is followed, and a file that is replaced keeps its permissions.
/// A part that the draft has in the same place is not written again.
void write_file(const std::filesystem::path& file, std::span<const std::string_view> parts, Draft draft = {});
void write_file(const std::filesystem::path& file, std::string_view content);

}  // namespace sinew
