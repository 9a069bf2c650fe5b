// The face that `rig` is asked for.
#pragma once

#include "face/head.hpp"
#include "sinew/rig.hpp"
#include "skeleton/overrides/apply_overrides.hpp"

namespace sinew {

/// Takes the face's markers out of the landmarks. To give one is to ask for a face. Nothing if none is wanted.
std::optional<FaceMarkers> requested_face(const RigOptions& options, Landmarks& landmarks);

/// The model with morph targets for its face, if it is a biped.
Model with_face_shapes(Context& context, const FittedModel& fitted, const FaceMarkers& markers);

}  // namespace sinew
