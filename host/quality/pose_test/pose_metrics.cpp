#include "quality/pose_test/pose_metrics.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "kernels/backend.hpp"
#include "quality/pose_test/self_intersections.hpp"

namespace sinew {
namespace {

float half_angle_cosine(Quat a, Quat b) {
    return std::abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
}

void raise_peak(Peak& peak, float value, const char* pose, Quat rotation) {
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
float twist_spread(const Rig& rig, int joint, const Fold& fold) {
    const int bone = rig.axes[joint].carrier;
    const auto follows = [&](const Drive& drive) {
        return drive.next_twist != 0 && rig.axes[drive.joint].carrier == bone;
    };
    if (bone < 0 || rig.axes[bone].next != joint || !(fold.radius > 0) || std::ranges::none_of(rig.drives, follows)) {
        return 1;
    }
    // The usual measure is of two radii on each side of the fold.
    return std::max(1.0F, 0.5F + distance(rig.position(bone), rig.position(joint)) / (4 * fold.radius));
}

/// One joint turned alone.
struct JointTurn {
    int joint = 0;
    Quat rotation;
    const char* pose = "sweep";
};

/// Each joint's distinct rotations in the named poses, and then in its sweep.
std::vector<JointTurn> joint_turns(const Rig& rig, const PoseMetrics& metrics) {
    const float alike = std::cos(radians(12) / 2);
    std::vector<JointTurn> turns;
    for (const int joint : rig.order) {
        if (rig.axes[joint].driven) continue;
        const std::size_t first = turns.size();
        const auto add = [&](const JointTurn& turn) {
            const auto repeats = [&](Quat other) { return half_angle_cosine(turn.rotation, other) > alike; };
            if (!repeats({}) && std::ranges::none_of(std::span(turns).subspan(first), repeats, &JointTurn::rotation))
                turns.push_back(turn);
        };
        for (const NamedPose& named : metrics.poses) add({joint, named.pose.rotations[joint], named.name.c_str()});
        if (metrics.depth == TestDepth::named_poses) continue;
        for (const Quat rotation : sweep_of(rig, joint)) add({joint, rotation});
    }
    return turns;
}

/// The joints that are searched for self-intersection, each at its fullest bend.
std::vector<JointTurn> fullest_bends(const Rig& rig, const WeightBleeding& bleeding) {
    constexpr std::size_t max_swept = 256;  // Each poses the whole mesh, so only the largest joints get one.
    std::vector<JointTurn> bends;
    for (const int joint : rig.order) {
        const std::vector<Quat> sweep = sweep_of(rig, joint);
        if (bleeding.held[joint].share > 0 && !sweep.empty()) bends.push_back({joint, sweep.front()});
    }
    std::ranges::stable_sort(bends, std::greater{},
                             [&](const JointTurn& bend) { return bleeding.held[bend.joint].share; });
    bends.resize(std::min(bends.size(), max_swept));
    return bends;
}

void record_turn(const SkinnedSurface& skinned, const JointTurn& turn, const RegionChange& change,
                 JointMetrics& measured) {
    const Rig& rig = skinned.rig;
    const auto halves = [&](const Drive& drive) {
        return drive.swing != 1 && skinned.source_joint(drive.joint) == turn.joint;
    };
    const bool corrected = std::ranges::any_of(rig.drives, halves) ||
                           std::ranges::count(rig.correctives, turn.joint, &Corrective::joint) > 0;
    const Fold& fold = measured.fold;
    const RegionDistortion result = region_distortion(change, fold);
    const SwingTwist parts = swing_and_twist(turn.rotation, twist_axis(rig, turn.joint));
    const bool twists = std::abs(parts.twist) > length(parts.swing);
    const float severity = std::max(1.0F, 2 * (1 - turn.rotation.w * turn.rotation.w));  // 1 - cos
    const float volume_lost = result.volume_lost / (twists ? twist_spread(rig, turn.joint, fold) : 1);
    JointMeasures& worst = measured.measures;
    float& lost = twists ? worst.twist_volume_lost : worst.volume_lost;
    lost = std::max(lost, std::min(volume_lost * limb_volume_fraction(fold), 1.0F));
    worst.stretch = std::max(worst.stretch, result.stretch);
    worst.squash = std::min(worst.squash, result.squash);
    worst.flipped = std::max(worst.flipped, result.flipped);
    const float pinch = twists || corrected ? 0 : expected_loss(fold, turn.rotation);
    raise_peak(twists ? measured.candy_wrapper : measured.collapse, std::max(volume_lost, pinch) / severity, turn.pose,
               turn.rotation);
    raise_peak(measured.stretch, result.stretch, turn.pose, turn.rotation);
    raise_peak(measured.flips, result.flipped_share / severity, turn.pose, turn.rotation);
}

/// `bits` are for the named poses, and then for the bends.
void record_intersections(const SkinnedSurface& skinned, std::span<const JointTurn> bends,
                          std::span<const std::uint32_t> bits, PoseMetrics& metrics) {
    const std::size_t named = metrics.poses.size();
    for (std::size_t k = 0; k < named; ++k)
        metrics.pose_measures[k].intersecting = newly_intersecting(skinned, bits, k).size();
    for (std::size_t k = 0; k < bends.size(); ++k) {
        const std::vector<std::uint32_t> cut = newly_intersecting(skinned, bits, named + k);
        std::vector<bool> counted(skinned.points.size());
        float share = 0;
        for (const std::uint32_t index : cut) {
            const Triangle& t = skinned.triangles[index];
            for (const std::uint32_t corner : {t.a, t.b, t.c}) {
                if (!counted[corner]) share += skinned.areas[corner];
                counted[corner] = true;
            }
        }
        JointMetrics& measured = metrics.joints[bends[k].joint];
        measured.measures.intersecting = cut.size();
        raise_peak(measured.crossing, share, bends[k].pose, bends[k].rotation);
    }
}

/// Returns the points that no joint's region may hold.
std::vector<bool> measure_bleeding(Backend& backend, const StagedMesh& mesh, const SkinnedSurface& skinned,
                                   PoseMetrics& metrics) {
    const Rig& rig = skinned.rig;
    metrics.joints.resize(rig.size());
    for (std::size_t joint = 0; joint < rig.size(); ++joint) {
        if (!rig.axes[joint].driven) metrics.joints[joint].measures.joint = rig.skeleton.joints[joint].name;
    }
    metrics.bleeding = find_weight_bleeding(backend, mesh, skinned);
    for (const FarWeight& far : metrics.bleeding.far_weights)
        metrics.joints[far.joint].measures.far_skin += far.weight * skinned.areas[far.point];
    // A held thing or a skirt is no part of its limb's skin, and would draw the limb's fold toward itself.
    std::vector<bool> excluded = points_moved_by(skinned, {BodyPart::socket, BodyPart::skirt});
    const std::vector<bool> bleeding = bleeding_points(skinned, metrics.bleeding);
    for (std::size_t point = 0; point < excluded.size(); ++point) excluded[point] = excluded[point] || bleeding[point];
    return excluded;
}

/// Of every joint but the helpers.
FoldSurvey fold_survey(const SkinnedSurface& skinned, const Csr<std::uint32_t>& regions,
                       const std::vector<bool>& excluded) {
    FoldSurvey survey;
    // Every triangle at a blended point is in its region, unless it has an excluded corner.
    const auto is_excluded = [&](std::uint32_t point) { return excluded[point]; };
    survey.surroundings.reserve(excluded.size());
    for (std::size_t point = 0; point < excluded.size(); ++point)
        survey.surroundings.push_back(surroundings_of(skinned.neighbours[point], is_excluded));
    survey.swings.reserve(skinned.rig.size());
    for (int joint = 0; joint < static_cast<int>(skinned.rig.size()); ++joint) {
        survey.swings.push_back({skinned.rig.axes[joint].carrier, skinned.swings[joint]});
        const std::size_t first = regions[joint].data() - regions.items().data();
        if (!skinned.rig.axes[joint].driven)
            survey.sites.push_back(fold_site(skinned, joint, first, first + regions[joint].size()));
    }
    return survey;
}

}  // namespace

std::vector<bool> bleeding_points(const SkinnedSurface& skinned, const WeightBleeding& bleeding) {
    std::vector<bool> bleeds(skinned.points.size());
    for (const FarWeight& far : bleeding.far_weights) {
        if (far.weight > 0.12F) bleeds[far.point] = true;
    }
    return bleeds;
}

PoseMetrics measure_rig(Backend& backend, const SkinnedSurface& skinned, TestDepth depth) {
    const Rig& rig = skinned.rig;
    PoseMetrics metrics{.depth = depth, .poses = named_poses(rig)};
    const std::shared_ptr<const StagedMesh> mesh = staged_mesh(backend, skinned);
    const std::vector<bool> excluded = measure_bleeding(backend, *mesh, skinned, metrics);
    const Csr<std::uint32_t> regions = region_triangles(skinned, excluded);
    if (skinned.triangles.empty()) return metrics;

    PoseTrials trials = empty_trials(skinned);
    trials.regions.triangles.assign(regions.items().begin(), regions.items().end());
    trials.folds = fold_survey(skinned, regions, excluded);
    const std::vector<JointTurn> turns = joint_turns(rig, metrics);
    for (const JointTurn& turn : turns) {
        const std::size_t first = regions[turn.joint].data() - regions.items().data();
        add_region_trial(skinned, turn.joint, turn.rotation, first, first + regions[turn.joint].size(), trials.regions);
    }
    for (const NamedPose& named : metrics.poses)
        std::ranges::copy(skinning_matrices_of(rig, named.pose), std::back_inserter(trials.poses));
    std::vector<JointTurn> bends;
    if (depth == TestDepth::everything) {
        bends = fullest_bends(rig, metrics.bleeding);
        std::vector<Pose> poses(metrics.poses.size());
        std::ranges::transform(metrics.poses, poses.begin(), &NamedPose::pose);
        for (const JointTurn& bend : bends) poses.emplace_back(rest_pose(rig)).rotations[bend.joint] = bend.rotation;
        trials.search = intersection_search(skinned, poses);
    }

    const TrialResults results = backend.try_poses(*mesh, rig.weights, trials);
    for (std::size_t k = 0; k < results.folds.size(); ++k) {
        JointMetrics& measured = metrics.joints[trials.folds.sites[k].joint];
        measured.fold = results.folds[k].fold;
        measured.noise = results.folds[k].noise;
    }
    for (std::size_t k = 0; k < turns.size(); ++k)
        record_turn(skinned, turns[k], results.regions[k], metrics.joints[turns[k].joint]);
    for (std::size_t k = 0; k < metrics.poses.size(); ++k) {
        const Distortion& whole = results.poses[k];
        metrics.pose_measures.push_back({metrics.poses[k].name, whole.mean_strain, std::max(whole.most_stretch, 1.0F),
                                         std::min(whole.most_squash, 1.0F), whole.flipped});
    }
    if (depth == TestDepth::everything) record_intersections(skinned, bends, results.intersecting, metrics);
    return metrics;
}

}  // namespace sinew
