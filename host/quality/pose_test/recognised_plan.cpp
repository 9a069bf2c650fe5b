#include "quality/pose_test/recognised_plan.hpp"

#include "core/rotation.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "quality/pose_test/structure_checks.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skeleton/anatomy.hpp"
#include "surface/voxelized_mesh.hpp"

namespace sinew {

Asset with_recognised_plan(Context& context, const Model& model) {
    const std::optional<Rig> stored = stored_rig(context, model.asset);
    if (!stored || stored->plan != Plan::none) return model.asset;
    if (is_unposable(check_stored_skin(context, model.asset, model.mesh, stored->skeleton, max_influences,
                                       complete_thresholds({}))) ||
        read_rig(context, model).source != RoleSource::structure)
        return model.asset;
    constexpr Vec3 up{0, 1, 0};  // As for any nameless skeleton.
    const VoxelizedMesh body = weld_and_voxelize(context, model.mesh);
    const Quat to_world = body.surface.frame.orientation;
    const Anatomy anatomy = context.stage("recognise", [&] {
        return recognise(*context.backend, body.surface, body.volume, {.up = rotate(inverse(to_world), up)});
    });
    RigNotes notes = stored_notes(context, model.asset);
    notes.plan = anatomy.rigged_plan();
    notes.up = up;
    notes.forward = rotate(to_world, anatomy.forward);
    return with_notes(context, model.asset, notes);
}

}  // namespace sinew
