// The words in a node's or joint's name.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// Lower-case words, split at non-letters and at camel-case boundaries. The last may be empty.
inline std::vector<std::string> split_words(const std::string& name) {
    std::vector<std::string> words(1);
    const auto at = [&](std::size_t k) { return static_cast<unsigned char>(name[k]); };
    for (std::size_t k = 0; k < name.size(); ++k) {
        const bool starts = std::isupper(at(k)) && (std::islower(at(k + 1)) || (k > 0 && std::islower(at(k - 1))));
        if ((starts || !std::isalpha(at(k))) && !words.back().empty()) words.emplace_back();
        if (std::isalpha(at(k))) words.back() += static_cast<char>(std::tolower(at(k)));
    }
    return words;
}

/// Whether a name such as "heelIK.l" or "hand_ctrl" contains one of the lower-case `words` as a whole word.
inline bool name_has_word(const std::string& name, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(split_words(name),
                               [&](std::string_view word) { return std::ranges::count(words, word) > 0; });
}

}  // namespace sinew
