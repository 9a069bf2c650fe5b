// An insect: head, thorax and abdomen, on six legs.
#include "skeleton/fit/arthropod.hpp"
#include "skeleton/fit/plans.hpp"

namespace sinew::shape {

const PlanTemplate hexapod_plan{Plan::hexapod, "it has six jointed legs",
                                [](const Figure& figure) { return read_arthropod(figure, 3, 3); },
                                [](SkeletonBuilder& builder) { fit_arthropod(builder, 3); }};

}  // namespace sinew::shape
