// The records of an FBX file, as far as they must be seen before Assimp reads it.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "io/bytes.hpp"

namespace sinew {

struct FbxProperty {
    char type = 0;
    std::size_t at = 0, size = 0;  ///< Where its data is stored, in bytes.
    std::size_t unpacked = 0;      ///< The bytes that an array claims to have.
    bool deflated = false;
};

/// A little-endian number of `size` bytes, at most eight. Bytes past the end count as zero.
std::size_t field_at(std::string_view data, std::size_t at, std::size_t size);

bool is_binary_fbx(std::string_view start);

/// Refuses a binary file that is cut short, or whose top-level records do not follow one another.
void check_binary_fbx(std::string_view data);

/// Visits the records of a binary file at every depth, with their first few properties. It stops in silence at damage.
void each_fbx_record(std::string_view file,
                     const std::function<void(std::string_view, std::span<const FbxProperty>)>& visit);

/// Assimp knows a bone only by its name, which FBX lets any other object have too. So in a binary or text file, each
/// bone whose name is shared gets a mark of its own.
Bytes with_bones_told_apart(const Bytes& file, bool binary);

/// A node's name, as Assimp gives it, without that mark.
std::string without_bone_mark(const std::string& name);

}  // namespace sinew
