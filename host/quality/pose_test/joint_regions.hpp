// The region that each joint deforms, and the shape of its weights at rest.
#pragma once

#include "quality/pose_test/skinned_surface.hpp"

namespace sinew {

/// In body lengths. Thinner joints, such as fingers, cannot fail a rig by their deformation.
inline constexpr float min_significant_radius = 0.012F;

/// For each joint, the triangles that deform when it rotates, except those with an `excluded` point.
Csr<std::uint32_t> region_triangles(const SkinnedSurface& skinned, const std::vector<bool>& excluded = {});

/// Where the skin folds at a joint: the contour on which its subtree weight is 0.5.
struct Fold {
    Vec3 centre;
    float length = 0;   ///< Round the limb, once for each layer of skin or clothes.
    float radius = 0;   ///< Its mean distance from `centre`.
    float span = 0;     ///< How far the triangles that it crosses reach along the limb.
    float blend = 0;    ///< The blend's width along the limb: the integral of 4 w (1 - w), for the subtree weight w.
    bool ring = false;  ///< Whether it encircles a limb, so that `centre` is on the limb's axis.
    Vec3 axis;          ///< The way that the weight rises across it, as a unit vector.
    float gap = 0;      ///< Along the limb, from the joint to the nearer end of the edges that it crosses.

    /// The limb's volume within a diameter of the fold, on either side.
    [[nodiscard]] float volume() const { return 2 * radius * radius * length; }
};

/// One joint's region, as a separate mesh.
struct JointRegion {
    int joint = 0;
    std::vector<std::uint32_t> members;  ///< the welded points.
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    std::vector<float> subtree_weights;
    Weights weights;
    Fold fold;
};

JointRegion make_region(const SkinnedSurface& skinned, int joint, std::span<const std::uint32_t> triangles);

/// The mean amount by which a blended point's subtree weight lies outside the range of its neighbours'. Monotonic
/// weights give 0, however steep.
float weight_noise(const SkinnedSurface& skinned, const JointRegion& region);

/// A region's fold and `weight_noise`, without making a mesh of it.
std::pair<Fold, float> fold_and_noise(const SkinnedSurface& skinned, int joint,
                                      std::span<const std::uint32_t> triangles);

}  // namespace sinew
