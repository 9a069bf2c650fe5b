// What the program says on stderr.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sinew/error.hpp"
#include "sinew/report.hpp"

namespace sinew::cli {

/// The bytes in the character that starts `text`, or 0 if it is not valid UTF-8 or would steer the terminal.
std::size_t printable_length(std::string_view text);

/// Names come from files, so each byte that is not plain text is shown as \xNN.
std::string printable(std::string_view text);

/// As in "12,480 triangles".
std::string counted(std::size_t count, const std::string& noun);

/// Each makes its text printable. A long list is cut short.
void print_line(const char* prefix, const std::string& text);
void print_list(const char* prefix, const std::vector<std::string>& lines);

void print_summary(const Report& report);
void print_error(const Error& error);

}  // namespace sinew::cli
