// The joints that a rig has for what stands with its figure: scenery, and other figures.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"

namespace sinew {

/// Whom a joint or a point belongs to. The other figures count up from 1.
using Owner = std::uint8_t;
inline constexpr Owner lead_owner = 0, scenery_owner = 255;

/// "figure2_" for owner 1. Such joints have no role, since a role names one joint.
std::string figure_prefix(Owner owner);

Owner owner_of(const Joint& joint);

/// Whether any joint is not the lead figure's.
bool has_scene_joints(const Skeleton& skeleton);

/// For each point, the owner of its strongest joint. Empty if the skeleton is of one figure alone.
std::vector<Owner> point_owners(const Skeleton& skeleton, const Weights& weights);

}  // namespace sinew
