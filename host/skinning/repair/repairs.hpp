// The repairs that a user or a profile can ask for, on any skinned asset.
#pragma once

#include <string>
#include <vector>

#include "io/asset.hpp"
#include "sinew/diagnosis.hpp"

namespace sinew {

/// "loops", "weights", "twist", "helpers", "correctives" and "muscles": the order in which they are made.
std::vector<std::string> repair_names();

/// The asset with the `wanted` repairs, and its clips keyed for any helpers and correctives. Each thing done is added
/// to `outcomes`, as measured on the asset before and after. `thresholds` are complete. Whatever rebuilds the skeleton
/// or the mesh must come first. `rigid` is empty, or marks the points of the flattened mesh that must not twist.
Asset with_repairs(Context& context, const Asset& asset, const std::vector<std::string>& wanted, int influences,
                   const Thresholds& thresholds, std::vector<RepairOutcome>& outcomes,
                   const std::vector<bool>& rigid = {});

}  // namespace sinew
