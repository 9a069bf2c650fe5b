// Moving a rigged biped, mesh and all, to another rest pose.
#pragma once

#include <vector>

#include "core/mesh.hpp"
#include "io/gltf/scene/geometry_edit.hpp"
#include "rig/t_pose.hpp"
#include "sinew/skeleton.hpp"
#include "sinew/weights.hpp"

namespace sinew {

struct RestPoseChange {
    Skeleton skeleton;
    std::vector<PieceEdit> edits;  ///< Every vertex keeps its place in the mesh, so the weights still hold.
};

/// Straightens the arms, palms down, `droop` radians below the level. Legs that crouch or stride, and any in
/// a T pose, are straightened too, with the feet kept flat on the floor, and so is the trunk of a figure in action.
/// `standard_axes` says that the joints have a naming standard's. All is in world space, and `weights` has a row for
/// each point of `mesh`. An arm that rises loses the faint weights that it had on the ribs.
RestPoseChange change_rest_pose(const Mesh& mesh, const Skeleton& skeleton, Weights& weights, const Stance& stance,
                                float droop, bool standard_axes = false);

}  // namespace sinew
