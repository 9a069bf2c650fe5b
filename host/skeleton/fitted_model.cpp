#include "skeleton/fitted_model.hpp"

#include <utility>

namespace sinew {

void edit_figure(Context& context, FittedModel& fitted, std::span<const PieceEdit> edits, Skeleton& skeleton) {
    const auto sources = context.stage("weld", [&] { return edit_geometry(context, fitted, edits); });
    const std::vector<Owner> owners = std::exchange(fitted.parts.owners, {});
    for (std::size_t point = 0; !owners.empty() && point < sources.size(); ++point)
        fitted.parts.owners.push_back(owners[sources[point]]);
    // The frame of a body depends on its samples, and may turn.
    const BodyFrame before = fitted.body.surface.frame;
    fitted.body = weld_and_voxelize(context, fitted.mesh, fitted.parts.points_of(lead_owner));
    const BodyFrame& after = fitted.body.surface.frame;
    skeleton = after.to_body(before.to_world(skeleton));
    for (Vec3* direction : {&fitted.anatomy.up, &fitted.anatomy.forward})
        *direction = rotate(inverse(after.orientation) * before.orientation, *direction);
    const auto labels = std::make_shared<skeleton::Labels>(*fitted.anatomy.labels);
    for (skeleton::TokenLabel& token : labels->tokens) token.position = after.to_body(before.to_world(token.position));
    fitted.anatomy.labels = labels;
}

}  // namespace sinew
