#include "mechanism/part_names.hpp"

#include <cctype>
#include <string_view>
#include <utility>
#include <vector>

namespace sinew::machine {
namespace {

/// In lower case, split at whatever is no letter and where a capital starts a word.
std::vector<std::string> words_in(const std::string& name) {
    std::vector<std::string> words(1);
    const auto at = [&](std::size_t k) { return static_cast<unsigned char>(name[k]); };
    for (std::size_t k = 0; k < name.size(); ++k) {
        const bool starts = std::isupper(at(k)) && (std::islower(at(k + 1)) || (k > 0 && std::islower(at(k - 1))));
        if ((starts || !std::isalpha(at(k))) && !words.back().empty()) words.emplace_back();
        if (std::isalpha(at(k))) words.back() += static_cast<char>(std::tolower(at(k)));
    }
    return words;
}

bool is_listed(const std::string& word, std::string_view list) {
    return !word.empty() && list.find(' ' + word + ' ') != std::string_view::npos;
}

}  // namespace

std::string family_name(const std::string& name) {
    constexpr std::string_view made_up = " cube cylinder plane sphere torus circle cone box object mesh node ";
    if (is_listed(words_in(name).front(), made_up)) return "";
    const std::size_t end = name.find_last_not_of("0123456789");
    return end != std::string::npos && name[end] == '.' ? name.substr(0, end) : name;
}

std::string role_named(const std::string& name) {
    constexpr std::pair<const char*, std::string_view> roles[] = {
        {"wheel", " wheel wheels tire tyre gear cog "},
        {"rotor", " rotor fan propeller sails blades "},
        {"lid", " lid hatch cover hood bonnet "},
        {"door", " door gate shutter "},
        {"turret", " turret turntable swivel "},
        {"arm", " arm boom jib bucket lever cannon gun "},
        {"drawer", " drawer slider "},
        {"", " frame doorway handle knob hinge wall arch well mount spare axle control "},
    };
    std::string role;
    for (const std::string& word : words_in(name)) {
        for (const auto& [meaning, list] : roles) {
            if (is_listed(word, list)) role = meaning;
        }
    }
    return role;
}

}  // namespace sinew::machine
