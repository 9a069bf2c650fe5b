// What the anatomy network saw, in the world, so that any rig of the same mesh can be compared with it.
#pragma once

#include <array>
#include <vector>

#include "skeleton/anatomy.hpp"
#include "skeleton/label/labels.hpp"

namespace sinew {

struct Prediction {
    std::vector<PlanScore> plans;  ///< The likeliest first.
    /// The chances that the front is 0 to 3 quarter turns to the left of the one in use, and that the body is toppled.
    std::array<float, skeleton::view_count> views{};
    std::array<skeleton::LimbLabel, 6> limbs;  ///< In the order of `Labels::limbs`, each on its own side.
    std::vector<skeleton::TokenLabel> tokens;

    [[nodiscard]] const skeleton::LimbLabel& limb(skeleton::LimbKind kind, std::size_t side) const {
        return limbs[2 * static_cast<std::size_t>(kind) + side];
    }
};

Prediction prediction_of(const Anatomy& anatomy, const BodyFrame& frame);

}  // namespace sinew
