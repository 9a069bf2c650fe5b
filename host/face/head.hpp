// The space in which a face is measured, and what the user says of it.
#pragma once

#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "io/json/control_files.hpp"
#include "io/model.hpp"
#include "rig/plan.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

/// Points on the skin, in the world. Each pair is the left and then the right.
struct FaceMarkers {
    std::optional<Vec3> mouth;
    std::array<std::optional<Vec3>, 2> corners, pupils;
};

/// Removes the face's markers from the landmarks.
FaceMarkers take_face_markers(Landmarks& landmarks);

/// The origin is the head's joint, +X is left, +Y up and +Z forward. The unit is the length of the head's bone: from
/// there to a person's crown, or to an animal's nose.
struct Head {
    const Model& model;
    const VoxelizedMesh& body;
    int joint = 0;
    Plan plan = Plan::other;
    Affine to_body, from_body;
    float tilt = 0;                                  ///< Of an animal's head below +Z, in radians.
    FaceMarkers markers;                             ///< In this space.
    std::vector<std::pair<Vec3, Vec3>> other_bones;  ///< Likewise: those of the body, and an elephant's trunk.
    Vec3 tip;                                        ///< Of the head's own bone.
    std::vector<Box> shell_boxes;

    [[nodiscard]] bool upright() const { return plan == Plan::biped; }
    /// Whether a point of this space is much nearer to one of `other_bones` than to the head's bone.
    [[nodiscard]] bool is_on_body(Vec3 point) const;
    [[nodiscard]] Vec3 local(std::uint32_t surface_point) const {
        return map_point(from_body, body.surface.points[surface_point]);
    }
};

/// Nothing if the skeleton has no head. It and the directions are in the body's space.
std::optional<Head> find_head(const Model& model, const VoxelizedMesh& body, const Skeleton& skeleton, Plan plan,
                              Vec3 up, Vec3 forward, const FaceMarkers& markers);

}  // namespace sinew
