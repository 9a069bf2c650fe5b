#include "skinning/repair/driver_updates.hpp"

#include <algorithm>

#include "animation/driven_clip.hpp"
#include "skinning/repair/correctives.hpp"
#include "skinning/repair/helper_joints.hpp"
#include "skinning/repair/muscles.hpp"

namespace sinew {

Asset with_weighted_helpers(Context& context, const Model& model, const std::vector<bool>& rigid, int influences) {
    return context.stage("repairs", [&] {
        const TestModel tested = make_test_model(context, model.asset, model.mesh);
        return with_helpers_weighted(context, tested, rigid_points_of(tested, model.mesh.points, rigid), influences);
    });
}

Asset with_new_correctives(Context& context, const Asset& asset, std::span<const Corrective> old) {
    return context.stage("repairs", [&] {
        const Mesh mesh = flatten(context, asset);
        TestModel model = make_test_model(context, asset, mesh);
        std::vector<int> changed;
        if (!std::ranges::all_of(old, is_muscle)) model.asset = with_correctives(context, model, changed);
        if (std::ranges::any_of(old, is_muscle)) model.asset = with_muscles(context, model, changed);
        const Asset& corrected = model.asset;
        return with_driven_clips(context, corrected, read_rig(context, {corrected, mesh}));
    });
}

}  // namespace sinew
