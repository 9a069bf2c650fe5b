// Written by `python3 -m tools.train confidence`.
#pragma once

#include "skeleton/plausibility/doubts.hpp"

namespace sinew {

inline constexpr float usual_log_odds = 4.04F;

// clang-format off
inline constexpr DoubtTerm doubt_terms[] = {
    {Doubt::wrong_plan, 5.07F, 0.221F},
    {Doubt::wrong_facing, 2.19F, 0.041F},
    {Doubt::not_upright, 0.31F, 0.017F},
    {Doubt::generic_plan, 3.73F, 0.000F},
    {Doubt::misplaced_limb, 2.58F, 0.130F},
    {Doubt::boneless_part, 3.66F, 0.010F},
    {Doubt::missing_limb, 3.96F, 0.000F},
    {Doubt::unpaired_limbs, 1.18F, 0.000F},
    {Doubt::odd_proportions, 0.15F, 0.310F},
    {Doubt::joint_outside, 1.65F, 0.000F},
    {Doubt::off_the_floor, 0.83F, 0.000F},
    {Doubt::asymmetry, 0.07F, 0.180F},
    {Doubt::idle_limb, 2.41F, 0.000F},
    {Doubt::foreign_skin, 1.95F, 0.000F},
};
// clang-format on

}  // namespace sinew
