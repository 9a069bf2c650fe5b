#include "io/csv_text.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "io/encodings.hpp"
#include "io/text_file.hpp"

namespace sinew {
namespace {

bool starts_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of("' ");
    return first != std::string_view::npos && std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

}  // namespace

std::string text_cell(std::string_view text) {
    std::string cell = (starts_formula(text) ? "'" : "") + as_utf8(text);
    if (cell.find_first_of(",;\"\t\r\n#") == std::string::npos) return cell;
    return (std::ostringstream() << std::quoted(cell, '"', '"')).str();
}

char separator_in(std::string_view line) {
    std::string outside;
    bool quoted = false;
    for (const char letter : line) {
        quoted = quoted != (letter == '"');
        if (!quoted) outside += letter;
    }
    // A comma beside either of the others is a decimal comma.
    for (const char separator : {';', '\t', ','}) {
        if (outside.find(separator) != std::string::npos) return separator;
    }
    return ' ';
}

std::vector<std::string> cells_of(std::string_view line, char separator) {
    std::vector<std::string> cells;
    if (separator == ' ') {
        for (const std::string_view word : words_of(line)) cells.emplace_back(word);
        return cells;
    }
    cells.emplace_back();
    bool quoted = false;
    for (std::size_t k = 0; k < line.size(); ++k) {
        if (line[k] == '"') {
            if (!quoted && k > 0 && line[k - 1] == '"') cells.back() += '"';
            quoted = !quoted;
        } else if (line[k] == separator && !quoted) {
            cells.emplace_back();
        } else {
            cells.back() += line[k];
        }
    }
    for (std::string& cell : cells) {
        cell.erase(cell.find_last_not_of(' ') + 1).erase(0, cell.find_first_not_of(' '));
        if (cell.starts_with('\'') && starts_formula(cell)) cell.erase(0, 1);
    }
    return cells;
}

}  // namespace sinew
