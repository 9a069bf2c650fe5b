// The chains of a rig that swing as springs, and the capsules that stand for the body that they meet.
#pragma once

#include <span>
#include <vector>

#include "rig/rig.hpp"

namespace sinew {

struct SpringChain {
    BodyPart part = BodyPart::chain;
    std::vector<int> joints;  ///< Outward.
    int holder = 0;           ///< The joint that it hangs on; but the hips for a skirt's, which a thigh carries.
    /// From 0, for a chain that hangs straight down whatever its carrier does, to 1, for one that keeps its shape.
    float stiffness = 0;
    float drag = 0;  ///< The share of its speed through the air that it loses in a second.
};

/// At rest, in the skeleton's space.
struct Capsule {
    int joint = 0;
    Vec3 head, tail;
    float radius = 0;
    BodyPart part = BodyPart::none;

    [[nodiscard]] bool is_leg() const { return part >= BodyPart::thigh && part <= BodyPart::toe; }
};

/// A point of the skin, and the joint that has most of it.
struct OwnedPoint {
    Vec3 at;
    int joint = 0;
};

std::vector<SpringChain> spring_chains(const Rig& rig);

/// Capsules fitted to the skin of the trunk, the head and the limbs. A leg that has none, as under a solid robe, gets a
/// usual girth.
std::vector<Capsule> body_capsules(const Rig& rig, std::span<const OwnedPoint> skin);

/// Whether the chain is to be kept out of the capsule. Arms would press a skirt into the legs, and hair does not reach
/// the legs.
bool collides(const SpringChain& chain, const Capsule& capsule);

}  // namespace sinew
