// Text from users' files, which may be any bytes, made fit for a terminal or for JSON.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sinew::tools {

/// Each byte that is not valid UTF-8, or that would control the terminal, is shown as \xNN.
std::string printable(std::string_view text);

/// JSON holds only UTF-8, so in a request U+EF80 to U+EFFF stand for the bytes 0x80 to 0xFF. Each undoes the other.
std::string text_from_bytes(std::string_view bytes);
std::string bytes_from_text(std::string_view text);

/// As in "12,480 triangles".
std::string counted(std::size_t count, const std::string& noun);

/// On stderr, and printable. A list is cut short after `most` lines; `rest` ends the line that says so.
void print_line(const char* prefix, const std::string& text);
void print_list(const char* prefix, const std::vector<std::string>& lines, std::size_t most = 8,
                const char* rest = ", which --report lists.");

}  // namespace sinew::tools
