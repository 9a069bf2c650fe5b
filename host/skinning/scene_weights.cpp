#include "skinning/scene_weights.hpp"

#include <algorithm>

#include "rig/joint_edits.hpp"
#include "rig/naming/standard.hpp"
#include "skeleton/overrides/rest_pose.hpp"
#include "skeleton/segmentation/scene_joints.hpp"
#include "skeleton/separation/fusions.hpp"
#include "skeleton/separation/parting.hpp"
#include "surface/part_selection.hpp"

namespace sinew {
namespace {

/// A mesh keeps its points when it is posed, but may weld otherwise. This is the new place of each old welded point.
std::vector<std::uint32_t> welded_again(const Surface& before, const Surface& after) {
    std::vector<std::uint32_t> places(before.points.size());
    for (std::size_t point = 0; point < before.welded.size(); ++point)
        places[before.welded[point]] = after.welded[point];
    return places;
}

/// Sets the rows of every point that is not the lead figure's.
void add_scene_rows(Context& context, const Mesh& mesh, const SceneParts& parts, const Skeleton& skeleton,
                    const WeightOptions& options, Weights& weights) {
    const std::size_t width = weights.influences;
    const auto take_rows = [&](Owner owner, const auto& slot_of) {
        for (std::size_t point = 0; point < parts.owners.size(); ++point) {
            for (std::size_t slot = point * width; parts.owners[point] == owner && slot < (point + 1) * width; ++slot) {
                std::tie(weights.joints[slot], weights.values[slot]) = slot_of(slot);
            }
        }
    };

    const auto anchor = static_cast<std::uint16_t>(std::max(find_joint(skeleton, BodyPart::scenery), 0));
    take_rows(scenery_owner, [&](std::size_t slot) {
        return slot % width == 0 ? std::pair(anchor, 1.0F) : std::pair(std::uint16_t{0}, 0.0F);
    });

    // The parts that the options name are the lead figure's.
    WeightOptions plain = options;
    plain.rigid.clear();
    for (std::size_t other = 0; other < parts.others.size(); ++other) {
        const auto owner = static_cast<Owner>(other + 1);
        const Skeleton own = joints_of(skeleton, owner);
        if (std::ranges::none_of(own.joints, &Joint::deforms)) continue;
        const Weights found =
            compute_weights(context, mesh, weld_and_voxelize(context, mesh, parts.points_of(owner)), own, plain);
        take_rows(owner, [&](std::size_t slot) { return std::pair(found.joints[slot], found.values[slot]); });
    }
}

Weights weights_without_helpers(Context& context, const Mesh& mesh, const VoxelizedMesh& body, const Skeleton& skeleton,
                                std::span<const Drive> drives, const WeightOptions& options) {
    std::vector<bool> helpers(skeleton.joints.size());
    for (const Drive& drive : drives) helpers[drive.joint] = skeleton.joints[drive.joint].parent >= 0;
    Skeleton plain = without_joints(skeleton, helpers);
    std::vector<std::uint16_t> places;
    for (std::size_t joint = 0; joint < helpers.size(); ++joint) {
        if (helpers[joint]) continue;
        plain.joints[places.size()].tip = skeleton.joints[joint].tip;
        places.push_back(static_cast<std::uint16_t>(joint));
    }
    Weights weights = compute_weights(context, mesh, body, plain, options);
    for (std::size_t slot = 0; slot < weights.joints.size(); ++slot) {
        if (weights.values[slot] > 0) weights.joints[slot] = places[weights.joints[slot]];
    }
    return weights;
}

}  // namespace

Skeleton solved_joints(const FittedModel& fitted) {
    Skeleton own = fitted.parts.owners.empty() ? fitted.rig.skeleton : joints_of(fitted.rig.skeleton, lead_owner);
    for (Joint& joint : own.joints) joint.deforms = joint.deforms && !is_bound_by(fitted.chains, joint);
    return own;
}

Weights scene_weights(Context& context, const FittedModel& fitted, const WeightOptions& options,
                      const WeightSolution& solution) {
    const Surface& surface = fitted.body.surface;
    const Skeleton &skeleton = fitted.rig.skeleton, solved = solved_joints(fitted);
    Weights weights =
        finish_weights(context, fitted.mesh, fitted.body, solved, options, solution, fitted.held, fitted.moved_parts);
    if (fitted.cut) {
        const Skeleton own = surface.frame.to_body(solved);
        keep_limbs_apart(surface, own, limb_lines(own, fitted.rig.plan, fitted.body.volume), weights);
    }
    for (const PartChain& chain : fitted.chains) bind_part_chain(chain, skeleton, surface, weights);
    if (!fitted.required.empty()) {
        std::vector<Vec3> points;
        points.reserve(surface.welded.size());
        for (const std::uint32_t point : surface.welded) points.push_back(surface.points[point]);
        give_skin_to(fitted.required, surface.frame.to_body(skeleton), points, weights);
    }
    add_scene_rows(context, fitted.mesh, fitted.parts, skeleton, options, weights);
    return weights;
}

FittedModel in_rest_pose(Context& context, FittedModel fitted, const std::string& pose, const WeightOptions& options) {
    for (const RigidPart& rigid : options.rigid) {
        fitted.moved_parts[rigid.part] = select_part(context, fitted.mesh, fitted.body.surface, rigid.part);
    }
    Weights weights =
        scene_weights(context, fitted, options, solve_coarse(context, fitted.body, solved_joints(fitted), options));
    context.stage("rest pose", [&] {
        const float droop = radians(pose == "a" ? 45 : 0);
        RestPoseChange change =
            change_rest_pose(fitted.mesh, fitted.rig.skeleton, weights, fitted.stance, droop, !fitted.required.empty());
        edit_geometry(context, fitted, change.edits);
        fitted.rig.skeleton = std::move(change.skeleton);
    });
    VoxelizedMesh posed = weld_and_voxelize(context, fitted.mesh, fitted.parts.points_of(lead_owner));
    const std::vector<std::uint32_t> places = welded_again(fitted.body.surface, posed.surface);
    for (auto& [part, points] : fitted.moved_parts) {
        for (std::uint32_t& point : points) point = places[point];
        std::ranges::sort(points);
    }
    for (HeldThing& thing : fitted.held) {
        for (std::uint32_t& point : thing.points) point = places[point];
        for (std::uint32_t& point : thing.fist) point = places[point];
        for (BoundaryEdge& edge : thing.bridges) edge = {places[edge.inner], places[edge.outer], edge.length};
    }
    for (PartChain& chain : fitted.chains) {
        for (std::uint32_t& point : chain.points) point = places[point];
    }
    fitted.body = std::move(posed);
    return fitted;
}

SceneSegmentation segment_for_rig(Context& context, const Mesh& mesh, const Rig& rig) {
    if (!has_scene_joints(rig.skeleton)) return {weld_and_voxelize(context, mesh)};
    return segment_scene(context, mesh, {.plan = name_of(is_creature(rig.plan) ? rig.plan : Plan::other)});
}

Weights bind_rig(Context& context, const Mesh& mesh, const SceneSegmentation& scene, const Rig& rig,
                 const WeightOptions& options) {
    const Skeleton own = scene.parts.owners.empty() ? rig.skeleton : joints_of(rig.skeleton, lead_owner);
    Weights weights = rig.drives.empty() ? compute_weights(context, mesh, scene.body, own, options)
                                         : weights_without_helpers(context, mesh, scene.body, own, rig.drives, options);
    add_scene_rows(context, mesh, scene.parts, rig.skeleton, options, weights);
    return weights;
}

}  // namespace sinew
