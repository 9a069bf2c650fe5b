#include "rig/plan.hpp"

#include <algorithm>

namespace sinew {
namespace {

constexpr std::array<std::string_view, 10> plan_spellings{"biped",      "quadruped", "hexapod", "octopod",    "avian",
                                                          "serpentine", "aquatic",   "other",   "mechanical", "none"};
static_assert(plan_spellings.size() == static_cast<std::size_t>(Plan::none) + 1);

}  // namespace

std::string name_of(Plan plan) {
    return std::string(plan_spellings[static_cast<std::size_t>(plan)]);
}

std::optional<Plan> parse_plan(std::string_view name) {
    const auto* const found = std::ranges::find(plan_spellings, name);
    if (found == plan_spellings.end()) return {};
    return static_cast<Plan>(found - plan_spellings.begin());
}

std::vector<std::string> plan_names() {
    return {plan_spellings.begin(), plan_spellings.begin() + creature_plans.size()};
}

}  // namespace sinew
