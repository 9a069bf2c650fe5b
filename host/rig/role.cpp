#include "rig/role.hpp"

#include <algorithm>
#include <string_view>

namespace sinew {
namespace {

enum class Sides { none, both, either };

struct RoleForm {
    std::string_view stem;
    std::size_t numbers;
    Sides sides;
};

constexpr RoleForm role_forms[] = {
    {"hips", 0, Sides::none},     {"spine", 1, Sides::none},    {"neck", 1, Sides::none},
    {"head", 0, Sides::none},     {"jaw", 0, Sides::none},      {"tail", 1, Sides::none},
    {"trunk", 1, Sides::none},    {"dorsal", 1, Sides::none},   {"eye", 0, Sides::both},
    {"ear", 1, Sides::both},      {"clavicle", 0, Sides::both}, {"upper_arm", 0, Sides::both},
    {"forearm", 0, Sides::both},  {"hand", 0, Sides::both},     {"paw", 0, Sides::both},
    {"thumb", 1, Sides::both},    {"index", 1, Sides::both},    {"middle", 1, Sides::both},
    {"ring", 1, Sides::both},     {"little", 1, Sides::both},   {"thigh", 0, Sides::both},
    {"shin", 0, Sides::both},     {"foot", 0, Sides::both},     {"toe", 0, Sides::both},
    {"leg", 2, Sides::both},      {"claw", 1, Sides::both},     {"antenna", 1, Sides::both},
    {"wing", 1, Sides::both},     {"hindwing", 1, Sides::both}, {"feather", 1, Sides::both},
    {"fin", 2, Sides::both},      {"fluke", 1, Sides::both},    {"tentacle", 2, Sides::either},
    {"branch", 2, Sides::either}, {"limb", 2, Sides::either},   {"chain", 2, Sides::none},
    {"belly", 0, Sides::none},    {"ribs", 0, Sides::none},     {"pelvis", 0, Sides::both},
};

}  // namespace

std::string RoleParts::text() const {
    std::string role = stem;
    for (const int number : numbers) role.append("_").append(std::to_string(number));
    return role + side;
}

std::string RoleParts::chain() const {
    RoleParts shorter = *this;
    if (!shorter.numbers.empty()) shorter.numbers.pop_back();
    return shorter.text();
}

bool RoleParts::is_finger() const {
    return stem == "thumb" || stem == "index" || stem == "middle" || stem == "ring" || stem == "little";
}

RoleParts split_role(const std::string& role) {
    constexpr std::size_t most_digits = 4;
    RoleParts parts{role};
    if (role.ends_with("_l") || role.ends_with("_r")) {
        parts.side = role.substr(role.size() - 2);
        parts.stem.resize(role.size() - 2);
    }
    for (;;) {
        const std::size_t mark = parts.stem.find_last_not_of("0123456789"), digits = parts.stem.size() - mark - 1;
        if (mark == std::string::npos || parts.stem[mark] != '_' || digits == 0 || digits > most_digits) return parts;
        parts.numbers.insert(parts.numbers.begin(), std::stoi(parts.stem.substr(mark + 1)));
        parts.stem.resize(mark);
    }
}

bool is_role(const std::string& role) {
    const RoleParts parts = split_role(role);
    const RoleForm* const form = std::ranges::find(role_forms, std::string_view(parts.stem), &RoleForm::stem);
    return form != std::end(role_forms) && form->numbers == parts.numbers.size() && parts.text() == role &&
           std::ranges::count(parts.numbers, 0) == 0 &&
           (form->sides == Sides::either || parts.side.empty() == (form->sides == Sides::none));
}

std::vector<std::string> sample_roles() {
    std::vector<std::string> roles;
    for (const RoleForm& form : role_forms) {
        const std::string role = RoleParts{std::string(form.stem), std::vector(form.numbers, 1)}.text();
        if (form.sides != Sides::both) roles.push_back(role);
        if (form.sides != Sides::none) roles.insert(roles.end(), {role + "_l", role + "_r"});
    }
    return roles;
}

std::string mirrored_role(const std::string& role) {
    std::string image = role;
    if (role.ends_with("_l")) image.back() = 'r';
    if (role.ends_with("_r")) image.back() = 'l';
    return image;
}

int joint_with_role(const Skeleton& skeleton, const std::string& role) {
    const auto found = std::ranges::find(skeleton.joints, role, &Joint::role);
    return role.empty() || found == skeleton.joints.end() ? -1 : static_cast<int>(found - skeleton.joints.begin());
}

}  // namespace sinew
