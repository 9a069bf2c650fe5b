// Moving joints of a rig that is bound already: how far each goes, and which skin that concerns.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/json/control_files.hpp"
#include "rig/rig.hpp"
#include "surface/surface.hpp"

namespace sinew {

/// For each joint of an `analysed` rig, in world space. Helpers keep their places along their bones. Errors name
/// `file`, which the landmarks are from.
std::vector<Vec3> joint_shifts(const Rig& rig, const Surface& surface, const Landmarks& landmarks,
                               const std::string& file);

/// Each moved joint, and the one that carries it: the skin between these two must be divided anew.
std::vector<std::uint16_t> joints_to_rebind(const Rig& rig, std::span<const Vec3> shifts);

/// The surface's points around each moved joint, as far as its old and its new blend can reach.
std::vector<std::uint32_t> points_to_rebind(const Rig& rig, const Surface& surface, std::span<const Vec3> shifts);

}  // namespace sinew
