// The body plans. Each has a file in plans/, and a line in the table in recognise.cpp.
#pragma once

#include "rig/plan.hpp"
#include "skeleton/fit/evidence.hpp"
#include "skeleton/fit/skeleton_builder.hpp"

namespace sinew::shape {

struct PlanTemplate {
    Plan plan;
    const char* sign;  ///< A clause that says what such a body is known by.
    Evidence (*read)(const Figure&);
    /// Draws the plan's skeleton, or as much of it as the figure has parts for.
    void (*fit)(SkeletonBuilder&);
};

extern const PlanTemplate biped_plan, quadruped_plan, hexapod_plan, octopod_plan, avian_plan, serpentine_plan,
    aquatic_plan, free_plan;

}  // namespace sinew::shape
