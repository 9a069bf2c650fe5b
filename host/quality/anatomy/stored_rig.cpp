// sinew's own rigs state their plan and facing. Those of any other are guessed from its bones, and a wrong guess is no
// fault of the rig, so its limbs are judged only where the network makes the same guess from the mesh.
#include "quality/anatomy/stored_rig.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "quality/pose_test/structure_checks.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "rig/figure_joints.hpp"
#include "skeleton/plausibility/main_limbs.hpp"

namespace sinew {
namespace {

Anatomy anatomy_with(Context& context, const VoxelizedMesh& body, const Hints& hints) {
    return context.stage("recognise", [&] { return recognise(*context.backend, body.surface, body.volume, hints); });
}

}  // namespace

std::optional<SceneSegmentation> note_recognised_plan(Context& context, Model& model) {
    const std::optional<Rig> stored = stored_rig(context, model.asset);
    if (!stored || stored->plan != Plan::none) return {};
    if (is_unposable(check_stored_skin(context, model.asset, model.mesh, stored->skeleton, max_influences,
                                       complete_thresholds({}))) ||
        read_rig(context, model).source != RoleSource::structure)
        return {};
    SceneSegmentation seen{weld_and_voxelize(context, model.mesh)};
    seen.anatomy = anatomy_with(context, seen.body, {});
    // A nameless skeleton stands on +Y. The network nearly always agrees, and must otherwise look again.
    constexpr float nearest_axis = 0.71F;  // A cosine that only one of three perpendicular axes can exceed.
    const Quat to_world = seen.body.surface.frame.orientation;
    const Vec3 up = rotate(inverse(to_world), {0, 1, 0});
    const Anatomy upright =
        dot(seen.anatomy.up, up) > nearest_axis ? seen.anatomy : anatomy_with(context, seen.body, {.up = up});
    Rig notes = stored_notes(context, model.asset);
    notes.plan = upright.rigged_plan();
    notes.oriented = true;
    notes.up = {0, 1, 0};
    notes.forward = rotate(to_world, upright.forward);
    model.asset = with_notes(context, model.asset, notes);
    return seen;
}

Assessment assess_stored_rig(Context& context, const Mesh& mesh, const Rig& rig, Stated stated,
                             std::optional<SceneSegmentation> seen) {
    std::vector<bool> figure;
    for (const Owner owner : point_owners(rig.skeleton, rig.weights)) figure.push_back(owner == lead_owner);
    if (std::ranges::count(figure, true) == 0) figure.clear();
    if (!figure.empty() || rig.source != RoleSource::structure) seen.reset();
    const VoxelizedMesh body = seen ? std::move(seen->body) : weld_and_voxelize(context, mesh, figure);
    const BodyFrame& frame = body.surface.frame;
    const Vec3 up = rotate(inverse(frame.orientation), rig.up),
               forward = rotate(inverse(frame.orientation), rig.forward);

    // A figure's named arms and legs leave no doubt which way its skeleton stands.
    const bool own = rig.source == RoleSource::notes;
    const bool oriented = own || (rig.source == RoleSource::names && rig.plan == Plan::biped &&
                                  std::ranges::all_of(main_limbs(rig), &MainLimb::present));
    const Hints hints = oriented ? Hints{.up = up, .forward = forward} : Hints{};
    const Anatomy anatomy = seen ? seen->anatomy : anatomy_with(context, body, hints);
    const Prediction prediction{anatomy, frame};
    if (own && is_creature(rig.plan)) return assess_skeleton(mesh, figure, body, prediction, rig, stated);

    constexpr float same_way = 0.7F;
    const Stated by_artist{.plan = true, .up = true, .forward = true};
    if (anatomy.plan == rig.plan && dot(anatomy.up, up) > same_way && dot(anatomy.forward, forward) > same_way)
        return assess_skeleton(mesh, figure, body, prediction, rig, by_artist);

    Rig without_roles{.skeleton = rig.skeleton, .plan = Plan::other, .axes = rig.axes};
    for (Joint& joint : without_roles.skeleton.joints) joint.role.clear();
    Assessment assessment{skeleton_doubts(body, prediction, without_roles, by_artist)};
    for (const Doubt doubt : {Doubt::wrong_plan, Doubt::wrong_facing, Doubt::not_upright})
        assessment.doubts.clear(doubt);
    return assessment;
}

}  // namespace sinew
