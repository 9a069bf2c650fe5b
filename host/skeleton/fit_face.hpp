// The face's part of the skeleton stage.
#pragma once

#include "face/head.hpp"
#include "skeleton/segmentation/scene_segmentation.hpp"

namespace sinew {

/// Gives the skeleton, which is in the body's space, a jaw if the head has a mouth. Lips that are sealed in front of
/// one are parted, which replaces the model and the scene's body.
void fit_face(Context& context, const FaceMarkers& markers, Model& model, SceneSegmentation& scene, Skeleton& skeleton);

/// Moves a jaw that was found in the solid onto the line of the mouth, where the weights expect it.
void align_jaw(const Model& model, const SceneSegmentation& scene, Skeleton& skeleton);

}  // namespace sinew
