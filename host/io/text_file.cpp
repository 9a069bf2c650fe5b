#include "io/text_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "io/encodings.hpp"
#include "io/input_file.hpp"
#include "io/naming_file.hpp"

namespace sinew {

std::optional<double> number_in(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    double value = 0;
    const auto [stop, failure] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (failure != std::errc() || stop != word.data() + word.size() || !std::isfinite(value)) return std::nullopt;
    return value;
}

TextFile::TextFile(std::filesystem::path file)
    : file_(std::move(file)),
      bytes_(naming_file(file_, [&] { return without_byte_order_mark(read_file(file_)); })),
      lines_(bytes_.data) {}

std::optional<std::string_view> TextFile::next_line() {
    while (lines_.next()) {
        if (lines_.line().starts_with('#')) continue;
        if (!is_utf8(lines_.line())) refuse("is not UTF-8 text", "Save the file as UTF-8.");
        return lines_.untrimmed();
    }
    return std::nullopt;
}

float TextFile::number(std::string_view word) const {
    constexpr double largest = 1e18;  // Its square fits a float.
    const std::optional<double> value = number_in(word);
    if (!value || std::abs(*value) > largest) {
        refuse(fmt::format("has \"{:.40}\" where a number belongs", word), "Write a finite number, such as 0.25.");
    }
    return static_cast<float>(*value);
}

std::size_t TextFile::vertex(std::string_view word, std::size_t count) const {
    const double value = number_in(word).value_or(-1);
    if (value < 0 || value >= static_cast<double>(count) || value != std::floor(value)) {
        refuse(fmt::format("names the vertex \"{:.40}\", and the mesh has {}", word, count),
               "Number the vertices from 0, in the mesh's own order.");
    }
    return static_cast<std::size_t>(value);
}

void TextFile::refuse(const std::string& cause, const std::string& remedy) const {
    refuse_input(file_, fmt::format("line {} {}", lines_.number(), cause), remedy);
}

}  // namespace sinew
