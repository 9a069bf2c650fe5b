#include "skeleton/fit_model.hpp"

namespace sinew {

FittedModel fit_model(Context& context, Model model, const BodyOptions& options, bool force,
                      const SkeletonOverrides& overrides) {
    SceneSegmentation scene = segment_scene(context, model.mesh, options);
    if (!force) refuse_non_creature(context, scene.anatomy);
    for (const Finding& finding : scene_findings(model.mesh, scene.parts)) {
        context.warnings.push_back(finding.message + " " + finding.remedy);
    }
    const Skeleton fitted = fit_body(context, scene.body, scene.anatomy, options);
    return apply_overrides(context, std::move(model), std::move(scene), fitted, overrides);
}

}  // namespace sinew
