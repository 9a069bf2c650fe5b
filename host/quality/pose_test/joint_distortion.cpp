#include "quality/pose_test/joint_distortion.hpp"

#include <algorithm>
#include <numeric>

#include "core/rotation.hpp"
#include "kernels/backend.hpp"
#include "kernels/skin/deform.hpp"

namespace sinew {
namespace {

/// Skinning is linear in the points, so a morph target can be added afterward. `members` is empty for all points.
void add_correctives(const SkinnedSurface& skinned, const Pose& pose, const Affine* skinning_matrices,
                     std::span<const std::uint32_t> members, std::span<Vec3> posed) {
    const Weights& weights = skinned.rig.weights;
    const WeightsView view{weights.influences, weights.joints.data(), weights.values.data()};
    for (std::size_t k = 0; k < skinned.shapes.size(); ++k) {
        const Corrective& rule = skinned.rig.correctives[k];
        const float weight = corrective_weight(skinned.rig, rule, pose.rotations[rule.joint]);
        for (std::size_t at = 0; weight > 0 && at < posed.size(); ++at) {
            const std::size_t point = members.empty() ? at : members[at];
            const Vec3 offset = skinned.shapes[k][point];
            if (!(offset == Vec3{}))
                posed[at] += map_vector(blend_pose(view, point, skinning_matrices), offset * weight);
        }
    }
}

bool same_map(const Affine& a, const Affine& b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.origin == b.origin;
}

/// With helpers, the joints that move alike are found as runs in depth-first order.
void add_moves(const SkinnedSurface& skinned, const Pose& pose, std::vector<JointMove>& moves) {
    const std::vector<Affine> matrices = skinning_matrices_of(skinned.rig, pose);
    std::vector<Affine> ranked(matrices.size());
    for (std::size_t joint = 0; joint < matrices.size(); ++joint) ranked[skinned.enter[joint]] = matrices[joint];
    for (std::uint32_t begin = 0, end = 0; begin < ranked.size(); begin = end) {
        for (++end; end < ranked.size() && same_map(ranked[end], ranked[begin]);) ++end;
        if (!same_map(ranked[begin], {})) moves.push_back({begin, end, ranked[begin]});
    }
}

}  // namespace

RegionDistortion region_distortion(const RegionChange& change, const Fold& fold) {
    RegionDistortion result{.stretch = change.stretch, .squash = change.squash, .flipped = change.flipped};
    if (!(fold.volume() > 0)) return result;
    const float fold_area = 4 * fold.radius * fold.length;
    result.volume_lost = -change.volume_gained / fold.volume();
    result.strain = change.strain / fold_area;
    result.flipped_share = change.flipped_area / fold_area;
    return result;
}

PoseTrials empty_trials(const SkinnedSurface& skinned) {
    PoseTrials trials{.joints = static_cast<std::uint32_t>(skinned.rig.size())};
    trials.regions.ranks.assign(skinned.enter.begin(), skinned.enter.end());
    for (const std::vector<Vec3>& shape : skinned.shapes)
        trials.morphs.insert(trials.morphs.end(), shape.begin(), shape.end());
    return trials;
}

void add_morph_weights(const Rig& rig, const Pose& pose, std::vector<float>& weights) {
    for (const Corrective& rule : rig.correctives)
        weights.push_back(corrective_weight(rig, rule, pose.rotations[rule.joint]));
}

void add_region_trial(const SkinnedSurface& skinned, int joint, Quat rotation, std::size_t first, std::size_t end,
                      RegionTrials& regions) {
    const Rig& rig = skinned.rig;
    const auto narrow = [](auto index) { return static_cast<std::uint32_t>(index); };
    const std::size_t first_move = regions.moves.size();
    if (rig.drives.empty() && rig.correctives.empty()) {
        regions.moves.push_back({narrow(skinned.enter[joint]), narrow(skinned.leave[joint]),
                                 rotation_about_point(rotation, rig.position(joint))});
    } else {
        Pose pose = rest_pose(rig);
        pose.rotations[joint] = rotation;
        add_moves(skinned, pose, regions.moves);
        add_morph_weights(rig, pose, regions.morph_weights);
    }
    regions.trials.push_back(
        {narrow(first), narrow(end), narrow(first_move), narrow(regions.moves.size()), rig.position(joint)});
}

std::vector<RegionDistortion> measure_regions(Backend& backend, const SkinnedSurface& skinned,
                                              std::span<const JointRegion> regions, std::span<const Quat> rotations) {
    // The regions are laid end to end as one mesh.
    std::vector<Vec3> points;
    std::vector<Triangle> triangles;
    Weights weights = zero_weights(0, skinned.rig.weights.influences);
    PoseTrials trials = empty_trials(skinned);
    for (std::size_t k = 0; k < regions.size(); ++k) {
        const JointRegion& region = regions[k];
        const auto first = static_cast<std::uint32_t>(points.size());
        add_region_trial(skinned, region.joint, rotations[k], triangles.size(),
                         triangles.size() + region.triangles.size(), trials.regions);
        for (const Triangle& t : region.triangles) triangles.push_back({t.a + first, t.b + first, t.c + first});
        points.insert(points.end(), region.points.begin(), region.points.end());
        weights.joints.insert(weights.joints.end(), region.weights.joints.begin(), region.weights.joints.end());
        weights.values.insert(weights.values.end(), region.weights.values.begin(), region.weights.values.end());
    }
    std::vector<RegionDistortion> results(regions.size());
    if (triangles.empty()) return results;
    trials.regions.triangles.resize(triangles.size());
    std::iota(trials.regions.triangles.begin(), trials.regions.triangles.end(), 0U);
    trials.morphs.clear();
    for (const std::vector<Vec3>& shape : skinned.shapes) {
        for (const JointRegion& region : regions) {
            for (const std::uint32_t point : region.members) trials.morphs.push_back(shape[point]);
        }
    }
    const TrialResults tried = backend.try_poses(*backend.stage(points, triangles), weights, trials);
    for (std::size_t k = 0; k < regions.size(); ++k) results[k] = region_distortion(tried.regions[k], regions[k].fold);
    return results;
}

std::vector<Vec3> pose_region(Backend& backend, const SkinnedSurface& skinned, const JointRegion& region,
                              std::span<const Quat> rotations) {
    if (rotations.empty() || region.points.empty()) return {};
    const std::size_t joints = skinned.rig.size(), count = region.points.size();
    std::vector<Affine> skinning_matrices;
    Pose pose = rest_pose(skinned.rig);
    for (const Quat rotation : rotations) {
        pose.rotations[region.joint] = rotation;
        const std::vector<Affine> more = skinning_matrices_of(skinned.rig, pose);
        skinning_matrices.insert(skinning_matrices.end(), more.begin(), more.end());
    }
    std::vector<Vec3> posed =
        backend.skin(*backend.stage(region.points, region.triangles), region.weights, skinning_matrices, joints);
    for (std::size_t k = 0; k < rotations.size(); ++k) {
        pose.rotations[region.joint] = rotations[k];
        add_correctives(skinned, pose, &skinning_matrices[k * joints], region.members,
                        std::span(posed).subspan(k * count, count));
    }
    return posed;
}

std::vector<Vec3> pose_surface(Backend& backend, const StagedMesh& mesh, const SkinnedSurface& skinned,
                               const Pose& pose) {
    const std::vector<Affine> skinning_matrices = skinning_matrices_of(skinned.rig, pose);
    std::vector<Vec3> posed = backend.skin(mesh, skinned.rig.weights, skinning_matrices, skinning_matrices.size());
    add_correctives(skinned, pose, skinning_matrices.data(), {}, posed);
    return posed;
}

}  // namespace sinew
