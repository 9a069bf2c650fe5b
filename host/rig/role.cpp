#include "rig/role.hpp"

#include <algorithm>
#include <charconv>

namespace sinew {
namespace {

enum class Sides { none, both, either };

struct RoleForm {
    std::string_view stem;
    int numbers;
    Sides sides;
};

/// In the order of `BodyPart`.
constexpr RoleForm role_forms[] = {
    {"", 0, Sides::none},         {"other", 0, Sides::none},      {"hips", 0, Sides::none},
    {"spine", 1, Sides::none},    {"neck", 1, Sides::none},       {"head", 0, Sides::none},
    {"jaw", 0, Sides::none},      {"tail", 1, Sides::none},       {"trunk", 1, Sides::none},
    {"dorsal", 1, Sides::none},   {"eye", 0, Sides::both},        {"ear", 1, Sides::both},
    {"clavicle", 0, Sides::both}, {"upper_arm", 0, Sides::both},  {"forearm", 0, Sides::both},
    {"hand", 0, Sides::both},     {"paw", 0, Sides::both},        {"thumb", 1, Sides::both},
    {"index", 1, Sides::both},    {"middle", 1, Sides::both},     {"ring", 1, Sides::both},
    {"little", 1, Sides::both},   {"thigh", 0, Sides::both},      {"shin", 0, Sides::both},
    {"foot", 0, Sides::both},     {"toe", 0, Sides::both},        {"leg", 2, Sides::both},
    {"claw", 1, Sides::both},     {"antenna", 1, Sides::both},    {"wing", 1, Sides::both},
    {"hindwing", 1, Sides::both}, {"feather", 1, Sides::both},    {"fin", 2, Sides::both},
    {"fluke", 1, Sides::both},    {"tentacle", 2, Sides::either}, {"branch", 2, Sides::either},
    {"limb", 2, Sides::either},   {"chain", 2, Sides::none},      {"hair", 2, Sides::none},
    {"cape", 2, Sides::none},     {"skirt", 2, Sides::none},      {"belt", 2, Sides::none},
    {"belly", 0, Sides::none},    {"ribs", 0, Sides::none},       {"pelvis", 0, Sides::both},
    {"socket", 0, Sides::both},   {"scenery", 0, Sides::none},
};
static_assert(std::size(role_forms) == static_cast<std::size_t>(BodyPart::scenery) + 1);

bool is_of_creature(BodyPart part) {
    return part > BodyPart::other && part < BodyPart::scenery;
}

}  // namespace

std::string name_of(BodyPart part) {
    return std::string(role_forms[static_cast<std::size_t>(part)].stem);
}

std::string Role::text() const {
    std::string role = name_of(part);
    for (const int count : {pair, number}) {
        if (count > 0) role.append("_").append(std::to_string(count));
    }
    return side == 0 ? role : role + (side == left_side ? "_l" : "_r");
}

Role parse_role(std::string_view text) {
    constexpr std::size_t most_digits = 4;
    Role role;
    if (text.ends_with("_l") || text.ends_with("_r")) {
        role.side = text.back() == 'l' ? left_side : right_side;
        text.remove_suffix(2);
    }
    for (int* count : {&role.number, &role.pair}) {
        const std::size_t mark = text.find_last_not_of("0123456789"), digits = text.size() - mark - 1;
        if (mark == std::string_view::npos || text[mark] != '_' || digits == 0 || digits > most_digits) break;
        std::from_chars(text.data() + mark + 1, text.data() + text.size(), *count);
        text = text.substr(0, mark);
    }
    const RoleForm* const form = std::ranges::find(role_forms, text, &RoleForm::stem);
    if (form == std::end(role_forms)) return {BodyPart::other, role.side};
    role.part = static_cast<BodyPart>(form - role_forms);
    return role;
}

bool is_role(std::string_view text) {
    const Role role = parse_role(text);
    const RoleForm& form = role_forms[static_cast<std::size_t>(role.part)];
    return is_of_creature(role.part) && (role.number > 0) == (form.numbers > 0) &&
           (role.pair > 0) == (form.numbers > 1) && role.text() == text &&
           (form.sides == Sides::either || (role.side == 0) == (form.sides == Sides::none));
}

std::vector<std::string> sample_roles() {
    std::vector<std::string> roles;
    for (const RoleForm& form : role_forms) {
        const auto part = static_cast<BodyPart>(&form - role_forms);
        for (const int side : {0, left_side, right_side}) {
            const std::string role = Role{part, side, form.numbers > 0 ? 1 : 0, form.numbers > 1 ? 1 : 0}.text();
            if (is_role(role)) roles.push_back(role);
        }
    }
    return roles;
}

int find_joint(const Skeleton& skeleton, Role role) {
    return joint_with_role(skeleton, role.text());
}

int joint_with_role(const Skeleton& skeleton, const std::string& role) {
    const auto found = std::ranges::find(skeleton.joints, role, &Joint::role);
    return role.empty() || found == skeleton.joints.end() ? -1 : static_cast<int>(found - skeleton.joints.begin());
}

}  // namespace sinew
