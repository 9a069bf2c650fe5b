#include "skeleton/plausibility/assessment.hpp"

#include <algorithm>

namespace sinew {
namespace {

constexpr std::pair<const char*, bool Stated::*> statements[] = {{"plan", &Stated::plan},
                                                                 {"up", &Stated::up},
                                                                 {"forward", &Stated::forward},
                                                                 {"joints", &Stated::joints},
                                                                 {"omissions", &Stated::omissions}};

}  // namespace

std::vector<std::string> names_of(Stated stated) {
    std::vector<std::string> names;
    for (const auto& [name, member] : statements) {
        if (stated.*member) names.emplace_back(name);
    }
    return names;
}

Stated parse_stated(const std::vector<std::string>& names) {
    Stated stated;
    for (const auto& [name, member] : statements) stated.*member = std::ranges::count(names, name) > 0;
    return stated;
}

}  // namespace sinew
