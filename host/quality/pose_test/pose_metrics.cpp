#include "quality/pose_test/pose_metrics.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/rotation.hpp"
#include "kernels/backend.hpp"
#include "kernels/parallel.hpp"
#include "quality/pose_test/self_intersections.hpp"

namespace sinew {
namespace {

float half_angle_cosine(Quat a, Quat b) {
    return std::abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
}

void raise_peak(Peak& peak, float value, const std::string& pose, Quat rotation) {
    if (value > peak.value) peak = {value, pose, rotation};
}

/// The loss that this blend would cause in a uniform cylinder. A real limb may regain volume by bulging elsewhere and
/// still be pinched. Skin with subtree weight s shrinks by 2 s (1 - s) (1 - cos), and bowing outward restores half of
/// that.
float expected_loss(const Fold& fold, Quat rotation) {
    return fold.radius > 0 ? 2 * (1 - rotation.w * rotation.w) * fold.blend / (16 * fold.radius) : 0;
}

/// A joint that dominates only a fingertip has a small fold, but pinches the whole finger. This estimates the fold's
/// volume over the finger's, and is 1 for a normal fold.
float limb_volume_fraction(const Fold& fold) {
    constexpr float usual_blend = 2.5F;  // In radii, at most.
    if (fold.radius > min_significant_radius || !(fold.blend > usual_blend * fold.radius)) return 1;
    return std::pow(usual_blend * fold.radius / fold.blend, 1.5F);
}

/// Twist joints spread a wrist's twist along the forearm, so its loss is relative to this many times the usual volume.
float twist_spread(const Rig& rig, const JointRegion& region) {
    const int bone = rig.axes[region.joint].carrier;
    const auto follows = [&](const Drive& drive) {
        return drive.next_twist != 0 && rig.axes[drive.joint].carrier == bone;
    };
    if (bone < 0 || rig.axes[bone].next != region.joint || !(region.fold.radius > 0) ||
        std::ranges::none_of(rig.drives, follows)) {
        return 1;
    }
    // The usual measure is of two radii on each side of the fold.
    return std::max(1.0F, 0.5F + distance(rig.position(bone), rig.position(region.joint)) / (4 * region.fold.radius));
}

std::vector<PoseMeasures> measure_poses(Backend& backend, const StagedMesh& mesh, const SkinnedSurface& skinned,
                                        std::span<const NamedPose> poses) {
    const std::size_t joints = skinned.rig.size();
    std::vector<Affine> skinning_matrices;
    for (const NamedPose& named : poses) {
        std::ranges::copy(skinning_matrices_of(skinned.rig, named.pose), std::back_inserter(skinning_matrices));
    }
    const std::vector<Distortion> parts = backend.distortion(mesh, skinned.rig.weights, skinning_matrices, joints);
    std::vector<PoseMeasures> measures;
    for (std::size_t k = 0; k < poses.size(); ++k) {
        PoseMeasures& whole = measures.emplace_back(PoseMeasures{poses[k].name});
        float area = 0;
        for (const Distortion& part : std::span(parts).subspan(k * joints, joints)) {
            area += part.area;
            whole.strain += part.area * part.mean_strain;
            whole.stretch = std::max(whole.stretch, part.most_stretch);
            whole.squash = std::min(whole.squash, part.most_squash);
            whole.flipped += part.flipped;
        }
        if (area > 0) whole.strain /= area;
    }
    return measures;
}

/// Each named pose, and then each joint alone at its fullest bend.
void measure_intersections(Backend& backend, const StagedMesh& mesh, const SkinnedSurface& skinned,
                           PoseMetrics& metrics) {
    constexpr std::size_t max_swept = 256;  // Each sweep poses the whole mesh, so only the largest joints get one.
    const Rig& rig = skinned.rig;
    std::vector<int> swept;
    for (const int joint : rig.order) {
        if (metrics.bleeding.held[joint].share > 0 && !sweep_of(rig, joint).empty()) swept.push_back(joint);
    }
    std::ranges::stable_sort(swept, std::greater{}, [&](int joint) { return metrics.bleeding.held[joint].share; });
    swept.resize(std::min(swept.size(), max_swept));
    std::vector<Pose> poses;
    poses.reserve(metrics.poses.size() + swept.size());
    for (const NamedPose& named : metrics.poses) poses.push_back(named.pose);
    for (const int joint : swept) poses.emplace_back(rest_pose(rig)).rotations[joint] = sweep_of(rig, joint).front();

    const SelfIntersections finder(skinned);
    std::vector<std::vector<std::uint32_t>> intersecting(poses.size());
    // The backend is single-caller, so each batch is posed sequentially and then searched in parallel.
    const auto batch = static_cast<std::size_t>(thread_count());
    for (std::size_t first = 0; first < poses.size(); first += batch) {
        std::vector<std::vector<Vec3>> posed;
        for (std::size_t k = first; k < std::min(first + batch, poses.size()); ++k) {
            posed.push_back(pose_surface(backend, mesh, skinned, poses[k]));
        }
        parallel_each(posed.size(), 1, [&](std::size_t k) {
            intersecting[first + k] = finder.newly_intersecting(posed[k], skinning_matrices_of(rig, poses[first + k]));
        });
    }
    const std::size_t named = metrics.poses.size();
    for (std::size_t k = 0; k < named; ++k) metrics.pose_measures[k].intersecting = intersecting[k].size();
    for (std::size_t k = 0; k < swept.size(); ++k) {
        std::vector<bool> counted(skinned.points.size());
        float share = 0;
        for (const std::uint32_t index : intersecting[named + k]) {
            const Triangle& t = skinned.triangles[index];
            for (const std::uint32_t corner : {t.a, t.b, t.c}) {
                if (!counted[corner]) share += skinned.areas[corner];
                counted[corner] = true;
            }
        }
        JointMetrics& measured = metrics.joints[swept[k]];
        measured.measures.intersecting = intersecting[named + k].size();
        raise_peak(measured.crossing, share, "sweep", poses[named + k].rotations[swept[k]]);
    }
}

}  // namespace

std::vector<bool> bleeding_points(const SkinnedSurface& skinned, const WeightBleeding& bleeding) {
    std::vector<bool> bleeds(skinned.points.size());
    for (const FarWeight& far : bleeding.far_weights) {
        if (far.weight > 0.12F) bleeds[far.point] = true;
    }
    return bleeds;
}

void measure_joint(Backend& backend, const SkinnedSurface& skinned, const JointRegion& region, PoseMetrics& metrics) {
    const float alike = std::cos(radians(12) / 2);
    const Rig& rig = skinned.rig;
    std::vector<Quat> rotations;
    std::vector<std::string> names;
    const auto add = [&](Quat rotation, const std::string& name) {
        const auto repeats = [&](Quat other) { return half_angle_cosine(rotation, other) > alike; };
        if (repeats({}) || std::ranges::any_of(rotations, repeats)) return;
        rotations.push_back(rotation);
        names.push_back(name);
    };
    for (const NamedPose& named : metrics.poses) add(named.pose.rotations[region.joint], named.name);
    if (metrics.depth != TestDepth::named_poses) {
        for (const Quat rotation : sweep_of(rig, region.joint)) add(rotation, "sweep");
    }
    JointMetrics& measured = metrics.joints[region.joint];
    const JointMetrics earlier = std::exchange(measured, JointMetrics());
    measured.measures.joint = rig.skeleton.joints[region.joint].name;
    measured.measures.intersecting = earlier.measures.intersecting;
    measured.measures.far_skin = earlier.measures.far_skin;
    measured.fold = region.fold;
    measured.crossing = earlier.crossing;
    measured.noise = weight_noise(skinned, region);
    const auto halves = [&](const Drive& drive) {
        return drive.swing != 1 && skinned.source_joint(drive.joint) == region.joint;
    };
    const bool corrected = std::ranges::any_of(rig.drives, halves) ||
                           std::ranges::count(rig.correctives, region.joint, &Corrective::joint) > 0;
    JointMeasures& worst = measured.measures;
    const std::vector<RegionDistortion> results = measure_rotations(backend, skinned, region, rotations);
    for (std::size_t k = 0; k < rotations.size(); ++k) {
        const RegionDistortion& result = results[k];
        const SwingTwist parts = swing_and_twist(rotations[k], twist_axis(rig, region.joint));
        const bool twists = std::abs(parts.twist) > length(parts.swing);
        const float severity = std::max(1.0F, 2 * (1 - rotations[k].w * rotations[k].w));  // 1 - cos
        const float volume_lost = result.volume_lost / (twists ? twist_spread(rig, region) : 1);
        float& lost = twists ? worst.twist_volume_lost : worst.volume_lost;
        lost = std::max(lost, std::min(volume_lost * limb_volume_fraction(region.fold), 1.0F));
        worst.stretch = std::max(worst.stretch, result.stretch);
        worst.squash = std::min(worst.squash, result.squash);
        worst.flipped = std::max(worst.flipped, result.flipped);
        const float pinch = twists || corrected ? 0 : expected_loss(region.fold, rotations[k]);
        raise_peak(twists ? measured.candy_wrapper : measured.collapse, std::max(volume_lost, pinch) / severity,
                   names[k], rotations[k]);
        raise_peak(measured.stretch, result.stretch, names[k], rotations[k]);
        raise_peak(measured.flips, result.flipped_share / severity, names[k], rotations[k]);
    }
}

void measure_bleeding(const SkinnedSurface& skinned, PoseMetrics& metrics) {
    metrics.bleeding = find_weight_bleeding(skinned);
    for (JointMetrics& measured : metrics.joints) measured.measures.far_skin = 0;
    for (const FarWeight& far : metrics.bleeding.far_weights) {
        metrics.joints[far.joint].measures.far_skin += far.weight * skinned.areas[far.point];
    }
}

PoseMetrics measure_joints(Backend& backend, const SkinnedSurface& skinned, TestDepth depth) {
    const Rig& rig = skinned.rig;
    PoseMetrics metrics{.depth = depth, .poses = named_poses(rig), .joints = std::vector<JointMetrics>(rig.size())};
    measure_bleeding(skinned, metrics);
    const Csr<std::uint32_t> regions = region_triangles(skinned, bleeding_points(skinned, metrics.bleeding));
    for (const int joint : rig.order) {
        if (rig.axes[joint].driven) continue;
        measure_joint(backend, skinned, make_region(skinned, joint, regions[joint]), metrics);
    }
    return metrics;
}

void measure_named_poses(Backend& backend, const SkinnedSurface& skinned, PoseMetrics& metrics) {
    if (skinned.triangles.empty()) return;
    const auto mesh = backend.stage(skinned.points, skinned.triangles);
    metrics.pose_measures = measure_poses(backend, *mesh, skinned, metrics.poses);
    if (metrics.depth == TestDepth::everything) measure_intersections(backend, *mesh, skinned, metrics);
}

PoseMetrics measure_rig(Backend& backend, const SkinnedSurface& skinned, TestDepth depth) {
    PoseMetrics metrics = measure_joints(backend, skinned, depth);
    measure_named_poses(backend, skinned, metrics);
    return metrics;
}

}  // namespace sinew
