#include "skeleton/fit_face.hpp"

#include "face/face_shapes.hpp"
#include "face/jaw.hpp"
#include "face/lips.hpp"
#include "face/mouth.hpp"
#include "io/gltf/skin/face_targets.hpp"
#include "io/naming_file.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

std::optional<Head> head_of(const FittedModel& fitted, const Skeleton& skeleton, const FaceMarkers& markers) {
    const Anatomy& anatomy = fitted.anatomy;
    return find_head(fitted, fitted.body, skeleton, anatomy.rigged_plan(), anatomy.up, anatomy.forward, markers);
}

void set_jaw(const Head& head, const Mouth& mouth, Skeleton& skeleton) {
    const std::string role = name_of(BodyPart::jaw);
    const Vec3 hinge = map_point(head.to_body, mouth.hinge), lips = map_point(head.to_body, mouth.lips);
    const Affine space = jaw_space(hinge, lips, head.to_body.x);
    Joint jaw{
        role, role, head.joint, hinge, rotation_to_axes(normalized(space.x), normalized(space.z), -normalized(space.y)),
        lips};
    const int old = joint_with_role(skeleton, role);
    (old < 0 ? skeleton.joints.emplace_back() : skeleton.joints[old]) = std::move(jaw);
    if (old < 0) skeleton = in_tree_order(skeleton.joints);
}

}  // namespace

void fit_face(Context& context, const FaceMarkers& markers, FittedModel& fitted, Skeleton& skeleton) {
    constexpr float farthest_marker = 3;  // In the head's unit.
    const std::optional<Head> head = head_of(fitted, skeleton, markers);
    if (head) {
        const FaceMarkers& local = head->markers;
        for (const auto& marker : {local.mouth, local.corners[0], local.corners[1], local.pupils[0], local.pupils[1]}) {
            if (!marker || length(*marker) < farthest_marker) continue;
            context.refuse("a marker of the face is far from the head",
                           "Give \"mouth\" and \"pupil_l\" on the skin, in the model's own world space and units.");
        }
    }
    const std::optional<Mouth> mouth = head ? find_mouth(*head) : std::nullopt;
    if (!mouth || mouth->evidence == MouthEvidence::proportion) {
        context.warnings.push_back(
            !head ? "It has no head, so it gets no face."
                  : std::string(mouth ? "The mouth was placed by proportion." : "No mouth was found.") +
                        R"( Mark it as "mouth" with --landmarks.)");
    }
    if (!mouth) return;
    set_jaw(*head, *mouth, skeleton);
    const std::optional<Affine> jaw = jaw_space(skeleton);
    const FaceTargets own = face_targets(context, fitted.asset);
    // A mesh that has a shape to open its mouth has the lips for it.
    if (!jaw || !mouth->has_inside() || own.contains("aa") || own.contains("jawOpen")) return;
    const std::vector<PieceEdit> edits = lip_parting(fitted.mesh, fitted.body, *jaw);
    if (edits.empty()) return;

    context.warnings.emplace_back("The lips were one surface, and were parted.");
    edit_figure(context, fitted, edits, skeleton);
}

void align_jaw(const FittedModel& fitted, Skeleton& skeleton) {
    const std::optional<Head> head =
        find_joint(skeleton, BodyPart::jaw) < 0 ? std::nullopt : head_of(fitted, skeleton, {});
    const std::optional<Mouth> mouth = head ? find_mouth(*head) : std::nullopt;
    if (mouth && mouth->has_inside()) set_jaw(*head, *mouth, skeleton);
}

void add_face_shapes(Context& context, const FaceMarkers& markers, FittedModel& fitted) {
    const BodyFrame& frame = fitted.body.surface.frame;
    const Skeleton skeleton = frame.to_body(fitted.rig.skeleton);
    const Quat to_body = inverse(frame.orientation);
    const std::optional<Head> head =
        find_head(fitted, fitted.body, skeleton, fitted.rig.plan, rotate(to_body, fitted.rig.up),
                  rotate(to_body, fitted.rig.forward), markers);
    if (!head || !head->upright()) return;
    context.stage("weights", [&] {
        std::optional<Affine> jaw = jaw_space(skeleton);
        // A studio's skeleton, or a small one, may have no jaw.
        if (const std::optional<Mouth> mouth = jaw ? std::nullopt : find_mouth(*head))
            jaw = jaw_space(map_point(head->to_body, mouth->hinge), map_point(head->to_body, mouth->lips),
                            head->to_body.x);
        if (!jaw) return;
        const std::vector<MorphShape> shapes =
            naming_file(context.file, [&] { return face_shapes(context, *head, *jaw); });
        fitted.asset = with_morph_shapes(context, fitted.asset, fitted.mesh, shapes, true);
        fitted.mesh = flatten(context, fitted.asset);
    });
}

}  // namespace sinew
