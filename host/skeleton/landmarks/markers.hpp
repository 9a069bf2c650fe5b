// Markers: landmarks that name a place on the body, such as the chin, and not a joint. docs/control.md lists them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/json/control_files.hpp"
#include "rig/role.hpp"
#include "sinew/options.hpp"
#include "skeleton/label/labels.hpp"

namespace sinew {

/// One of the four points that the network gives for a limb.
struct LimbPoint {
    skeleton::LimbKind kind;
    std::size_t index;  ///< Into `LimbLabel::joints`.
    int side;
    Role role;  ///< The joint that stands there. Empty for the limb's tip.
};

std::optional<LimbPoint> limb_point_of_marker(const std::string& name);
std::optional<LimbPoint> limb_point_of_role(Role role);

std::vector<std::string> marker_names();

/// Moves the markers and the bone ends out of `pins`. A word among `bone_names` stays a pin, whatever else it means.
Landmarks sort_landmarks(Landmarks landmarks, std::span<const std::string> bone_names);

/// `options`, with the plan, up and forward that the markers imply wherever they state none.
BodyOptions implied_by_markers(BodyOptions options, const Landmarks& landmarks);

}  // namespace sinew
