// A standing biped, as the search for its hair and cloth sees it: +X is its left, +Y up and +Z forward, in body
// lengths.
#pragma once

#include <optional>

#include "rig/role.hpp"
#include "rig/t_pose.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew::chains {

/// A dense surface is coarsened, so that the search costs little more for it.
struct DressedFigure {
    const VoxelizedMesh& body;
    Quat to_body;
    Affine to_body_axes;  ///< The same rotation.
    Skeleton skeleton;
    std::vector<Vec3> points;
    std::vector<Triangle>
        triangles;  ///< Some have only two corners, where they link up a strand that is thinner than a cell.
    std::vector<std::uint32_t> point_of;  ///< For each point of the surface, the one that stands for it.
    std::vector<std::uint32_t> shell_of;  ///< For each point.
    std::vector<BodyPart> named;  ///< For each point, what its mesh or material is called: hair, cape, belt or none.
    std::vector<bool> taken;      ///< For each point, whether it is in a part already.
    std::vector<Box> shell_boxes;
    Vec3 pelvis;      ///< Between the hip joints.
    float thigh = 0;  ///< Its length.

    [[nodiscard]] Vec3 position(BodyPart part, int side = 0) const {
        return skeleton.joints[find_joint(skeleton, part, side)].position;
    }
    [[nodiscard]] bool is_solid(Vec3 point) const {
        return body.volume.voxel_holding(map_vector(to_body_axes, point)) != no_voxel;
    }

    /// The share of the segment that lies in the solid.
    [[nodiscard]] float solid_share(Vec3 from, Vec3 to) const;
};

/// Nothing unless the skeleton, which is in the body's space, has a head and two legs that it stands on.
std::optional<DressedFigure> dressed_figure(const Mesh& mesh, const VoxelizedMesh& body, const Skeleton& skeleton,
                                            const Stance& stance);

/// The bones of some parts of the body.
class BoneSet {
public:
    BoneSet(const Skeleton& skeleton, BodyParts parts);

    /// To the nearest of them, or `Box::far`.
    [[nodiscard]] float distance_to(Vec3 point) const;

    /// There must be a bone.
    [[nodiscard]] Vec3 nearest_to(Vec3 point) const;

private:
    std::vector<std::pair<Vec3, Vec3>> bones_;
};

/// The bones of the forearms and all that they carry.
BoneSet forearm_bones(const Skeleton& skeleton);

/// In radians about the vertical through `axis`: 0 ahead of it, and positive to the left.
inline float azimuth_of(Vec3 point, Vec3 axis) {
    return std::atan2(point.x - axis.x, point.z - axis.z);
}

inline float level_distance(Vec3 a, Vec3 b) {
    return std::sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

/// The sets of chosen points that the surface's edges connect, each in ascending order.
std::vector<std::vector<std::uint32_t>> connected_sets(const DressedFigure& figure, const std::vector<bool>& chosen);

}  // namespace sinew::chains
