// Keeping the legs inside the cloth that hangs round them.
//
// Pushing a chain's joints out of capsules is not enough: a knee slips between two chains, and then stays outside. So
// each chain is held, in its own vertical plane, outside the tangent from its joint to every leg on its side of the
// body, as taut cloth would be. That depends on the pose alone, so a leg cannot tunnel however fast it moves.
#pragma once

#include "rig/spring_rig.hpp"

namespace sinew::animation {

/// A part of a leg, in the space of a chain's holder at rest.
struct LegSphere {
    Vec3 centre, at_rest;
    float radius = 0;
};

/// Spheres along the capsules of the legs. `matrices` are from `skinning_matrices_of`.
std::vector<LegSphere> leg_spheres(std::span<const Capsule> capsules, std::span<const Affine> matrices, int holder);

/// The vertical half plane in which a chain hangs, in body space.
struct ChainPlane {
    Vec3 axis;     ///< A point between the hips.
    Vec3 outward;  ///< A level unit vector.
};

/// A bone of a chain, in the space of its holder at rest.
struct HangingBone {
    Vec3 head, direction;
    Vec3 head_at_rest, direction_at_rest;
    float reach = 0;  ///< From its head to the end of the chain.
};

/// The bone's direction, swung outward as far as the legs need. What overlaps at rest may go on overlapping.
Vec3 direction_over_legs(const ChainPlane& plane, const HangingBone& bone, std::span<const LegSphere> legs);

}  // namespace sinew::animation
