#include "skinning/repair/correctives.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "kernels/skin/deform.hpp"

namespace sinew {
namespace {

/// The region's points under dual-quaternion skinning, relative to the pivot (Kavan and others, "Geometric skinning
/// with approximate dual quaternion blending", 2008). All joints here rotate about one point, so blending plain
/// quaternions is equivalent.
std::vector<Vec3> dual_quaternion_offsets(const JointRegion& region, Vec3 pivot,
                                          std::span<const Affine> skinning_matrices) {
    std::vector<Quat> rotations;
    for (const Affine& matrix : skinning_matrices) {
        const Quat q = rotation_to_axes(matrix.x, matrix.y, matrix.z);
        rotations.push_back(q.w < 0 ? Quat{-q.x, -q.y, -q.z, -q.w} : q);
    }
    const Weights& weights = region.weights;
    std::vector<Vec3> posed;
    for (std::size_t point = 0; point < region.points.size(); ++point) {
        Vec3 axis;
        float real = 0;
        for (std::size_t slot = point * weights.influences, end = slot + weights.influences; slot < end; ++slot) {
            const Quat q = rotations[weights.joints[slot]];
            axis += Vec3{q.x, q.y, q.z} * weights.values[slot];
            real += q.w * weights.values[slot];
        }
        const float size = std::sqrt(squared_length(axis) + real * real);
        posed.push_back(
            rotate({axis.x / size, axis.y / size, axis.z / size, real / size}, region.points[point] - pivot));
    }
    return posed;
}

/// Flat faces still lose volume in a bend, so inflate the fold until it is restored.
void restore_volume(const JointRegion& region, Vec3 pivot, std::vector<Vec3>& posed) {
    constexpr float max_inflation = 0.3F, reach = 2.5F;  // A fraction of the radius, and radii.
    if (!region.fold.ring) return;
    const auto volume = [&](std::span<const Vec3> points, Vec3 origin) {
        double sum = 0;
        for (const Triangle& t : region.triangles)
            sum += dot(points[t.a] - origin, cross(points[t.b] - origin, points[t.c] - origin));
        return sum;
    };
    std::vector<Vec3> inflated;
    for (std::size_t k = 0; k < posed.size(); ++k) {
        const float away = length(posed[k]) / (reach * region.fold.radius);
        inflated.push_back(posed[k] * (1 + max_inflation * 4 * region.subtree_weights[k] *
                                               (1 - region.subtree_weights[k]) * std::exp(-away * away)));
    }
    const double now = volume(posed, {}), missing = volume(region.points, pivot) - now,
                 available = volume(inflated, {}) - now;
    if (!(missing > 0 && available > 0)) return;
    for (std::size_t k = 0; k < posed.size(); ++k)
        posed[k] = lerp(posed[k], inflated[k], static_cast<float>(std::min(1.0, missing / available)));
}

/// The world-space rest offsets with which linear blending gives that shape. `rotation` is in body space.
std::vector<Vec3> corrective_offsets(const TestModel& model, const JointRegion& region, Quat rotation) {
    constexpr float min_determinant = 0.05F, min_offset = 1e-5F;  // The latter in body lengths.
    const SkinnedSurface& skinned = model.skinned;
    const Vec3 pivot = skinned.rig.position(region.joint);
    Pose pose = rest_pose(skinned.rig);
    pose.rotations[region.joint] = rotation;
    const std::vector<Affine> skinning_matrices = skinning_matrices_of(skinned.rig, pose);
    std::vector<Vec3> posed = dual_quaternion_offsets(region, pivot, skinning_matrices), welded(skinned.points.size());
    restore_volume(region, pivot, posed);
    const WeightsView view{region.weights.influences, region.weights.joints.data(), region.weights.values.data()};
    for (std::size_t k = 0; k < posed.size(); ++k) {
        const Affine blend = blend_pose(view, k, skinning_matrices.data());
        if (dot(blend.x, cross(blend.y, blend.z)) < min_determinant) continue;
        const Vec3 offset = map_vector(inverse(blend), posed[k]) - (region.points[k] - pivot);
        if (length(offset) > min_offset)
            welded[region.members[k]] = rotate(skinned.frame.orientation, offset) * skinned.frame.length;
    }
    std::vector<Vec3> offsets(model.welded.size());
    for (std::size_t point = 0; point < offsets.size(); ++point) offsets[point] = welded[model.welded[point]];
    return offsets;
}

struct CorrectiveSpec {
    std::string label;
    Vec3 axis;
    float from, peak, to;
};

/// The loss grows about as the square of the angle, so a hinge gets two shapes, and a single one starts late.
std::vector<CorrectiveSpec> corrective_specs(const Rig& rig, int joint) {
    constexpr float min_angle = 50;  // Degrees.
    const Role role = rig.role(joint);
    const JointAxes& axes = rig.axes[joint];
    const JointRange range = range_of(rig, joint);
    if (role.is(BodyPart::forearm, BodyPart::shin)) {
        const Vec3 axis = -range.least_bend > range.most_bend ? -axes.hinge : axes.hinge;
        return {{"bend_70", axis, 15, 70, 120}, {"bend_120", axis, 70, 120, 0}};
    }
    if (!role.is(BodyPart::upper_arm, BodyPart::thigh)) return {};
    const Vec3 across = cross(axes.hinge, axes.along);
    std::vector<CorrectiveSpec> wanted;
    for (const auto& [label, axis, angle] :
         {std::tuple("bend", axes.hinge, range.most_bend), std::tuple("back", -axes.hinge, -range.least_bend),
          std::tuple("sway_a", across, range.sway), std::tuple("sway_b", -across, range.sway)}) {
        if (angle > radians(min_angle)) wanted.push_back({label, axis, 20, 90, 0});
    }
    return wanted;
}

}  // namespace

Asset with_correctives(Context& context, const TestModel& model, std::vector<int>& changed) {
    const Rig& rig = model.skinned.rig;
    const Csr<std::uint32_t> regions = region_triangles(model.skinned);
    Rig notes = stored_notes(context, model.asset);
    std::vector<MorphShape> made;
    for (const int joint : rig.order) {
        const Joint& bone = rig.skeleton.joints[joint];
        const std::size_t first = made.size();
        for (const CorrectiveSpec& wanted : corrective_specs(rig, joint)) {
            MorphShape shape{"corrective_" + bone.role + "_" + wanted.label,
                             corrective_offsets(model, make_region(model.skinned, joint, regions[joint]),
                                                rotation_about(wanted.axis, radians(wanted.peak)))};
            if (std::ranges::all_of(shape.offsets, [](Vec3 offset) { return offset == Vec3{}; })) continue;
            std::erase_if(notes.correctives, [&](const Corrective& old) { return old.target == shape.name; });
            notes.correctives.push_back({joint, shape.name, rotate(inverse(bone.orientation), wanted.axis), wanted.from,
                                         wanted.peak, wanted.to});
            made.push_back(std::move(shape));
        }
        if (made.size() > first) changed.push_back(joint);
    }
    if (made.empty()) return model.asset;
    return with_notes(context, with_morph_shapes(context, model.asset, model.mesh, made), notes);
}

}  // namespace sinew
