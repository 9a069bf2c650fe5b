// Text files that are read a line at a time, with errors that say where.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "io/text_lines.hpp"

namespace sinew {

/// Nothing unless all of the word is one finite number.
std::optional<double> number_in(std::string_view word);

/// UTF-8, or UTF-16 with a byte-order mark. Takes any line ending, and skips blank lines and those that start with #.
class TextFile {
public:
    explicit TextFile(std::filesystem::path file);

    /// Nothing at the end of the file.
    std::optional<std::string_view> next_line();

    /// Each refuses any other word.
    [[nodiscard]] float number(std::string_view word) const;
    [[nodiscard]] std::size_t vertex(std::string_view word, std::size_t count) const;

    /// `cause` follows "line 7", as in "has no name".
    [[noreturn]] void refuse(const std::string& cause, const std::string& remedy) const;

private:
    std::filesystem::path file_;
    Bytes bytes_;
    TextLines lines_;
};

}  // namespace sinew
