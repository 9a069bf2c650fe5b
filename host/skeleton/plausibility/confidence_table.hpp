// Written by `python3 -m tools.train confidence`.
#pragma once

#include "skeleton/plausibility/doubts.hpp"

namespace sinew {

inline constexpr float usual_log_odds = 4.0F;

inline constexpr DoubtTerm doubt_terms[] = {
    {Doubt::wrong_plan, 4.0F, 0.25F},      {Doubt::wrong_facing, 3.0F, 0.1F},    {Doubt::not_upright, 3.0F, 0.1F},
    {Doubt::unfamiliar_shape, 0.0F, 0.0F}, {Doubt::unsteady_joints, 0.0F, 0.0F}, {Doubt::misplaced_limb, 6.0F, 0.1F},
    {Doubt::boneless_part, 8.0F, 0.0F},    {Doubt::missing_limb, 4.0F, 0.0F},    {Doubt::unpaired_limbs, 0.0F, 0.0F},
    {Doubt::odd_proportions, 0.0F, 0.0F},  {Doubt::joint_outside, 0.0F, 0.0F},   {Doubt::off_the_floor, 0.0F, 0.0F},
    {Doubt::asymmetry, 0.0F, 0.0F},        {Doubt::idle_limb, 4.0F, 0.0F},       {Doubt::foreign_skin, 2.0F, 0.2F},
};

}  // namespace sinew
