#include "quality/pose_test/run_pose_tests.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "io/gltf/skin/rig_additions.hpp"

#include "quality/pose_test/structure_checks.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "rig/borrowed_axes.hpp"
#include "rig/figure_joints.hpp"

namespace sinew {

TestModel make_test_model(Context& context, const Asset& asset, Mesh mesh, const Rig* posed_as) {
    TestModel model{{{asset, std::move(mesh)}}};
    model.rig = read_rig(context, model);
    if (posed_as != nullptr) model.rig = with_axes_of(std::move(model.rig), *posed_as, context.file);
    // Thresholds are relative to the figure's size, so leave out scenery.
    std::vector<bool> in_figure;
    for (const Owner owner : point_owners(model.rig.skeleton, model.rig.weights))
        in_figure.push_back(owner != scenery_owner);
    if (std::ranges::count(in_figure, true) == 0) in_figure.clear();
    const Surface surface = weld_part(context, model.mesh, in_figure);
    constexpr float max_distance = 1e4F;  // In body lengths.
    for (std::size_t k = 0; k < model.rig.size(); ++k) {
        const Joint& joint = model.rig.skeleton.joints[k];
        if (length(surface.frame.to_body(joint.position)) < max_distance &&
            length(surface.frame.to_body(model.rig.axes[k].end)) < max_distance) {
            continue;
        }
        context.refuse("the joint \"" + joint.name + "\" is far from the model",
                       "Export the skeleton in the model's units and place.");
    }
    // Only to tell outside from inside, so a coarse volume will do.
    constexpr int resolution = 64;
    model.skinned = skinned_surface(surface, voxelize(context, surface, resolution), model.rig);
    model.welded = surface.welded;
    for (const Corrective& corrective : model.rig.correctives) {
        const MorphShape shape = stored_morph_shape(context, asset, model.mesh, corrective.target);
        std::vector<Vec3>& offsets = model.skinned.shapes.emplace_back(surface.points.size());
        for (std::size_t point = 0; point < shape.offsets.size(); ++point) {
            if (shape.offsets[point] == Vec3{}) continue;
            offsets[surface.welded[point]] =
                rotate(inverse(surface.frame.orientation), shape.offsets[point]) / surface.frame.length;
        }
    }
    return model;
}

RigTestResult run_pose_tests(Context& context, const Asset& asset, const Mesh& mesh, int influences,
                             const Thresholds& thresholds, TestDepth depth, const Rig* posed_as) {
    const Skeleton skeleton =
        required_rig(context, asset, "it has no skin to test", "Run \"sinew rig\" on it first.").skeleton;
    std::vector<RigFinding> findings = check_stored_skin(context, asset, mesh, skeleton, influences, thresholds);
    RigTestResult result;
    if (is_unposable(findings)) {
        result.diagnosis.findings = std::move(findings);
        set_verdict(result.diagnosis);
        return result;
    }
    const TestModel& model = result.model.emplace(make_test_model(context, asset, mesh, posed_as));
    std::ranges::move(check_seams(mesh, model.welded, skeleton, model.rig.weights, thresholds),
                      std::back_inserter(findings));
    result.metrics = measure_rig(*context.backend, model.skinned, depth);
    result.pose_findings = pose_findings_of(model.skinned, result.metrics, thresholds);
    result.diagnosis = diagnosis_of(model.skinned, result.metrics, result.pose_findings, std::move(findings));
    return result;
}

}  // namespace sinew
