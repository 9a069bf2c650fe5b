// The bare body that a skeleton implies, as capsules. Skin that they do not explain is equipment, cloth or hair.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "core/box.hpp"
#include "skeleton/separation/limb_lines.hpp"

namespace sinew {

/// How far outside a rod a point lies, in body lengths. Negative inside it.
float clearance(const Rod& rod, Vec3 point);

/// How well some rods explain a point of the skin.
struct RodFit {
    /// From -1 for a rod's own skin to 1 for skin that is too far out, faces the rod, or has air between.
    float foreign = 1;
    float clearance = Box::far;  ///< From the nearest rod.
    int joint = -1;              ///< That of the nearest rod.
};

/// Rods laid out so that a point is measured against several at once.
class RodSet {
public:
    explicit RodSet(std::span<const Rod> rods);

    [[nodiscard]] RodFit fit(const Volume& volume, Vec3 point, Vec3 normal) const;

private:
    static constexpr std::size_t lanes = 8;
    struct Block {
        std::array<float, lanes> x, y, z, run_x, run_y, run_z, per_run, radius, taper;
    };

    std::span<const Rod> rods_;
    std::vector<Block> blocks_;
};

/// A forearm and its hand, which is too flat and too mobile for its depth to give its size.
struct ArmModel {
    int side = 0;
    Rod forearm;
    Rod palm;
    std::vector<Rod> fingers;
    float hand_length = 0;
    Vec3 grip;              ///< The middle of the hand.
    std::vector<Rod> rest;  ///< The rest of the body.

    [[nodiscard]] float hand_clearance(Vec3 point) const;
    [[nodiscard]] float arm_clearance(Vec3 point) const;
    [[nodiscard]] float rest_clearance(Vec3 point) const;
};

/// Nothing if the skeleton, which is in the body's space, has no such forearm and hand.
std::optional<ArmModel> arm_model(const Skeleton& skeleton, const LimbLines& lines, const Volume& volume, int side);

/// Whether the skeleton has arms and legs, and a trunk that carries on the line of its legs.
bool stands_upright(const Skeleton& skeleton);

}  // namespace sinew
