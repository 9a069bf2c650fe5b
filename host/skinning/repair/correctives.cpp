#include "skinning/repair/correctives.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "io/gltf/rig_additions.hpp"
#include "io/gltf/rig_notes.hpp"
#include "kernels/skin/deform.hpp"

namespace sinew {
namespace {

/// Where dual quaternions would put the zone's points, from the pivot (Kavan and others, "Geometric skinning with
/// approximate dual quaternion blending", 2008). Every joint here turns about one point, so their blend is that of
/// plain quaternions about it.
std::vector<Vec3> turned_arms(const JointZone& zone, Vec3 pivot, std::span<const Affine> motions) {
    std::vector<Quat> turns;
    for (const Affine& motion : motions) {
        const Quat q = rotation_to_axes(motion.x, motion.y, motion.z);
        turns.push_back(q.w < 0 ? Quat{-q.x, -q.y, -q.z, -q.w} : q);
    }
    const Weights& weights = zone.weights;
    std::vector<Vec3> arms;
    for (std::size_t point = 0; point < zone.points.size(); ++point) {
        Vec3 axis;
        float real = 0;
        for (std::size_t slot = point * weights.influences, end = slot + weights.influences; slot < end; ++slot) {
            const Quat q = turns[weights.joints[slot]];
            axis += Vec3{q.x, q.y, q.z} * weights.values[slot];
            real += q.w * weights.values[slot];
        }
        const float size = std::sqrt(squared_length(axis) + real * real);
        arms.push_back(rotate({axis.x / size, axis.y / size, axis.z / size, real / size}, zone.points[point] - pivot));
    }
    return arms;
}

/// Flat faces cut the corners of the bend, and lose volume even so. This swells the fold until it has it back.
void restore_volume(const JointZone& zone, Vec3 pivot, std::vector<Vec3>& arms) {
    constexpr float most_swell = 0.3F, reach = 2.5F;  // A share of the radius, and radii.
    if (!zone.fold.ring) return;
    const auto volume = [&](std::span<const Vec3> points, Vec3 origin) {
        double sum = 0;
        for (const Triangle& t : zone.triangles)
            sum += dot(points[t.a] - origin, cross(points[t.b] - origin, points[t.c] - origin));
        return sum;
    };
    std::vector<Vec3> swollen;
    for (std::size_t k = 0; k < arms.size(); ++k) {
        const float away = length(arms[k]) / (reach * zone.fold.radius);
        swollen.push_back(arms[k] *
                          (1 + most_swell * 4 * zone.grips[k] * (1 - zone.grips[k]) * std::exp(-away * away)));
    }
    const double now = volume(arms, {}), lacking = volume(zone.points, pivot) - now, room = volume(swollen, {}) - now;
    if (!(lacking > 0 && room > 0)) return;
    for (std::size_t k = 0; k < arms.size(); ++k)
        arms[k] = lerp(arms[k], swollen[k], static_cast<float>(std::min(1.0, lacking / room)));
}

/// The offsets, at rest and in the world, after which linear blending gives that shape. `turn` is in the body's space.
std::vector<Vec3> corrective_offsets(const Specimen& specimen, const JointZone& zone, Quat turn) {
    constexpr float least_determinant = 0.05F, least_offset = 1e-5F;  // The latter in body lengths.
    const Subject& subject = specimen.subject;
    const Vec3 pivot = subject.rig.position(zone.joint);
    Pose pose = rest_pose(subject.rig);
    pose.turns[zone.joint] = turn;
    const std::vector<Affine> motions = joint_motions(subject.rig, pose);
    std::vector<Vec3> arms = turned_arms(zone, pivot, motions), welded(subject.points.size());
    restore_volume(zone, pivot, arms);
    const WeightsView view{zone.weights.influences, zone.weights.joints.data(), zone.weights.values.data()};
    for (std::size_t k = 0; k < arms.size(); ++k) {
        const Affine blend = blend_pose(view, k, motions.data());
        if (dot(blend.x, cross(blend.y, blend.z)) < least_determinant) continue;
        const Vec3 offset = map_vector(inverse(blend), arms[k]) - (zone.points[k] - pivot);
        if (length(offset) > least_offset)
            welded[zone.members[k]] = rotate(subject.frame.orientation, offset) * subject.frame.length;
    }
    std::vector<Vec3> offsets(specimen.welded.size());
    for (std::size_t point = 0; point < offsets.size(); ++point) offsets[point] = welded[specimen.welded[point]];
    return offsets;
}

struct WantedShape {
    std::string label;
    Vec3 axis;
    float from, peak, to;
};

/// The loss grows about as the square of the angle, so a hinge gets two shapes, and a single one starts late.
std::vector<WantedShape> wanted_shapes(const Rig& rig, int joint) {
    constexpr float least_worth = 50;  // Degrees.
    const Role role = rig.role(joint);
    const JointAxes& lever = rig.axes[joint];
    const JointRange range = range_of(rig, joint);
    if (role.is(BodyPart::forearm, BodyPart::shin)) {
        const Vec3 axis = -range.least_bend > range.most_bend ? -lever.hinge : lever.hinge;
        return {{"bend_70", axis, 15, 70, 120}, {"bend_120", axis, 70, 120, 0}};
    }
    if (!role.is(BodyPart::upper_arm, BodyPart::thigh)) return {};
    const Vec3 across = cross(lever.hinge, lever.along);
    std::vector<WantedShape> wanted;
    for (const auto& [label, axis, angle] :
         {std::tuple("bend", lever.hinge, range.most_bend), std::tuple("back", -lever.hinge, -range.least_bend),
          std::tuple("sway_a", across, range.sway), std::tuple("sway_b", -across, range.sway)}) {
        if (angle > radians(least_worth)) wanted.push_back({label, axis, 20, 90, 0});
    }
    return wanted;
}

}  // namespace

Asset with_correctives(Context& context, const Specimen& specimen, std::vector<int>& served) {
    const Rig& rig = specimen.subject.rig;
    const Csr<std::uint32_t> zones = zone_triangles(specimen.subject);
    RigNotes notes = stored_notes(context, specimen.asset);
    std::vector<MorphShape> made;
    for (const int joint : rig.order) {
        const Joint& bone = rig.skeleton.joints[joint];
        const std::size_t first = made.size();
        for (const WantedShape& wanted : wanted_shapes(rig, joint)) {
            MorphShape shape{"corrective_" + bone.role + "_" + wanted.label,
                             corrective_offsets(specimen, make_zone(specimen.subject, joint, zones[joint]),
                                                rotation_about(wanted.axis, radians(wanted.peak)))};
            if (std::ranges::all_of(shape.offsets, [](Vec3 offset) { return offset == Vec3{}; })) continue;
            std::erase_if(notes.correctives, [&](const Corrective& old) { return old.target == shape.name; });
            notes.correctives.push_back({joint, shape.name, rotate(inverse(bone.orientation), wanted.axis), wanted.from,
                                         wanted.peak, wanted.to});
            made.push_back(std::move(shape));
        }
        if (made.size() > first) served.push_back(joint);
    }
    if (made.empty()) return specimen.asset;
    return with_notes(context, with_morph_shapes(context, specimen.asset, specimen.mesh, made), notes);
}

}  // namespace sinew
