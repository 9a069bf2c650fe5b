// The face's part of the skeleton stage.
#pragma once

#include "face/head.hpp"
#include "skeleton/fitted_model.hpp"

namespace sinew {

/// Gives the skeleton, which is in the body's space, a jaw if the head has a mouth. Lips that are sealed in front of
/// one are parted, which changes the mesh.
void fit_face(Context& context, const FaceMarkers& markers, FittedModel& fitted, Skeleton& skeleton);

/// Moves a jaw that was found in the solid onto the line of the mouth, where the weights expect it.
void align_jaw(const FittedModel& fitted, Skeleton& skeleton);

/// Gives a biped that has its rig morph targets for its face.
void add_face_shapes(Context& context, const FaceMarkers& markers, FittedModel& fitted);

}  // namespace sinew
