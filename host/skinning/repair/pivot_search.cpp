// The strain of a blend is nearly quadratic in its pivot, so ten probes give a Newton step.
#include "skinning/repair/pivot_search.hpp"

#include <algorithm>
#include <array>

#include "core/rotation.hpp"
#include "kernels/backend.hpp"

namespace sinew {
namespace {

/// Each pivot is tried this many degrees either way about each axis. A joint's own range would favour one side of it,
/// and a wide turn would slide it along its bone, to stretch the skin that blending shrinks.
constexpr float trial_turn = 10;

/// In radii of the joint's fold: how far a probe is from the pivot, and how far from the fold the skin counts.
constexpr float probe_radii = 0.5F, region_radii = 3;

/// In probe distances: enough to fit a quadratic.
constexpr Vec3 pivot_probes[] = {{0, 0, 0},  {1, 0, 0},  {0, 1, 0}, {0, 0, 1}, {-1, 0, 0},
                                 {0, -1, 0}, {0, 0, -1}, {1, 1, 0}, {0, 1, 1}, {1, 0, 1}};

/// About the probes that lie on an axis.
constexpr std::size_t turns_per_probe = 6;

Affine bone_frame(const JointAxes& axes) {
    return {axes.hinge, axes.along, cross(axes.hinge, axes.along), {}};
}

void add_probes(const SkinnedSurface& skinned, int joint, const Fold& fold, std::span<const std::uint32_t> region,
                RegionTrials& regions) {
    const auto narrow = [](auto index) { return static_cast<std::uint32_t>(index); };
    const std::uint32_t first = narrow(regions.triangles.size());
    std::ranges::copy_if(region, std::back_inserter(regions.triangles), [&](std::uint32_t index) {
        const auto [a, b, c] = skinned.triangles[index];
        const auto gap = [&](std::uint32_t point) { return distance(skinned.points[point], fold.centre); };
        return std::min({gap(a), gap(b), gap(c)}) < region_radii * fold.radius;
    });
    const Affine frame = bone_frame(skinned.rig.axes[joint]);
    for (const Vec3 probe : pivot_probes) {
        const Vec3 pivot = skinned.rig.position(joint) + map_vector(frame, probe) * (probe_radii * fold.radius);
        for (const Vec3 axis : std::span(pivot_probes).subspan(1, turns_per_probe)) {
            const Quat turn = rotation_about(map_vector(frame, axis), radians(trial_turn));
            const std::uint32_t move = narrow(regions.moves.size());
            regions.moves.push_back(
                {narrow(skinned.enter[joint]), narrow(skinned.leave[joint]), rotation_about_point(turn, pivot)});
            regions.trials.push_back({first, narrow(regions.triangles.size()), move, move + 1, pivot});
        }
    }
}

/// In probe distances, in the frame of the bone.
Vec3 newton_step(std::span<const RegionChange> trials, float stiffness) {
    std::array<float, std::size(pivot_probes)> strains{};
    for (std::size_t k = 0; k < trials.size(); ++k) strains[k / turns_per_probe] += trials[k].strain;
    const float here = strains[0];
    const auto three_from = [&](std::size_t k) { return Vec3{strains[k], strains[k + 1], strains[k + 2]}; };
    const Vec3 ahead = three_from(1), behind = three_from(4);
    const Vec3 pure = highest(ahead + behind - Vec3{here, here, here} * 2, Vec3{});
    const float scale = (pure.x + pure.y + pure.z) / 3;
    if (!(scale > 0)) return {};
    const Vec3 mixed = (three_from(7) - ahead - Vec3{ahead.y, ahead.z, ahead.x} + Vec3{here, here, here}) / scale;
    const Vec3 diagonal = pure / scale + Vec3{stiffness, stiffness, stiffness};
    const Affine hessian{
        {diagonal.x, mixed.x, mixed.z}, {mixed.x, diagonal.y, mixed.y}, {mixed.z, mixed.y, diagonal.z}, {}};
    const Vec3 normal = cross(hessian.x, hessian.y);
    const bool convex = normal.z > 0 && dot(normal, hessian.z) > 0;
    return convex ? map_vector(inverse(hessian), (behind - ahead) / (2 * scale)) : Vec3{};
}

}  // namespace

std::vector<Vec3> pivot_steps(Backend& backend, const SkinnedSurface& skinned, const PoseMetrics& metrics,
                              std::span<const int> joints, float stiffness) {
    const Csr<std::uint32_t> regions = region_triangles(skinned, bleeding_points(skinned, metrics.bleeding));
    PoseTrials trials = empty_trials(skinned);
    for (const int joint : joints)
        add_probes(skinned, joint, metrics.joints[joint].fold, regions[joint], trials.regions);
    std::vector<Vec3> steps(skinned.rig.size());
    if (trials.regions.triangles.empty()) return steps;

    const TrialResults results = backend.try_poses(*staged_mesh(backend, skinned), skinned.rig.weights, trials);
    constexpr std::size_t per_joint = std::size(pivot_probes) * turns_per_probe;
    for (std::size_t k = 0; k < joints.size(); ++k) {
        const int joint = joints[k];
        const Vec3 step = newton_step(std::span(results.regions).subspan(k * per_joint, per_joint), stiffness);
        steps[joint] =
            map_vector(bone_frame(skinned.rig.axes[joint]), step) * (probe_radii * metrics.joints[joint].fold.radius);
    }
    return steps;
}

}  // namespace sinew
