#include "quality/pose_test/turn_trials.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/skin/deform.hpp"

namespace sinew {
namespace {

/// Skinning is linear in the points, so a morph target can be added afterward. `members` is empty for all points.
void add_correctives(const Subject& subject, const Pose& pose, const Affine* motions,
                     std::span<const std::uint32_t> members, std::span<Vec3> posed) {
    const Weights& weights = subject.rig.weights;
    const WeightsView view{weights.influences, weights.joints.data(), weights.values.data()};
    for (std::size_t k = 0; k < subject.shapes.size(); ++k) {
        const Corrective& rule = subject.rig.correctives[k];
        const float weight = corrective_weight(subject.rig, rule, pose.turns[rule.joint]);
        for (std::size_t at = 0; weight > 0 && at < posed.size(); ++at) {
            const std::size_t point = members.empty() ? at : members[at];
            const Vec3 offset = subject.shapes[k][point];
            if (!(offset == Vec3{})) posed[at] += map_vector(blend_pose(view, point, motions), offset * weight);
        }
    }
}

/// Areas by a ratio that is at least 1, in steps fine enough to read a percentile from.
class RatioTally {
public:
    void add(float ratio, float area) {
        areas_[std::min(steps - 1, static_cast<int>(steps * (1 - 1 / std::max(ratio, 1.0F))))] += area;
    }

    /// The ratio that this much area goes above.
    [[nodiscard]] float exceeded_by(float area) const {
        int step = steps - 1;
        for (; step > 0 && areas_[step] < area; --step) area -= areas_[step];
        return 1 / (1 - static_cast<float>(step) / steps);
    }

private:
    static constexpr int steps = 200;
    std::array<float, steps> areas_{};
};

/// A triangle at rest.
struct RestFacet {
    Vec3 normal;           ///< Twice its area long.
    Vec3 inverse_squares;  ///< Of its three edges' lengths.
    float area, grip, cone;
};

TrialResult measure_trial(const JointZone& zone, std::span<const RestFacet> facets, Vec3 pivot, const Affine& motion,
                          std::span<const Vec3> posed) {
    constexpr float worst_share = 0.05F;
    RatioTally stretches, squashes;
    double gained = 0;
    float area = 0, strain = 0, flipped_area = 0;
    TrialResult result;
    for (std::size_t k = 0; k < facets.size(); ++k) {
        const RestFacet& rest = facets[k];
        const Vec3 a = posed[zone.triangles[k].a], b = posed[zone.triangles[k].b], c = posed[zone.triangles[k].c];
        const Vec3 normal = cross(b - a, c - a);
        // A turn about the pivot keeps the volume of a triangle's cone from it, so only the zone's cones can change.
        gained += dot(a - pivot, normal) - rest.cone;
        if (rest.area == 0) continue;
        const float p = squared_length(b - a) * rest.inverse_squares.x,
                    q = squared_length(c - a) * rest.inverse_squares.y;
        const float r = squared_length(c - b) * rest.inverse_squares.z;
        const float longest = std::sqrt(std::min(std::max({p, q, r}), 1e6F));
        const float shortest = std::sqrt(std::max(std::min({p, q, r}), 1e-6F));
        stretches.add(longest, rest.area);
        squashes.add(1 / shortest, rest.area);
        area += rest.area;
        strain += rest.area * ((longest - 1) * (longest - 1) + (shortest - 1) * (shortest - 1));
        if (dot(normal, lerp(rest.normal, map_vector(motion, rest.normal), rest.grip)) >= 0) continue;
        ++result.flipped;
        flipped_area += rest.area;
    }
    if (area == 0) return result;
    result.stretch = stretches.exceeded_by(worst_share * area);
    result.squash = 1 / squashes.exceeded_by(worst_share * area);
    const float fold_area = 4 * zone.fold.radius * zone.fold.length;
    if (!(zone.fold.volume() > 0)) return result;
    result.volume_lost = static_cast<float>(-gained / 6) / zone.fold.volume();
    result.strain = strain / fold_area;
    result.flipped_share = flipped_area / fold_area;
    return result;
}

std::vector<Vec3> pose_zone_by(Backend& backend, const Subject& subject, const JointZone& zone,
                               std::span<const Quat> turns, std::vector<Affine>& motions) {
    if (turns.empty() || zone.points.empty()) return {};
    const std::size_t joints = subject.rig.size(), count = zone.points.size();
    Pose pose = rest_pose(subject.rig);
    for (const Quat turn : turns) {
        pose.turns[zone.joint] = turn;
        const std::vector<Affine> more = joint_motions(subject.rig, pose);
        motions.insert(motions.end(), more.begin(), more.end());
    }
    std::vector<Vec3> posed = backend.skin(*backend.stage(zone.points, zone.triangles), zone.weights, motions, joints);
    for (std::size_t k = 0; k < turns.size(); ++k) {
        pose.turns[zone.joint] = turns[k];
        add_correctives(subject, pose, &motions[k * joints], zone.members, std::span(posed).subspan(k * count, count));
    }
    return posed;
}

}  // namespace

std::vector<Vec3> pose_zone(Backend& backend, const Subject& subject, const JointZone& zone,
                            std::span<const Quat> turns) {
    std::vector<Affine> motions;
    return pose_zone_by(backend, subject, zone, turns, motions);
}

std::vector<TrialResult> try_turns(Backend& backend, const Subject& subject, const JointZone& zone,
                                   std::span<const Quat> turns) {
    std::vector<Affine> motions;
    const std::vector<Vec3> posed = pose_zone_by(backend, subject, zone, turns, motions);
    std::vector<TrialResult> results(turns.size());
    if (posed.empty()) return results;
    const Vec3 pivot = subject.rig.position(zone.joint);
    std::vector<RestFacet> facets;
    facets.reserve(zone.triangles.size());
    for (const Triangle& t : zone.triangles) {
        constexpr float least_square = 1e-14F;
        const Vec3 a = zone.points[t.a], b = zone.points[t.b], c = zone.points[t.c], normal = cross(b - a, c - a);
        const Vec3 squares{squared_length(b - a), squared_length(c - a), squared_length(c - b)};
        const bool sound = std::min({squares.x, squares.y, squares.z}) > least_square;
        facets.push_back({normal, sound ? Vec3{1 / squares.x, 1 / squares.y, 1 / squares.z} : Vec3{},
                          sound ? length(normal) / 2 : 0, (zone.grips[t.a] + zone.grips[t.b] + zone.grips[t.c]) / 3,
                          dot(a - pivot, normal)});
    }
    for (std::size_t k = 0; k < turns.size(); ++k) {
        results[k] = measure_trial(zone, facets, pivot, motions[k * subject.rig.size() + zone.joint],
                                   std::span(posed).subspan(k * zone.points.size(), zone.points.size()));
    }
    return results;
}

std::vector<Vec3> pose_subject(Backend& backend, const StagedMesh& mesh, const Subject& subject, const Pose& pose) {
    const std::vector<Affine> motions = joint_motions(subject.rig, pose);
    std::vector<Vec3> posed = backend.skin(mesh, subject.rig.weights, motions, motions.size());
    add_correctives(subject, pose, motions.data(), {}, posed);
    return posed;
}

}  // namespace sinew
