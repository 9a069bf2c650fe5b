#include "quality/pose_test/self_intersections.hpp"

#include <algorithm>
#include <numeric>

namespace sinew {
namespace {

/// Many coincident triangles would take quadratic time, so the search stops at this many node pairs per triangle. A
/// clean mesh needs about ten.
constexpr std::size_t max_pairs_per_triangle = 200;

/// Whether an edge of `edges` goes through the inside of `face`.
bool pierces(std::span<const Vec3> points, Triangle edges, Triangle face) {
    constexpr float epsilon = 1e-6F;  // In body lengths.
    const Vec3 a = points[face.a], b = points[face.b], c = points[face.c], normal = normalized(cross(b - a, c - a));
    const Vec3 corners[] = {points[edges.a], points[edges.b], points[edges.c]};
    for (int k = 0; k < 3; ++k) {
        const Vec3 from = corners[k], to = corners[(k + 1) % 3];
        const float before = dot(from - a, normal), after = dot(to - a, normal);
        if (std::min(before, after) > -epsilon || std::max(before, after) < epsilon) continue;
        const Vec3 p = lerp(from, to, before / (before - after));
        if (dot(cross(b - a, p - a), normal) > 0 && dot(cross(c - b, p - b), normal) > 0 &&
            dot(cross(a - c, p - c), normal) > 0) {
            return true;
        }
    }
    return false;
}

bool triangles_intersect(std::span<const Vec3> points, Triangle s, Triangle t) {
    for (const std::uint32_t corner : {s.a, s.b, s.c}) {
        if (corner == t.a || corner == t.b || corner == t.c) return false;
    }
    return pierces(points, s, t) || pierces(points, t, s);
}

}  // namespace

SelfIntersections::SelfIntersections(const SkinnedSurface& skinned)
    : skinned_(skinned), bvh_(skinned.points, skinned.triangles) {
    at_rest_ = intersecting(skinned.points, std::vector(skinned.points.size(), -1));
}

std::vector<bool> SelfIntersections::intersecting(std::span<const Vec3> points, std::span<const int> bodies) const {
    const std::span<const Triangle> triangles = skinned_.triangles;
    std::vector<std::uint32_t> groups(triangles.size(), Bvh::no_group);
    for (std::size_t k = 0; k < triangles.size(); ++k) {
        const auto [a, b, c] = triangles[k];
        if (bodies[a] >= 0 && bodies[a] == bodies[b] && bodies[a] == bodies[c]) groups[k] = bodies[a];
    }
    Bvh posed = bvh_;
    posed.refit(points, triangles, groups);
    std::vector<bool> cut(triangles.size());
    posed.for_each_overlap(max_pairs_per_triangle * triangles.size(), [&](std::uint32_t s, std::uint32_t t) {
        if (triangles_intersect(points, triangles[s], triangles[t])) cut[s] = cut[t] = true;
    });
    return cut;
}

std::vector<std::uint32_t> SelfIntersections::newly_intersecting(std::span<const Vec3> posed,
                                                                 std::span<const Affine> skinning_matrices) const {
    const Rig& rig = skinned_.rig;
    std::vector<int> joint_bodies(rig.size());
    for (const int joint : rig.order) {
        const int carrier = rig.axes[joint].carrier;
        const Affine &own = skinning_matrices[joint], &above = skinning_matrices[carrier < 0 ? joint : carrier];
        const bool still = carrier >= 0 && own.x == above.x && own.y == above.y && own.origin == above.origin;
        joint_bodies[joint] = still ? joint_bodies[carrier] : joint;
    }
    const Weights& weights = skinned_.rig.weights;
    std::vector<int> bodies(posed.size());
    for (std::size_t point = 0; point < posed.size(); ++point) {
        const std::size_t first = point * weights.influences;
        bodies[point] = joint_bodies[weights.joints[first]];
        for (std::size_t slot = first + 1; slot < first + weights.influences && weights.values[slot] > 0; ++slot) {
            if (joint_bodies[weights.joints[slot]] != bodies[point]) bodies[point] = -1;
        }
    }
    const std::vector<bool> cut = intersecting(posed, bodies);
    std::vector<std::uint32_t> found;
    for (std::uint32_t index = 0; index < cut.size(); ++index) {
        if (cut[index] && !at_rest_[index]) found.push_back(index);
    }
    return found;
}

}  // namespace sinew
