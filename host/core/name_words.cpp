#include "core/name_words.hpp"

namespace sinew {

std::vector<std::string> name_words(std::string_view name) {
    enum Kind { separator, digit, lower, upper };
    const auto kind_at = [&](std::size_t at) {
        const char c = at < name.size() ? name[at] : ' ';
        if (c >= '0' && c <= '9') return digit;
        if (c >= 'a' && c <= 'z') return lower;
        return c >= 'A' && c <= 'Z' ? upper : separator;
    };
    std::vector<std::string> words;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const Kind before = at == 0 ? separator : kind_at(at - 1), kind = kind_at(at);
        if (kind == separator) continue;
        const bool continues =
            before == upper ? kind == lower || (kind == upper && kind_at(at + 1) != lower) : kind == before;
        if (!continues) words.emplace_back();
        words.back() += kind == upper ? static_cast<char>(name[at] - 'A' + 'a') : name[at];
    }
    return words;
}

}  // namespace sinew
