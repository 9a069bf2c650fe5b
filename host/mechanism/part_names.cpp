#include "mechanism/part_names.hpp"

#include <string_view>
#include <utility>
#include <vector>
#include "core/name_words.hpp"

namespace sinew::machine {
namespace {

bool is_listed(const std::string& word, std::string_view list) {
    return !word.empty() && list.find(' ' + word + ' ') != std::string_view::npos;
}

}  // namespace

std::string family_name(const std::string& name) {
    constexpr std::string_view default_names = " cube cylinder plane sphere torus circle cone box object mesh node ";
    if (is_listed(split_words(name).front(), default_names)) return "";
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
    for (const std::string& word : split_words(name)) {
        for (const auto& [meaning, list] : roles) {
            if (is_listed(word, list)) role = meaning;
        }
    }
    return role;
}

}  // namespace sinew::machine
