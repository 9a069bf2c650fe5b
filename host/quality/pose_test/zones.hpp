// The skin that each joint deforms, and how its weights lie there at rest.
#pragma once

#include "quality/pose_test/subject.hpp"

namespace sinew {

/// In body lengths. A thinner joint, such as a finger's, is too small to fail a rig for its shape.
inline constexpr float least_telling_radius = 0.012F;

/// For each joint, the triangles that do not all follow it and do not all stay when it turns. Those with a point that
/// is `shunned` are left out.
Csr<std::uint32_t> zone_triangles(const Subject& subject, const std::vector<bool>& shunned = {});

/// Where the skin folds at a joint: the line along which its grip is a half.
struct Fold {
    Vec3 centre;
    float length = 0;   ///< Round the limb, once for each layer of skin or clothes.
    float radius = 0;   ///< Its mean distance from `centre`.
    float span = 0;     ///< How far the triangles that it crosses reach along the limb.
    float blend = 0;    ///< How far the weights blend along the limb: the integral of 4 × grip × (1 - grip).
    bool ring = false;  ///< Whether it goes round, so that `centre` is the middle of a limb.

    /// The limb's volume within a diameter of the fold, on either side.
    [[nodiscard]] float volume() const { return 2 * radius * radius * length; }
};

/// One joint's zone as a mesh of its own.
struct JointZone {
    int joint = 0;
    std::vector<std::uint32_t> members;  ///< The subject's points.
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    std::vector<float> grips;
    Weights weights;
    Fold fold;
};

JointZone make_zone(const Subject& subject, int joint, std::span<const std::uint32_t> triangles);

/// How far the joint's grip on a point stands out from that on its neighbours, as a mean over the points that it
/// holds in part. A grip that only ever rises along the limb gives 0, however steep it is.
float weight_noise(const Subject& subject, const JointZone& zone);

}  // namespace sinew
