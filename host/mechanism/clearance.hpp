// How far the parts of a mechanism can move before they collide or come apart.
#pragma once

#include "mechanism/kinematics.hpp"
#include "mechanism/lump.hpp"

namespace sinew::machine {

/// The share of a part's surface that may pass through another before they count as colliding. Models are not built
/// to an engineer's tolerances, and their rims and rivets graze.
inline constexpr float grazing = 0.015F;

/// The worst that one move of a joint does.
struct Mishap {
    float amount = 0;
    float value = 0;  ///< The joint's setting at which it happens.
    int part = 0, other = 0;
    Vec3 position;  ///< At rest.
};

/// Borrows the machine.
class Clearance {
public:
    Clearance(const Mesh& mesh, const Machine& machine);

    /// The ends of the joint's range, and for a ball several headings. None if it is fixed, driven or a piston.
    [[nodiscard]] std::vector<JointSetting> extremes(int joint) const;

    /// The greatest share of one part's surface that passes through another on the way from rest to `end`. It stops at
    /// the first step at which that is above `enough`. Whatever touches or is buried at rest, or forms the knuckle of
    /// a hinge, is left out.
    [[nodiscard]] Mishap collision(int joint, JointSetting end, float enough) const;

    /// The most by which a part leaves what holds it on that way, over the model's longest side.
    [[nodiscard]] Mishap parting(int joint, JointSetting end) const;

    /// The part of the joint's range, about rest, in which nothing collides and no piston overruns.
    [[nodiscard]] std::pair<float, float> free_range(int joint) const;

private:
    [[nodiscard]] std::vector<Affine> motions_at(int joint, JointSetting setting) const;
    [[nodiscard]] Mishap piston_overrun(std::span<const Affine> motions) const;
    [[nodiscard]] float gap(int part, int other, std::span<const Affine> motions) const;
    [[nodiscard]] bool in_knuckle(int joint, Vec3 point) const;
    /// A tyre that dips into its arch at rest does no new harm by turning: it only goes where it already was.
    [[nodiscard]] bool is_in_own_place(int part, int other, Vec3 rest, Vec3 moved) const;

    const Machine& machine_;
    std::vector<Lump> parts_;      ///< In the world, with the model's longest side as the unit.
    std::vector<float> knuckles_;  ///< The radius of each joint's.
    Vec3 origin_;
    float size_ = 1;
};

/// Narrows each range that is not `settled` to what is free, and gives driven joints those that follow.
void narrow_ranges(const Mesh& mesh, Machine& machine, const std::vector<bool>& settled);

}  // namespace sinew::machine
