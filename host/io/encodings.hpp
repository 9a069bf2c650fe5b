// The ways in which files spell text and data.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/bytes.hpp"

namespace sinew {

/// A text file without its byte-order mark, and in UTF-8 if it was in UTF-16.
Bytes without_byte_order_mark(const Bytes& file);

bool is_utf8(std::string_view text);

/// Valid UTF-8 stays as it is. Any other byte is read as Latin-1.
std::string as_utf8(std::string_view text);

/// ASCII letters only.
std::string lower_case(std::string text);

std::string percent_decoded(std::string_view uri);
std::string to_base64(std::string_view data);
std::optional<std::string> from_base64(std::string_view text);

/// The media type of an image that glTF or its extensions can hold, by its first bytes; else empty.
std::string image_media_type(std::string_view image);

}  // namespace sinew
