#include "quality/pose_test/checkup.hpp"

#include <algorithm>

#include "core/rotation.hpp"
#include "io/gltf/rig_additions.hpp"

#include "quality/pose_test/structure_checks.hpp"
#include "quality/pose_test/symptoms.hpp"
#include "rig/figure_joints.hpp"

namespace sinew {
namespace {

Skeleton required_skeleton(Context& context, const Asset& asset) {
    std::optional<Skeleton> skeleton = stored_skeleton(context, asset);
    if (!skeleton) context.refuse("it has no skin to test", "Run \"sinew rig\" on it first.");
    return std::move(*skeleton);
}

}  // namespace

Specimen make_specimen(Context& context, const Asset& asset, Mesh mesh) {
    Specimen specimen{{{asset, std::move(mesh)}}};
    specimen.rig = read_rig(context, specimen);
    // Every threshold is relative to the figure, however wide the ground that it stands on.
    std::vector<bool> alive;
    for (const Owner owner : point_owners(specimen.rig.skeleton, specimen.rig.weights))
        alive.push_back(owner != scenery_owner);
    if (std::ranges::count(alive, true) == 0) alive.clear();
    const Surface surface = weld_part(context, specimen.mesh, alive);
    constexpr float too_far = 1e4F;  // In body lengths.
    for (std::size_t k = 0; k < specimen.rig.size(); ++k) {
        const Joint& joint = specimen.rig.skeleton.joints[k];
        if (length(surface.frame.to_body(joint.position)) < too_far &&
            length(surface.frame.to_body(specimen.rig.axes[k].end)) < too_far) {
            continue;
        }
        context.refuse("the joint \"" + joint.name + "\" is far from the model",
                       "Export the skeleton in the model's units and place.");
    }
    // Only to tell outside from inside, so a coarse volume will do.
    constexpr int resolution = 64;
    specimen.subject = full_subject(surface, voxelize(context, surface, resolution), specimen.rig);
    specimen.welded = surface.welded;
    for (const Corrective& corrective : specimen.rig.correctives) {
        const MorphShape shape = stored_morph_shape(context, asset, specimen.mesh, corrective.target);
        std::vector<Vec3>& offsets = specimen.subject.shapes.emplace_back(surface.points.size());
        for (std::size_t point = 0; point < shape.offsets.size(); ++point) {
            if (shape.offsets[point] == Vec3{}) continue;
            offsets[surface.welded[point]] =
                rotate(inverse(surface.frame.orientation), shape.offsets[point]) / surface.frame.length;
        }
    }
    return specimen;
}

RigCheckup check_up(Context& context, const Asset& asset, const Mesh& mesh, int influences,
                    const Thresholds& thresholds, TestDepth depth) {
    const Skeleton skeleton = required_skeleton(context, asset);
    std::vector<RigFinding> findings = check_stored_skin(context, asset, mesh, skeleton, influences, thresholds);
    RigCheckup checkup;
    if (is_unposable(findings)) {
        checkup.diagnosis.findings = std::move(findings);
        settle_verdict(checkup.diagnosis);
        return checkup;
    }
    const Specimen& specimen = checkup.specimen.emplace(make_specimen(context, asset, mesh));
    std::ranges::move(check_seams(mesh, specimen.welded, skeleton, specimen.rig.weights, thresholds),
                      std::back_inserter(findings));
    checkup.examination = examine(*context.backend, specimen.subject, depth);
    checkup.complaints = judge(specimen.subject, checkup.examination, thresholds);
    checkup.diagnosis = diagnosis_of(specimen.subject, checkup.examination, checkup.complaints, std::move(findings));
    return checkup;
}

}  // namespace sinew
