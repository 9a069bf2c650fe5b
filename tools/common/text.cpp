#include "tools/common/text.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include <algorithm>
#include <cstdio>

namespace sinew::tools {
namespace {

/// The bytes in the character that starts `text`, or 0 if it is not printable.
std::size_t printable_length(std::string_view text) {
    const char* end = text.data();
    try {
        const char32_t code = utf8::next(end, text.data() + text.size());
        const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
        const bool reorders_lines = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
        return control || reorders_lines ? 0 : end - text.data();
    } catch (const utf8::exception&) {
        return 0;
    }
}

bool starts_with_stand_in(std::string_view text) {
    return text.size() >= 3 && (text.starts_with("\xEE\xBE") || text.starts_with("\xEE\xBF"));
}

}  // namespace

std::string printable(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        const std::size_t length = printable_length(text);
        shown += text.substr(0, length);
        if (length == 0) shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        text.remove_prefix(length > 0 ? length : 1);
    }
    return shown;
}

std::string text_from_bytes(std::string_view bytes) {
    std::string text;
    while (!bytes.empty()) {
        const auto byte = static_cast<unsigned char>(bytes[0]);
        const std::size_t length = byte < 0x80 ? 1 : (starts_with_stand_in(bytes) ? 0 : printable_length(bytes));
        text += bytes.substr(0, length);
        if (length == 0) text += {'\xEE', static_cast<char>(0xBC | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text;
}

std::string bytes_from_text(std::string_view text) {
    std::string bytes;
    while (!text.empty()) {
        const bool stands_in = starts_with_stand_in(text);
        bytes += stands_in ? static_cast<char>((text[1] & 3) << 6 | (text[2] & 0x3F)) : text[0];
        text.remove_prefix(stands_in ? 3 : 1);
    }
    return bytes;
}

std::string counted(std::size_t count, const std::string& noun) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
    return digits + " " + noun + (count == 1 ? "" : "s");
}

void print_line(const char* prefix, const std::string& text) {
    std::fprintf(stderr, "%s%s\n", prefix, printable(text).c_str());
}

void print_list(const char* prefix, const std::vector<std::string>& lines, std::size_t most, const char* rest) {
    for (std::size_t k = 0; k < std::min(lines.size(), most); ++k) print_line(prefix, lines[k]);
    if (lines.size() > most) print_line("        ", "and " + std::to_string(lines.size() - most) + " more" + rest);
}

}  // namespace sinew::tools
