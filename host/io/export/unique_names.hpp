#pragma once

#include <algorithm>
#include <map>
#include <string>

namespace sinew {

/// Hands out each name once. A name that is taken gains a number.
class UniqueNames {
public:
    std::string claim(const std::string& wanted) {
        std::string name = wanted;
        while (!uses_.try_emplace(name, 1).second) name = wanted + '_' + std::to_string(++uses_[wanted]);
        return name;
    }

private:
    std::map<std::string, int> uses_;
};

/// Only ASCII letters, digits and underscores, and no digit first.
inline std::string identifier_for(std::string name) {
    const auto digit = [](char c) { return c >= '0' && c <= '9'; };
    const auto odd = [&](char c) { return !digit(c) && (c < 'a' || c > 'z') && (c < 'A' || c > 'Z'); };
    std::ranges::replace_if(name, odd, '_');
    return name.empty() || digit(name[0]) ? '_' + name : name;
}

/// The name without control characters, or `otherwise` if it is empty.
inline std::string name_or(std::string name, const std::string& otherwise) {
    std::ranges::replace_if(name, [](unsigned char c) { return c < ' '; }, '_');
    return name.empty() ? otherwise : name;
}

}  // namespace sinew
