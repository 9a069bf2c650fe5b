// Body plans, which docs/skeletons.md describes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/enum_set.hpp"

namespace sinew {

/// `other` is a creature that follows no template, and `none` is a thing that is neither creature nor mechanism.
enum class Plan : std::uint8_t {
    biped,
    quadruped,
    hexapod,
    octopod,
    avian,
    serpentine,
    aquatic,
    other,
    mechanical,
    none
};
using Plans = EnumSet<Plan>;

inline constexpr std::array creature_plans{Plan::biped, Plan::quadruped,  Plan::hexapod, Plan::octopod,
                                           Plan::avian, Plan::serpentine, Plan::aquatic, Plan::other};

constexpr bool is_creature(Plan plan) {
    return plan <= Plan::other;
}

/// As options, files and reports spell it.
std::string name_of(Plan plan);
std::optional<Plan> parse_plan(std::string_view name);

/// Those of `creature_plans`.
std::vector<std::string> plan_names();

}  // namespace sinew
