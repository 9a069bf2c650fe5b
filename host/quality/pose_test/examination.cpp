#include "quality/pose_test/examination.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "kernels/parallel.hpp"
#include "quality/pose_test/crossings.hpp"

namespace sinew {
namespace {

/// The cosine of half the angle between two turns.
float likeness(Quat a, Quat b) {
    return std::abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
}

void raise_peak(Peak& peak, float value, const std::string& pose, Quat turn) {
    if (value > peak.value) peak = {value, pose, turn};
}

/// What the blend would cost a straight, even limb. A real one may make that up by bulging elsewhere, and is pinched
/// all the same. Skin at grip s shrinks by 2 s (1 - s) (1 - cos), and the limb wins half of it back by bowing outward.
float expected_loss(const Fold& fold, Quat turn) {
    return fold.radius > 0 ? 2 * (1 - turn.w * turn.w) * fold.blend / (16 * fold.radius) : 0;
}

/// A joint that holds over half of only the very tip of a finger folds a small cap, while the skin that it pinches is
/// the whole finger's. This is about that fold's volume over the finger's, and 1 for any true fold.
float share_of_limb(const Fold& fold) {
    constexpr float usual_blend = 2.5F;  // In radii, at most.
    if (fold.radius > least_telling_radius || !(fold.blend > usual_blend * fold.radius)) return 1;
    return std::pow(usual_blend * fold.radius / fold.blend, 1.5F);
}

/// Twist joints spread a wrist's twist up the forearm, so its loss is a share of that much more of the limb.
float twist_spread(const Rig& rig, const JointZone& zone) {
    const int bone = rig.axes[zone.joint].carrier;
    const auto follows = [&](const Drive& drive) {
        return drive.next_twist != 0 && rig.axes[drive.joint].carrier == bone;
    };
    if (bone < 0 || rig.axes[bone].next != zone.joint || !(zone.fold.radius > 0) ||
        std::ranges::none_of(rig.drives, follows)) {
        return 1;
    }
    // The usual measure is of two radii on each side of the fold.
    return std::max(1.0F, 0.5F + distance(rig.position(bone), rig.position(zone.joint)) / (4 * zone.fold.radius));
}

std::vector<PoseMeasures> measure_poses(Backend& backend, const StagedMesh& mesh, const Subject& subject,
                                        std::span<const NamedPose> poses) {
    const std::size_t joints = subject.rig.size();
    std::vector<Affine> motions;
    for (const NamedPose& named : poses) {
        std::ranges::copy(joint_motions(subject.rig, named.pose), std::back_inserter(motions));
    }
    const std::vector<Distortion> parts = backend.distortion(mesh, subject.rig.weights, motions, joints);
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
void measure_crossings(Backend& backend, const StagedMesh& mesh, const Subject& subject, Examination& examination) {
    constexpr std::size_t most_swept = 256;  // Each sweep poses the whole mesh, so only the largest joints get one.
    const Rig& rig = subject.rig;
    std::vector<int> swept;
    for (const int joint : rig.order) {
        if (examination.reach.held[joint].share > 0 && !sweep_of(rig, joint).empty()) swept.push_back(joint);
    }
    std::ranges::stable_sort(swept, std::greater{}, [&](int joint) { return examination.reach.held[joint].share; });
    swept.resize(std::min(swept.size(), most_swept));
    std::vector<Pose> poses;
    poses.reserve(examination.poses.size() + swept.size());
    for (const NamedPose& named : examination.poses) poses.push_back(named.pose);
    for (const int joint : swept) poses.emplace_back(rest_pose(rig)).turns[joint] = sweep_of(rig, joint).front();

    const CrossingFinder finder(subject);
    std::vector<std::vector<std::uint32_t>> crossed(poses.size());
    // The backend serves one caller, so a batch is posed in turn and then searched at once.
    const auto batch = static_cast<std::size_t>(thread_count());
    for (std::size_t first = 0; first < poses.size(); first += batch) {
        std::vector<std::vector<Vec3>> posed;
        for (std::size_t k = first; k < std::min(first + batch, poses.size()); ++k) {
            posed.push_back(pose_subject(backend, mesh, subject, poses[k]));
        }
        parallel_each(posed.size(), 1, [&](std::size_t k) {
            crossed[first + k] = finder.new_crossings(posed[k], joint_motions(rig, poses[first + k]));
        });
    }
    const std::size_t named = examination.poses.size();
    for (std::size_t k = 0; k < named; ++k) examination.pose_measures[k].intersecting = crossed[k].size();
    for (std::size_t k = 0; k < swept.size(); ++k) {
        std::vector<bool> counted(subject.points.size());
        float share = 0;
        for (const std::uint32_t index : crossed[named + k]) {
            const Triangle& t = subject.triangles[index];
            for (const std::uint32_t corner : {t.a, t.b, t.c}) {
                if (!counted[corner]) share += subject.areas[corner];
                counted[corner] = true;
            }
        }
        JointReading& reading = examination.joints[swept[k]];
        reading.measures.intersecting = crossed[named + k].size();
        raise_peak(reading.crossing, share, "sweep", poses[named + k].turns[swept[k]]);
    }
}

}  // namespace

std::vector<bool> tainted_points(const Subject& subject, const ReachSurvey& reach) {
    std::vector<bool> tainted(subject.points.size());
    for (const FarWeight& far : reach.far_weights) {
        if (far.weight > 0.12F) tainted[far.point] = true;
    }
    return tainted;
}

void examine_joint(Backend& backend, const Subject& subject, const JointZone& zone, Examination& examination) {
    const float alike = std::cos(radians(12) / 2);
    const Rig& rig = subject.rig;
    std::vector<Quat> turns;
    std::vector<std::string> names;
    const auto add = [&](Quat turn, const std::string& name) {
        const auto repeats = [&](Quat other) { return likeness(turn, other) > alike; };
        if (repeats({}) || std::ranges::any_of(turns, repeats)) return;
        turns.push_back(turn);
        names.push_back(name);
    };
    for (const NamedPose& named : examination.poses) add(named.pose.turns[zone.joint], named.name);
    if (examination.depth != TestDepth::named_poses) {
        for (const Quat turn : sweep_of(rig, zone.joint)) add(turn, "sweep");
    }
    JointReading& reading = examination.joints[zone.joint];
    reading = {.measures = {.joint = rig.skeleton.joints[zone.joint].name,
                            .intersecting = reading.measures.intersecting,
                            .far_skin = reading.measures.far_skin},
               .fold = zone.fold,
               .crossing = reading.crossing,
               .noise = weight_noise(subject, zone)};
    const auto halves = [&](const Drive& drive) {
        return drive.swing != 1 && subject.helped(drive.joint) == zone.joint;
    };
    const bool aided = std::ranges::any_of(rig.drives, halves) ||
                       std::ranges::count(rig.correctives, zone.joint, &Corrective::joint) > 0;
    JointMeasures& worst = reading.measures;
    const std::vector<TrialResult> results = try_turns(backend, subject, zone, turns);
    for (std::size_t k = 0; k < turns.size(); ++k) {
        const TrialResult& result = results[k];
        const SwingTwist parts = swing_and_twist(turns[k], twist_axis(rig, zone.joint));
        const bool twists = std::abs(parts.twist) > length(parts.swing);
        const float severity = std::max(1.0F, 2 * (1 - turns[k].w * turns[k].w));  // 1 - cos
        const float volume_lost = result.volume_lost / (twists ? twist_spread(rig, zone) : 1);
        float& lost = twists ? worst.twist_volume_lost : worst.volume_lost;
        lost = std::max(lost, std::min(volume_lost * share_of_limb(zone.fold), 1.0F));
        worst.stretch = std::max(worst.stretch, result.stretch);
        worst.squash = std::min(worst.squash, result.squash);
        worst.flipped = std::max(worst.flipped, result.flipped);
        const float pinch = twists || aided ? 0 : expected_loss(zone.fold, turns[k]);
        raise_peak(twists ? reading.wringing : reading.collapse, std::max(volume_lost, pinch) / severity, names[k],
                   turns[k]);
        raise_peak(reading.stretch, result.stretch, names[k], turns[k]);
        raise_peak(reading.flips, result.flipped_share / severity, names[k], turns[k]);
    }
}

void examine_reach(const Subject& subject, Examination& examination) {
    examination.reach = survey_reach(subject);
    for (JointReading& reading : examination.joints) reading.measures.far_skin = 0;
    for (const FarWeight& far : examination.reach.far_weights) {
        examination.joints[far.joint].measures.far_skin += far.weight * subject.areas[far.point];
    }
}

Examination examine_joints(Backend& backend, const Subject& subject, TestDepth depth) {
    const Rig& rig = subject.rig;
    Examination examination{.depth = depth, .poses = named_poses(rig), .joints = std::vector<JointReading>(rig.size())};
    examine_reach(subject, examination);
    const Csr<std::uint32_t> zones = zone_triangles(subject, tainted_points(subject, examination.reach));
    for (const int joint : rig.order) {
        if (rig.axes[joint].driven) continue;
        examine_joint(backend, subject, make_zone(subject, joint, zones[joint]), examination);
    }
    return examination;
}

void examine_poses(Backend& backend, const Subject& subject, Examination& examination) {
    if (subject.triangles.empty()) return;
    const auto mesh = backend.stage(subject.points, subject.triangles);
    examination.pose_measures = measure_poses(backend, *mesh, subject, examination.poses);
    if (examination.depth == TestDepth::everything) measure_crossings(backend, *mesh, subject, examination);
}

Examination examine(Backend& backend, const Subject& subject, TestDepth depth) {
    Examination examination = examine_joints(backend, subject, depth);
    examine_poses(backend, subject, examination);
    return examination;
}

}  // namespace sinew
