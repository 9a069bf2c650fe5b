// Springs where one shell lies over another, as a sleeve does over an arm.
#pragma once

#include "kernels/features/scene.hpp"
#include "kernels/features/series.hpp"

namespace sinew::features {

/// The Bhattacharyya coefficient of two nodes' votes.
SINEW_HD inline float vote_overlap(const NodeCandidates& ours, const NodeCandidates& theirs) {
    float sum = 0;
    for (std::uint32_t one = 0; one < ours.count; ++one) {
        for (std::uint32_t other = 0; other < theirs.count; ++other) {
            if (ours.of[one].bone == theirs.of[other].bone) sum += sqrtf(ours.of[one].vote * theirs.of[other].vote);
        }
    }
    return sum;
}

/// As `BvhView::nearest`. The reach is short, so the nodes are taken in their own order, which needs no stack.
SINEW_HD inline ClosestPoint nearest_on_other_shell(const BvhView& bvh, Vec3 point, float reach, std::uint32_t shell) {
    ClosestPoint best{no_triangle, {}, {}};
    float least = reach * reach;
    for (std::uint32_t index = 0; index < bvh.node_count;) {
        const BvhNode& node = bvh.nodes[index];
        if (node.group == shell || node.squared_distance(point) > least) {
            index = node.skip;
            continue;
        }
        for (std::uint32_t k = node.first_face; k < node.first_face + node.face_count; ++k) {
            const BvhFace& face = bvh.faces[k];
            if (face.group == shell) continue;
            const Vec3 barycentric = closest_barycentric(point, face.a, face.b, face.c);
            const Vec3 position = face.a * barycentric.x + face.b * barycentric.y + face.c * barycentric.z;
            if (!(squared_length(position - point) < least)) continue;
            least = squared_length(position - point);
            best = {face.triangle, barycentric, position};
        }
        ++index;
    }
    return best;
}

/// Clears the node's sources and sets its spring, and returns how closely it lies on another shell, from 0 to 1.
///
/// The springs are not learned: artists often let layers slip, so a fit would remove them. The stiffness is
/// `max_stiffness` × area / radius², and falls by a factor of e with each of the other three. A hand on a thigh has
/// opposite normals and other bones, and so no spring.
SINEW_HD inline float find_contact(const Scene& scene, std::size_t node) {
    constexpr float max_stiffness = 90;
    constexpr float gap_scale = 1.0F / 8;            // In radii of the limb.
    constexpr float slant_scale = 1.0F / 15;         // Of 1 − cos between the normals.
    constexpr float disagreement_scale = 1.0F / 15;  // Of 1 − `vote_overlap`.
    constexpr float max_gap = 0.7F, max_slant = 0.8F, max_smallness = 5;
    NodeSources& sources = scene.sources[node];
    sources = {};
    const std::uint32_t shell = scene.shell_of[node];
    if (scene.shell_count < 2 || scene.shells[shell].bone != no_bone) return 0;
    const NodeCandidates& own = scene.candidates[node];
    const ClosestPoint hit = nearest_on_other_shell(scene.bvh, scene.positions[node], max_gap * own.radius(), shell);
    if (hit.triangle == no_triangle) return 0;
    const Triangle& triangle = scene.triangles[hit.triangle];
    if (scene.shells[scene.shell_of[triangle.a]].bone != no_bone) return 0;
    const Blend anchor{{triangle.a, triangle.b, triangle.c}, {hit.barycentric.x, hit.barycentric.y, hit.barycentric.z}};
    Vec3 normal;
    float radius = 0, overlap = 0;
    for (int corner = 0; corner < 3; ++corner) {
        const std::uint32_t other = anchor.rows[corner];
        normal += scene.normals[other] * anchor.barycentric[corner];
        radius += scene.candidates[other].radius() * anchor.barycentric[corner];
        overlap += vote_overlap(own, scene.candidates[other]) * anchor.barycentric[corner];
    }
    const float gap = distance(scene.positions[node], hit.position) / bounded(radius, 0, own.radius());
    const float slant = 1 - dot(normalized(normal), scene.normals[node]);
    if (!(gap <= max_gap && slant <= max_slant)) return 0;
    const float falloff = gap / gap_scale + slant / slant_scale + (1 - overlap) / disagreement_scale;
    sources.anchor = anchor;
    // A stud touches with little of its area, and has nothing else to follow. So a shell that is small beside the limb
    // is held harder.
    const float smallness =
        bounded(2 * own.radius() / distance(scene.shells[shell].low, scene.shells[shell].high), 0, max_smallness);
    sources.stiffness = max_stiffness * (1 + smallness * smallness) * exponential(-falloff) * scene.areas[node] /
                        (own.radius() * own.radius());
    return (1 - gap / max_gap) * (1 - slant / max_slant);
}

}  // namespace sinew::features
