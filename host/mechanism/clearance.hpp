// How far the parts of a mechanism can move before they collide or come apart.
#pragma once

#include "mechanism/kinematics.hpp"
#include "mechanism/rigid_shape.hpp"

namespace sinew::mechanism {

/// The fraction of a part's surface that may pass through another without counting as a collision. Models are not built
/// to engineering tolerances, so rims and rivets graze.
inline constexpr float collision_tolerance = 0.015F;

/// The worst collision or separation during one joint's motion.
struct Violation {
    float amount = 0;
    float value = 0;  ///< The joint's setting at which it happens.
    int part = 0, other = 0;
    Vec3 position;  ///< At rest.
};

/// Holds a reference to the machine.
class Clearance {
public:
    Clearance(const Mesh& mesh, const Machine& machine);

    /// The ends of the joint's range, and for a ball several headings. None if it is fixed, driven or a piston.
    [[nodiscard]] std::vector<JointSetting> extremes(int joint) const;

    /// The largest fraction of one part's surface that passes through another between rest and `end`, stopping once it
    /// exceeds `limit`. Samples that touch or are enclosed at rest, or lie in a hinge's knuckle, are ignored.
    [[nodiscard]] Violation collision(int joint, JointSetting end, float limit) const;

    /// The largest gap that opens between a part and its parent during that motion, over the model's longest side.
    [[nodiscard]] Violation separation(int joint, JointSetting end) const;

    /// The part of the joint's range, about rest, in which nothing collides and no piston overruns.
    [[nodiscard]] std::pair<float, float> free_range(int joint) const;

private:
    [[nodiscard]] std::vector<Affine> transforms_at(int joint, JointSetting setting) const;
    [[nodiscard]] Violation piston_overrun(std::span<const Affine> transforms) const;
    [[nodiscard]] float gap(int part, int other, std::span<const Affine> transforms) const;
    /// The distance from a ball's centre, or from any other joint's axis.
    [[nodiscard]] float radius_of(std::size_t joint, Vec3 point) const;
    /// A tyre that intersects its wheel arch at rest sweeps no new volume when it rotates.
    [[nodiscard]] bool stays_in_rest_volume(int part, int other, Vec3 rest, Vec3 moved) const;

    const Machine& machine_;
    std::vector<RigidShape> parts_;  ///< In world space, with the model's longest side as the unit.
    std::vector<float> knuckles_;    ///< For each joint, the radius of its knuckle.
    Vec3 origin_;
    float size_ = 1;
};

/// Limits each range that is not `fixed` to its collision-free part, and derives the ranges of driven joints.
void limit_ranges(const Mesh& mesh, Machine& machine, const std::vector<bool>& fixed);

}  // namespace sinew::mechanism
