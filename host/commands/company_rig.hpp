// The joints and weights of scenery and of other figures.
#pragma once

#include "commands/cast.hpp"
#include "rig/t_pose.hpp"

namespace sinew {

/// The lead figure's skeleton, in the world, with a root on the floor. The other figures hang from that, and so does
/// a joint for the scenery.
Skeleton with_company(Skeleton skeleton, const Company& company, const Stance& stance);

/// Leaves only one owner's joints able to take skin.
Skeleton joints_of(Skeleton skeleton, Owner owner);

/// Sets the rows of every point that is not the lead figure's.
void weigh_company(Job& job, const Mesh& mesh, const Company& company, const Skeleton& skeleton,
                   const WeightOptions& options, Weights& weights);

}  // namespace sinew
