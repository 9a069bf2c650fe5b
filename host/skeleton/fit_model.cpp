#include "skeleton/fit_model.hpp"

#include "skeleton/ensemble/fit_ensemble.hpp"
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

/// A pin holds its joint's twin too, which may have been mirrored from it.
std::vector<bool> movable_joints(const Skeleton& skeleton, const SkeletonOverrides& overrides) {
    const bool all_placed =
        overrides.landmarks.whole_skeleton || overrides.reference || !overrides.options.rest_pose.empty();
    std::vector<bool> movable(skeleton.joints.size(), !all_placed);
    for (const auto& [word, place] : overrides.landmarks.pins) {
        for (std::size_t k = 0; k < movable.size(); ++k) {
            const Joint& joint = skeleton.joints[k];
            if (joint.name != word && joint.role != word) continue;
            movable[k] = false;
            const int twin = role_of(joint).side == 0 ? -1 : find_joint(skeleton, role_of(joint).mirrored());
            if (twin >= 0) movable[twin] = false;
        }
    }
    return movable;
}

}  // namespace

FittedModel fit_model(Context& context, Model model, const BodyOptions& options, bool force,
                      const SkeletonOverrides& overrides) {
    const BodyOptions body = implied_by_markers(options, overrides.landmarks);
    SceneSegmentation scene = segment_scene(context, model.mesh, body);
    FittedModel fitted{{std::move(model)}, std::move(scene)};
    if (fitted.anatomy.plan == Plan::none && !force) return fitted;
    for (const Finding& finding : scene_findings(fitted.mesh, fitted.parts)) {
        context.warnings.push_back(finding.message + " " + finding.remedy);
    }
    Skeleton skeleton = overrides.ensemble ? fit_ensemble(context, fitted.body, fitted.anatomy, body)
                                           : fit_best_hypothesis(context, fitted.body, fitted.anatomy, body);
    const SkeletonOverrides pinned = refit_to_landmarks(context, fitted, body, overrides, skeleton);
    context.stage("skeleton", [&] {
        const bool placed = !overrides.landmarks.pins.empty() || !overrides.landmarks.markers.empty();
        fitted.held =
            add_sockets(skeleton, fitted.body, fitted.anatomy.labels->tokens, placed, body.fingers.has_value());
    });
    const Prediction prediction{fitted.anatomy, fitted.body.surface.frame};
    fitted.rivals = rival_hypotheses(fitted.body, fitted.anatomy);
    context.stage("skeleton", [&] {
        overrides.face ? fit_face(context, *overrides.face, fitted, skeleton) : align_jaw(fitted, skeleton);
    });
    apply_overrides(context, fitted, skeleton, pinned);
    fitted.movable = movable_joints(fitted.rig.skeleton, pinned);
    fitted.assessment = context.stage("tests", [&] {
        return assess_skeleton(fitted.mesh, fitted.parts.points_of(lead_owner), fitted.body, prediction, fitted.rig,
                               stated_by_user(body, overrides));
    });
    if (overrides.face) add_face_shapes(context, *overrides.face, fitted);
    return fitted;
}

}  // namespace sinew
