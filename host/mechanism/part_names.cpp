#include "mechanism/part_names.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>
#include "core/name_words.hpp"

namespace sinew::mechanism {
namespace {

/// In the order of `PartRole`.
constexpr std::array<std::string_view, 16> role_names{"",     "wheel", "steer",  "rotor",  "hand", "lid",
                                                      "door", "ball",  "drawer", "turret", "arm",  "piston",
                                                      "rod",  "hinge", "slider", "fixed"};

bool is_listed(const std::string& word, std::string_view list) {
    return list.find(' ' + word + ' ') != std::string_view::npos;
}

}  // namespace

std::string name_of(PartRole role) {
    return std::string(role_names[static_cast<std::size_t>(role)]);
}

PartRole parse_part_role(const std::string& name) {
    const auto* const found = std::ranges::find(role_names, name);
    return found == role_names.end() ? PartRole::none : static_cast<PartRole>(found - role_names.begin());
}

std::string family_name(const std::string& name) {
    constexpr std::string_view default_names = " cube cylinder plane sphere torus circle cone box object mesh node ";
    const std::vector<std::string> words = name_words(name);
    const auto first = std::ranges::find_if(words, [](const std::string& word) { return word[0] > '9'; });
    if (first != words.end() && is_listed(*first, default_names)) return "";
    const std::size_t end = name.find_last_not_of("0123456789");
    return end != std::string::npos && name[end] == '.' ? name.substr(0, end) : name;
}

PartRole role_named(const std::string& name) {
    constexpr std::pair<PartRole, std::string_view> roles[] = {
        {PartRole::wheel, " wheel wheels tire tyre gear cog "},
        {PartRole::rotor, " rotor fan propeller sails blades "},
        {PartRole::lid, " lid hatch cover hood bonnet "},
        {PartRole::door, " door gate shutter "},
        {PartRole::turret, " turret turntable swivel "},
        {PartRole::arm, " arm boom jib bucket lever cannon gun "},
        {PartRole::drawer, " drawer slider "},
        {PartRole::none, " frame doorway handle knob hinge wall arch well mount spare axle control "},
    };
    PartRole role = PartRole::none;
    for (const std::string& word : name_words(name)) {
        for (const auto& [meaning, list] : roles) {
            if (is_listed(word, list)) role = meaning;
        }
    }
    return role;
}

}  // namespace sinew::mechanism
