#include "io/encodings.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

namespace sinew {
namespace {

constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

unsigned byte_at(std::string_view text, std::size_t index) {
    return index < text.size() ? static_cast<unsigned char>(text[index]) : 0U;
}

void append_utf8(std::string& text, unsigned code) {
    constexpr std::array<unsigned, 4> lead{0x00, 0xC0, 0xE0, 0xF0};
    const int trailing = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    text += static_cast<char>(lead[trailing] | code >> 6 * trailing);
    for (int k = trailing - 1; k >= 0; --k) text += static_cast<char>(0x80 | (code >> 6 * k & 0x3F));
}

/// The length of the UTF-8 sequence that `text` begins with, or 0 if it is not valid.
std::size_t sequence_length(std::string_view text) {
    const unsigned lead = byte_at(text, 0), next = byte_at(text, 1);
    if (lead < 0x80) return 1;
    const bool overlong = lead < 0xC2 || (lead == 0xE0 && next < 0xA0) || (lead == 0xF0 && next < 0x90);
    const bool unassignable = lead > 0xF4 || (lead == 0xED && next >= 0xA0) || (lead == 0xF4 && next >= 0x90);
    if (overlong || unassignable) return 0;
    const std::size_t size = 2 + (lead >= 0xE0) + (lead >= 0xF0);
    for (std::size_t k = 1; k < size; ++k) {
        if ((byte_at(text, k) & 0xC0) != 0x80) return 0;
    }
    return size;
}

}  // namespace

Bytes without_byte_order_mark(const Bytes& file) {
    if (file.data.starts_with("\xEF\xBB\xBF")) return file.slice(3);
    const bool big_endian = file.data.starts_with("\xFE\xFF");
    if (!big_endian && !file.data.starts_with("\xFF\xFE")) return file;
    const auto unit = [&](std::size_t at) {
        return byte_at(file.data, at + big_endian) | byte_at(file.data, at + !big_endian) << 8;
    };
    std::string text;
    for (std::size_t at = 2; at + 1 < file.data.size(); at += 2) {
        unsigned code = unit(at);
        if ((code & 0xFC00) == 0xD800 && (unit(at + 2) & 0xFC00) == 0xDC00) {
            at += 2;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        append_utf8(text, code);
    }
    return bytes_of(std::move(text));
}

std::string as_utf8(std::string_view text) {
    std::string valid;
    valid.reserve(text.size());
    while (!text.empty()) {
        const std::size_t size = sequence_length(text);
        if (size == 0) append_utf8(valid, byte_at(text, 0));
        valid += text.substr(0, size);
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return valid;
}

bool is_utf8(std::string_view text) {
    return as_utf8(text) == text;
}

std::string lower_case(std::string text) {
    for (char& letter : text) {
        if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    }
    return text;
}

std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        const char* digits = uri.data() + at + 1;
        unsigned char code = 0;
        const bool escaped =
            uri[at] == '%' && at + 2 < uri.size() && std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        text += escaped ? static_cast<char>(code) : uri[at];
        if (escaped) at += 2;
    }
    return text;
}

std::string to_base64(std::string_view data) {
    std::string text((data.size() + 2) / 3 * 4, '=');
    for (std::size_t at = 0; at < data.size(); at += 3) {
        const unsigned group = byte_at(data, at) << 16 | byte_at(data, at + 1) << 8 | byte_at(data, at + 2);
        for (std::size_t k = 0; k < 4 && at + k <= data.size(); ++k) {
            text[at / 3 * 4 + k] = base64_digits[group >> (18 - 6 * k) & 63];
        }
    }
    return text;
}

std::optional<std::string> from_base64(std::string_view text) {
    std::array<int, 256> values{};
    values.fill(-1);
    for (int k = 0; k < 64; ++k) values[byte_at(base64_digits, k)] = k;
    std::string data;
    data.reserve(text.size() / 4 * 3 + 2);
    unsigned pending = 0, bits = 0;
    for (const char digit : text) {
        const int value = values[static_cast<unsigned char>(digit)];
        if (value < 0 && digit != '=' && digit != '\n' && digit != '\r' && digit != ' ') return std::nullopt;
        if (value < 0) continue;
        pending = pending << 6 | value;
        bits += 6;
        if (bits < 8) continue;
        bits -= 8;
        data += static_cast<char>(pending >> bits);
    }
    return data;
}

std::string image_media_type(std::string_view image) {
    const auto has = [&](std::size_t at, std::string_view mark) {
        return image.size() > at && image.substr(at).starts_with(mark);
    };
    if (has(0, "\x89PNG")) return "image/png";
    if (has(0, "\xFF\xD8\xFF")) return "image/jpeg";
    if (has(0, "RIFF") && has(8, "WEBP")) return "image/webp";
    if (has(0, "\xABKTX 20")) return "image/ktx2";
    if (has(4, "ftypavif")) return "image/avif";
    if (has(0, "DDS ")) return "image/vnd-ms.dds";
    return {};
}

}  // namespace sinew
