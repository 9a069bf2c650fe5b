// sinew's own rigs state their plan and facing. Those of any other are guessed from its bones, and a wrong guess is no
// fault of the rig, so its limbs are judged only where the network makes the same guess from the mesh.
#include "quality/anatomy/stored_rig.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "rig/figure_joints.hpp"
#include "skeleton/plausibility/main_limbs.hpp"

namespace sinew {

Assessment assess_stored_rig(Context& context, const Mesh& mesh, const Rig& rig, Stated stated) {
    std::vector<bool> figure;
    for (const Owner owner : point_owners(rig.skeleton, rig.weights)) figure.push_back(owner == lead_owner);
    if (std::ranges::count(figure, true) == 0) figure.clear();
    const VoxelizedMesh body = weld_and_voxelize(context, mesh, figure);
    const BodyFrame& frame = body.surface.frame;
    const Vec3 up = rotate(inverse(frame.orientation), rig.up),
               forward = rotate(inverse(frame.orientation), rig.forward);

    // A figure's named arms and legs leave no doubt which way its skeleton stands.
    const bool own = rig.source == RoleSource::notes;
    const bool oriented = own || (rig.source == RoleSource::names && rig.plan == Plan::biped &&
                                  std::ranges::all_of(main_limbs(rig), &MainLimb::present));
    const Anatomy anatomy = context.stage("recognise", [&] {
        const Hints hints = oriented ? Hints{.up = up, .forward = forward} : Hints{};
        return recognise(*context.backend, body.surface, body.volume, hints);
    });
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
