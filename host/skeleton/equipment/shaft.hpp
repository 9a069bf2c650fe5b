// The straight, thin run of solid that passes through a hand: a staff, a haft or a blade.
#pragma once

#include <optional>
#include <span>

#include "skeleton/equipment/body_model.hpp"

namespace sinew {

/// The shaft runs toward one of `targets`, which are points of skin that the body does not explain. Its `tail` is the
/// end farther from the grip.
std::optional<Rod> find_shaft(const ArmModel& arm, const Volume& volume, std::span<const Vec3> targets);

}  // namespace sinew
