// The words in a node's or joint's name.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// The words and numbers of a name, in lower case: "Bip01_LUpperArm.2" has bip, 01, l, upper, arm and 2.
std::vector<std::string> name_words(std::string_view name);

/// Whether a name such as "heelIK.l" or "hand_ctrl" contains one of the lower-case `words` as a whole word.
inline bool name_has_word(const std::string& name, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(name_words(name),
                               [&](std::string_view word) { return std::ranges::count(words, word) > 0; });
}

}  // namespace sinew
