// The network's labels, corrected by what the user has marked. The templates are then fitted to those.
#pragma once

#include <array>
#include <optional>

#include "rig/plan.hpp"
#include "skeleton/label/labels.hpp"
#include "skeleton/trace/figure.hpp"

namespace sinew::skeleton {

using StatedLimb = std::array<std::optional<Vec3>, 4>;

/// In the figure's space. Limbs are listed and mirrored as in `Labels`.
struct StatedBody {
    std::array<StatedLimb, 6> limbs;
    std::optional<Vec3> chin, groin, snout;
};

/// A marker on the skin of a limb, or just off it, moved to the middle of the limb.
Vec3 centred_marker(const Space& space, Vec3 marker);

/// The way through the solid: straight if that stays inside, and otherwise along the centre lines.
Path way_between(const Figure& figure, Vec3 from, Vec3 to);

/// Takes the stated points as they are. The network's other points stay where they agree with those, and elsewhere
/// follow from them and from the solid.
Labels with_stated_body(Labels labels, const Figure& figure, Plan plan, const StatedBody& stated);

}  // namespace sinew::skeleton
