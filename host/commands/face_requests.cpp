#include "commands/face_requests.hpp"

#include "face/face_shapes.hpp"
#include "face/jaw.hpp"
#include "face/mouth.hpp"
#include "io/naming_file.hpp"

namespace sinew {

std::optional<FaceMarkers> requested_face(const RigOptions& options, Landmarks& landmarks) {
    const std::size_t pins = landmarks.pins.size();
    const FaceMarkers markers = take_face_markers(landmarks);
    return options.face.value_or(landmarks.pins.size() < pins) ? std::optional(markers) : std::nullopt;
}

Model with_face_shapes(Context& context, const FittedModel& fitted, const FaceMarkers& markers) {
    const BodyFrame& frame = fitted.body.surface.frame;
    const Skeleton skeleton = frame.to_body(fitted.rig.skeleton);
    const Quat to_body = inverse(frame.orientation);
    const std::optional<Head> head =
        find_head(fitted.model, fitted.body, skeleton, fitted.rig.plan, rotate(to_body, fitted.rig.up),
                  rotate(to_body, fitted.rig.forward), markers);
    if (!head || !head->upright()) return fitted.model;
    return context.stage("weights", [&] {
        std::optional<Affine> jaw = jaw_space(skeleton);
        // A studio's skeleton, or a small one, may have no jaw.
        if (const std::optional<Mouth> mouth = jaw ? std::nullopt : find_mouth(*head))
            jaw = jaw_space(map_point(head->to_body, mouth->hinge), map_point(head->to_body, mouth->lips),
                            head->to_body.x);
        if (!jaw) return fitted.model;
        const std::vector<MorphShape> shapes =
            naming_file(context.file, [&] { return face_shapes(context, *head, *jaw); });
        return model_of(context, with_morph_shapes(context, fitted.model.asset, fitted.model.mesh, shapes, true));
    });
}

}  // namespace sinew
