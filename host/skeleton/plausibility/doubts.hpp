// The evidence that a skeleton is the wrong one for its body. docs/confidence.md defines each measure.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "sinew/geometry.hpp"

namespace sinew {

enum class Doubt : std::uint8_t {
    // The network's opinion of the whole.
    wrong_plan,
    wrong_facing,
    not_upright,
    generic_plan,
    // The skeleton against what the network saw.
    misplaced_limb,
    boneless_part,
    // The skeleton against the solid.
    missing_limb,
    unpaired_limbs,
    odd_proportions,
    joint_outside,
    off_the_floor,
    asymmetry,
    // The weights.
    idle_limb,
    foreign_skin,
};

/// As reports spell them, in the order of `Doubt`.
inline constexpr std::array doubt_names{"wrong_plan",      "wrong_facing",  "not_upright",   "generic_plan",
                                        "misplaced_limb",  "boneless_part", "missing_limb",  "unpaired_limbs",
                                        "odd_proportions", "joint_outside", "off_the_floor", "asymmetry",
                                        "idle_limb",       "foreign_skin"};

/// The worst instance of one doubt.
struct DoubtMeasure {
    float value = 0;      ///< 0 for no doubt at all.
    std::string subject;  ///< What it is about, such as "left arm".
    std::string role;     ///< Of the joint at fault. Empty for the whole body.
    Vec3 position;        ///< In the world.
};

struct Doubts {
    std::array<DoubtMeasure, doubt_names.size()> measures;

    [[nodiscard]] const DoubtMeasure& operator[](Doubt doubt) const {
        return measures[static_cast<std::size_t>(doubt)];
    }

    /// Keeps `measure` if it is the worst of its kind so far.
    void raise(Doubt doubt, DoubtMeasure measure) {
        if (measure.value > (*this)[doubt].value) measures[static_cast<std::size_t>(doubt)] = std::move(measure);
    }

    void clear(Doubt doubt) { measures[static_cast<std::size_t>(doubt)] = {}; }
};

/// A row of the fitted table: the log odds of a sound rig fall by `weight` × (√value − `usual`).
struct DoubtTerm {
    Doubt doubt = Doubt::wrong_plan;
    float weight = 0, usual = 0;
};

/// The probability that the rig has the right plan and facing, and all its limbs in their places.
float confidence_of(const Doubts& doubts);

/// The doubt that lowers it most, against a sound rig's usual value.
Doubt chief_doubt(const Doubts& doubts);

}  // namespace sinew
