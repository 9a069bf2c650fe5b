#include "quality/pose_test/joint_distortion.hpp"

#include <algorithm>
#include <array>
#include <cmath>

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

/// An area-weighted histogram of ratios of at least 1, for percentiles.
class RatioHistogram {
public:
    void add(float ratio, float area) {
        areas_[std::min(steps - 1, static_cast<int>(steps * (1 - 1 / std::max(ratio, 1.0F))))] += area;
    }

    /// The ratio that this much area exceeds.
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
    float area, subtree_weight, cone;
};

RegionDistortion measure_distortion(const JointRegion& region, std::span<const RestFacet> facets, Vec3 pivot,
                                    const Affine& skinning_matrix, std::span<const Vec3> posed) {
    constexpr float worst_fraction = 0.05F;
    RatioHistogram stretches, squashes;
    double gained = 0;
    float area = 0, strain = 0, flipped_area = 0;
    RegionDistortion result;
    for (std::size_t k = 0; k < facets.size(); ++k) {
        const RestFacet& rest = facets[k];
        const Vec3 a = posed[region.triangles[k].a], b = posed[region.triangles[k].b], c = posed[region.triangles[k].c];
        const Vec3 normal = cross(b - a, c - a);
        // Rotation about the pivot preserves the volume of a triangle's cone from it, so only this region's cones
        // change.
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
        if (dot(normal, lerp(rest.normal, map_vector(skinning_matrix, rest.normal), rest.subtree_weight)) >= 0)
            continue;
        ++result.flipped;
        flipped_area += rest.area;
    }
    if (area == 0) return result;
    result.stretch = stretches.exceeded_by(worst_fraction * area);
    result.squash = 1 / squashes.exceeded_by(worst_fraction * area);
    const float fold_area = 4 * region.fold.radius * region.fold.length;
    if (!(region.fold.volume() > 0)) return result;
    result.volume_lost = static_cast<float>(-gained / 6) / region.fold.volume();
    result.strain = strain / fold_area;
    result.flipped_share = flipped_area / fold_area;
    return result;
}

std::vector<Vec3> skin_region(Backend& backend, const SkinnedSurface& skinned, const JointRegion& region,
                              std::span<const Quat> rotations, std::vector<Affine>& skinning_matrices) {
    if (rotations.empty() || region.points.empty()) return {};
    const std::size_t joints = skinned.rig.size(), count = region.points.size();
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

}  // namespace

std::vector<Vec3> pose_region(Backend& backend, const SkinnedSurface& skinned, const JointRegion& region,
                              std::span<const Quat> rotations) {
    std::vector<Affine> skinning_matrices;
    return skin_region(backend, skinned, region, rotations, skinning_matrices);
}

std::vector<RegionDistortion> measure_rotations(Backend& backend, const SkinnedSurface& skinned,
                                                const JointRegion& region, std::span<const Quat> rotations) {
    std::vector<Affine> skinning_matrices;
    const std::vector<Vec3> posed = skin_region(backend, skinned, region, rotations, skinning_matrices);
    std::vector<RegionDistortion> results(rotations.size());
    if (posed.empty()) return results;
    const Vec3 pivot = skinned.rig.position(region.joint);
    std::vector<RestFacet> facets;
    facets.reserve(region.triangles.size());
    for (const Triangle& t : region.triangles) {
        constexpr float min_squared_length = 1e-14F;
        const Vec3 a = region.points[t.a], b = region.points[t.b], c = region.points[t.c], normal = cross(b - a, c - a);
        const Vec3 squares{squared_length(b - a), squared_length(c - a), squared_length(c - b)};
        const bool valid = std::min({squares.x, squares.y, squares.z}) > min_squared_length;
        facets.push_back({normal, valid ? Vec3{1 / squares.x, 1 / squares.y, 1 / squares.z} : Vec3{},
                          valid ? length(normal) / 2 : 0,
                          (region.subtree_weights[t.a] + region.subtree_weights[t.b] + region.subtree_weights[t.c]) / 3,
                          dot(a - pivot, normal)});
    }
    for (std::size_t k = 0; k < rotations.size(); ++k) {
        results[k] = measure_distortion(region, facets, pivot, skinning_matrices[k * skinned.rig.size() + region.joint],
                                        std::span(posed).subspan(k * region.points.size(), region.points.size()));
    }
    return results;
}

std::vector<Vec3> pose_surface(Backend& backend, const StagedMesh& mesh, const SkinnedSurface& skinned,
                               const Pose& pose) {
    const std::vector<Affine> skinning_matrices = skinning_matrices_of(skinned.rig, pose);
    std::vector<Vec3> posed = backend.skin(mesh, skinned.rig.weights, skinning_matrices, skinning_matrices.size());
    add_correctives(skinned, pose, skinning_matrices.data(), {}, posed);
    return posed;
}

}  // namespace sinew
