#include "skeleton/fit_face.hpp"

#include <algorithm>

#include "face/jaw.hpp"
#include "face/lips.hpp"
#include "face/mouth.hpp"
#include "io/gltf/skin/face_targets.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

std::optional<Head> head_of(const Model& model, const SceneSegmentation& scene, const Skeleton& skeleton,
                            const FaceMarkers& markers) {
    const Anatomy& anatomy = scene.anatomy;
    return find_head(model, scene.body, skeleton, anatomy.rigged_plan(), anatomy.up, anatomy.forward, markers);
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

void fit_face(Context& context, const FaceMarkers& markers, Model& model, SceneSegmentation& scene,
              Skeleton& skeleton) {
    constexpr float farthest_marker = 3;  // In the head's unit.
    const std::optional<Head> head = head_of(model, scene, skeleton, markers);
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
    const FaceTargets own = face_targets(context, model.asset);
    // A mesh that has a shape to open its mouth has the lips for it.
    if (!jaw || !mouth->has_inside() || own.contains("aa") || own.contains("jawOpen")) return;
    const std::vector<PieceEdit> edits = lip_parting(model.mesh, scene.body, *jaw);
    if (edits.empty()) return;

    context.warnings.emplace_back("The lips were one surface, and were parted.");
    EditedModel parted = edited(context, model, edits);
    const std::vector<Owner> owners = std::exchange(scene.parts.owners, {});
    for (std::size_t point = 0; !owners.empty() && point < parted.sources.size(); ++point)
        scene.parts.owners.push_back(owners[parted.sources[point]]);
    model = std::move(parted.model);
    // The frame of a body hangs on its samples, and may turn.
    const BodyFrame before = scene.body.surface.frame;
    scene.body = weld_and_voxelize(context, model.mesh, scene.parts.points_of(lead_owner));
    const BodyFrame& after = scene.body.surface.frame;
    skeleton = after.to_body(before.to_world(skeleton));
    for (Vec3* way : {&scene.anatomy.up, &scene.anatomy.forward})
        *way = rotate(inverse(after.orientation) * before.orientation, *way);
}

void align_jaw(const Model& model, const SceneSegmentation& scene, Skeleton& skeleton) {
    const std::optional<Head> head =
        find_joint(skeleton, BodyPart::jaw) < 0 ? std::nullopt : head_of(model, scene, skeleton, {});
    const std::optional<Mouth> mouth = head ? find_mouth(*head) : std::nullopt;
    if (mouth && mouth->has_inside()) set_jaw(*head, *mouth, skeleton);
}

}  // namespace sinew
