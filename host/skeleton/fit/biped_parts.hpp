// Picking out the legs, arms and head of an upright figure.
#pragma once

#include "skeleton/fit/evidence.hpp"

namespace sinew::shape {

/// Limbs that a robe or a fused mesh hides are supplied from the figure's outline, and have little truth.
struct BipedParts {
    Pair legs, arms;
    float leg_truth = 0, arm_truth = 0;
    Path column;  ///< From the pelvis up through the head.

    [[nodiscard]] const Limb& leg() const { return legs.limb(); }
};

BipedParts find_biped_parts(const Figure& figure);

struct Head {
    PathPoint narrowest;  ///< The neck, or where one would be.
    PathPoint skull;
    Vec3 crown;
};

Head find_upright_head(const Figure& figure, const Path& column, float shoulder_height);

}  // namespace sinew::shape
