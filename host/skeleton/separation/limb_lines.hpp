// A fitted skeleton as capsules, sorted into the limbs that should hang free and the rest.
#pragma once

#include <string>
#include <vector>

#include "rig/plan.hpp"
#include "sinew/skeleton.hpp"
#include "surface/volume.hpp"

namespace sinew {

/// One bone, in body lengths.
struct Rod {
    int joint = 0;
    int limb = -1;  ///< Or -1 for the trunk and all else.
    Vec3 head, tail;
    float head_radius = 0, tail_radius = 0;
    float along = 0;  ///< From the limb's first joint to `head`.
};

struct FreeLimb {
    std::string name;  ///< As in "left arm".
    int joint = 0;     ///< Its first: the shoulder or the hip.
    float first_bone = 0;
    /// How far along it must stand clear of the trunk, and of another limb. Nearer the body, to be joined is natural.
    float free_of_trunk = 0, free_of_limbs = 0;
};

struct LimbLines {
    std::vector<FreeLimb> limbs;  ///< Arms, then legs.
    std::vector<Rod> rods;

    /// Whether this place on a limb's rod should be clear of `other`.
    [[nodiscard]] bool should_be_clear(const Rod& rod, Vec3 place, const Rod& other) const;
};

/// The skeleton is in the body's space.
LimbLines limb_lines(const Skeleton& skeleton, Plan plan, const Volume& volume);

}  // namespace sinew
