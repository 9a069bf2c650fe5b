#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

inline bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n' || letter == '\x1A';
}

inline std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// Removes the first word from `text`. Empty when there is none.
inline std::string_view take_word(std::string_view& text) {
    const auto* first = std::ranges::find_if_not(text, is_blank);
    const auto* last = std::find_if(first, text.end(), is_blank);
    text = {last, text.end()};
    return {first, last};
}

inline std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    for (std::string_view word; !(word = take_word(text)).empty();) words.push_back(word);
    return words;
}

inline std::size_t count_words(std::string_view text) {
    std::size_t count = 0;
    while (!take_word(text).empty()) ++count;
    return count;
}

/// Walks the lines that are not blank, trimmed, whether they end in LF, CRLF or CR.
class TextLines {
public:
    explicit TextLines(std::string_view text) : rest_(text) {}

    bool next() {
        for (line_ = {}; line().empty() && !rest_.empty(); ++number_) {
            line_ = {rest_.begin(), std::ranges::find_if(rest_, [](char it) { return it == '\n' || it == '\r'; })};
            rest_.remove_prefix(line_.size());
            unfinished_ = rest_.empty();
            rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : !unfinished_);
        }
        return !line().empty();
    }
    [[nodiscard]] std::string_view line() const { return trimmed(line_); }
    [[nodiscard]] std::string_view untrimmed() const { return line_; }
    [[nodiscard]] std::string_view rest() const { return rest_; }
    [[nodiscard]] std::size_t number() const { return number_; }
    [[nodiscard]] bool unfinished() const { return unfinished_; }  ///< The text ends with no line end.

private:
    std::string_view rest_, line_;
    std::size_t number_ = 0;
    bool unfinished_ = false;
};

/// Those lines, each ending in LF.
inline std::string tidy_lines(std::string_view text) {
    std::string tidy;
    tidy.reserve(text.size() + 1);
    for (TextLines lines(text); lines.next();) tidy.append(lines.line()).push_back('\n');
    return tidy;
}

}  // namespace sinew
