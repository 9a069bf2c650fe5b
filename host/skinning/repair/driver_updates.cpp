#include "skinning/repair/driver_updates.hpp"

#include "animation/driven_clip.hpp"
#include "skinning/repair/correctives.hpp"
#include "skinning/repair/helper_joints.hpp"

namespace sinew {

Asset with_weighted_helpers(Context& context, const Model& model, const std::vector<bool>& rigid, int influences) {
    return context.stage("repairs", [&] {
        const TestModel tested = make_test_model(context, model.asset, model.mesh);
        return with_helpers_weighted(context, tested, rigid_points_of(tested, model.mesh.points, rigid), influences);
    });
}

Asset with_new_correctives(Context& context, const Asset& asset) {
    return context.stage("repairs", [&] {
        const Mesh mesh = flatten(context, asset);
        std::vector<int> changed;
        const Asset corrected = with_correctives(context, make_test_model(context, asset, mesh), changed);
        return with_driven_clips(context, corrected, read_rig(context, {corrected, mesh}));
    });
}

}  // namespace sinew
