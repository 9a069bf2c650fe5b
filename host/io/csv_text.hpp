// The cells of CSV files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// Quoted where it must be. Text that a spreadsheet would run as a formula gets an apostrophe before it.
std::string text_cell(std::string_view text);

/// A semicolon, a tab or a comma, if the line has one outside quotes; else a space.
char separator_in(std::string_view line);

/// Without their quotes, the spaces around them, and the apostrophe of `text_cell`.
std::vector<std::string> cells_of(std::string_view line, char separator);

}  // namespace sinew
