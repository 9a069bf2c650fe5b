#include "skeleton/fit_model.hpp"

#include "skeleton/equipment/held_things.hpp"
#include "skeleton/fit_face.hpp"
#include "skeleton/landmarks/markers.hpp"
#include "skeleton/landmarks/refit.hpp"

namespace sinew {
namespace {

Stated stated_by_user(const BodyOptions& options, const SkeletonOverrides& overrides) {
    constexpr std::size_t fewest_markers = 6;
    Stated stated = stated_by(options);
    stated.joints = overrides.landmarks.pins.size() + overrides.landmarks.markers.size() >= fewest_markers;
    stated.omissions = !overrides.options.leave_out.empty() || overrides.options.max_joints > 0 || overrides.reference;
    return stated;
}

}  // namespace

FittedModel fit_model(Context& context, Model model, const BodyOptions& options, bool force,
                      const SkeletonOverrides& overrides, const std::optional<FaceMarkers>& face) {
    const BodyOptions body = implied_by_markers(options, overrides.landmarks);
    SceneSegmentation scene = segment_scene(context, model.mesh, body);
    if (!force) refuse_non_creature(context, scene.anatomy);
    for (const Finding& finding : scene_findings(model.mesh, scene.parts)) {
        context.warnings.push_back(finding.message + " " + finding.remedy);
    }
    Skeleton skeleton = fit_best_hypothesis(context, scene.body, scene.anatomy, body);
    const SkeletonOverrides pinned = refit_to_landmarks(context, scene, body, overrides, skeleton);
    context.stage("skeleton", [&] {
        skeleton = with_sockets(scene.body, skeleton, scene.anatomy.labels->tokens, body.fingers.has_value());
    });
    const Prediction prediction = prediction_of(scene.anatomy, scene.body.surface.frame);
    std::vector<Hypothesis> rivals = rival_hypotheses(scene.body, scene.anatomy);
    context.stage("skeleton",
                  [&] { face ? fit_face(context, *face, model, scene, skeleton) : align_jaw(model, scene, skeleton); });
    FittedModel fitted = apply_overrides(context, std::move(model), std::move(scene), skeleton, pinned);
    fitted.rivals = std::move(rivals);
    fitted.assessment = context.stage("tests", [&] {
        return assess_skeleton(fitted.model.mesh, fitted.parts.points_of(lead_owner), fitted.body, prediction,
                               fitted.rig, stated_by_user(body, overrides));
    });
    return fitted;
}

}  // namespace sinew
