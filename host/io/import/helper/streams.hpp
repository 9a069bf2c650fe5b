// Numbers and runs of data out of a skimmed file.
#pragma once

#include <functional>
#include <string_view>

#include "io/skim.hpp"

namespace sinew {

/// A little-endian number of `size` bytes, at most eight. Bytes past the end count as zero.
std::size_t field_at(std::string_view data, std::size_t at, std::size_t size);
std::size_t field_at(const Skim& file, std::size_t at, std::size_t size);

/// The decimal number that `text` begins with, or else 0.
std::size_t leading_number(std::string_view text);

/// Each call gives the next block, which is valid until the one after. An empty one is the end.
using Stream = std::function<std::string_view()>;

/// Part of a file, which must outlive the stream and be put to no other use meanwhile.
Stream stored(const Skim& file, std::size_t from, std::size_t size);

/// What raw Deflate data holds, up to `most` bytes. It ends in silence at damage.
Stream inflated(Stream packed, std::size_t most);

/// Cuts text before each `starter`. A run of more than 64 KiB may come in pieces, and only its first has the starter.
void each_run(const Stream& text, char starter, const std::function<void(std::string_view)>& visit);

}  // namespace sinew
