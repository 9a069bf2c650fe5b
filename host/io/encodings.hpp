// Encodings of text and data: UTF-8 and UTF-16 through utfcpp, URIs through uriparser, and base64 through Boost.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "io/bytes.hpp"

namespace sinew {

/// A text file without its byte-order mark, and in UTF-8 if the mark said UTF-16.
Bytes without_byte_order_mark(const Bytes& file);

bool is_utf8(std::string_view text);

/// With U+FFFD in the place of each sequence that is not UTF-8.
std::string as_utf8(std::string_view text);

/// ASCII letters only.
std::string lower_case(std::string text);

/// A % that starts no escape stays as it is. A query writes each space as a plus.
std::string percent_decoded(std::string uri, bool plus_is_space = false);
std::string percent_encoded(const std::string& bytes);

std::string to_base64(std::string_view data);

/// Line breaks and spaces are skipped. Nothing if the text has any other character that is not base64.
std::optional<std::string> from_base64(std::string text);

/// A number as it lies in memory, which is little-endian.
template <typename Number>
std::string raw_bytes(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// The inverse. Bytes past the end count as zero.
template <typename Number>
Number number_at(std::string_view data, std::size_t at) {
    Number number{};
    if (at < data.size()) std::memcpy(&number, &data[at], std::min(sizeof number, data.size() - at));
    return number;
}

/// The media type of an image that glTF or its extensions can hold, by its first bytes; else empty.
std::string image_media_type(std::string_view image);

}  // namespace sinew
