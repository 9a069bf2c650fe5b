// Written by `python3 -m tools.train confidence`.
#pragma once

#include "skeleton/plausibility/doubts.hpp"

namespace sinew {

inline constexpr float usual_log_odds = 3.99F;

// clang-format off
inline constexpr DoubtTerm doubt_terms[] = {
    {Doubt::wrong_plan, 4.87F, 0.221F},
    {Doubt::wrong_facing, 2.13F, 0.042F},
    {Doubt::not_upright, 0.37F, 0.017F},
    {Doubt::generic_plan, 3.76F, 0.000F},
    {Doubt::misplaced_limb, 2.84F, 0.130F},
    {Doubt::boneless_part, 1.42F, 0.023F},
    {Doubt::missing_limb, 3.98F, 0.000F},
    {Doubt::unpaired_limbs, 1.28F, 0.000F},
    {Doubt::odd_proportions, 0.20F, 0.311F},
    {Doubt::joint_outside, 2.08F, 0.000F},
    {Doubt::off_the_floor, 1.57F, 0.000F},
    {Doubt::asymmetry, 0.00F, 0.184F},
    {Doubt::idle_limb, 2.04F, 0.000F},
    {Doubt::foreign_skin, 1.79F, 0.000F},
};
// clang-format on

}  // namespace sinew
