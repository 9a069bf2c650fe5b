// Written by `python3 -m tools.train confidence`.
#pragma once

#include "skeleton/plausibility/doubts.hpp"

namespace sinew {

inline constexpr float usual_log_odds = 3.98F;

// clang-format off
inline constexpr DoubtTerm doubt_terms[] = {
    {Doubt::wrong_plan, 5.24F, 0.221F},
    {Doubt::wrong_facing, 2.77F, 0.042F},
    {Doubt::not_upright, 0.91F, 0.017F},
    {Doubt::generic_plan, 2.00F, 0.000F},
    {Doubt::misplaced_limb, 0.74F, 0.130F},
    {Doubt::boneless_part, 2.19F, 0.056F},
    {Doubt::missing_limb, 3.93F, 0.000F},
    {Doubt::unpaired_limbs, 1.12F, 0.000F},
    {Doubt::odd_proportions, 0.00F, 0.315F},
    {Doubt::joint_outside, 2.75F, 0.000F},
    {Doubt::off_the_floor, 0.84F, 0.000F},
    {Doubt::asymmetry, 0.41F, 0.184F},
    {Doubt::idle_limb, 0.89F, 0.000F},
    {Doubt::foreign_skin, 2.08F, 0.000F},
};
// clang-format on

}  // namespace sinew
