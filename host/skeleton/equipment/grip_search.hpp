// The search for what one arm holds.
#pragma once

#include "skeleton/equipment/body_model.hpp"
#include "skeleton/equipment/held_things.hpp"

namespace sinew {

/// What the searches of both arms share. The arrays have an element for each point of the surface.
struct GripScene {
    const VoxelizedMesh& body;
    std::vector<Vec3> normals;
    std::vector<float> areas;
    std::vector<float> attachments;  ///< As from `attachment_shares`.
    Csr<std::uint32_t> shells;       ///< The points of each.
};

/// A thing, with the evidence for it.
struct Grip {
    HeldThing thing;
    float area = 0;
    float reach = 0;      ///< From the wrist.
    float spread = 0;     ///< From the line of the forearm.
    float on_shaft = 0;   ///< The share of its area that lies on a straight, thin run through the hand.
    float labelled = 0;   ///< The share that the network takes for an attachment.
    float on_sleeve = 0;  ///< The share that lies close round the forearm.
    bool loose = false;   ///< It is made of shells of its own.
};

/// `taken` marks the points that the other hand holds.
std::optional<Grip> search_grip(const GripScene& scene, const ArmModel& arm, std::vector<bool> taken);

}  // namespace sinew
