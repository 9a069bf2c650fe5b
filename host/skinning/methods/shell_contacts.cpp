#include "skinning/methods/shell_contacts.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "kernels/parallel.hpp"

namespace sinew {
namespace {

/// Past these, a spring would be too weak to matter.
constexpr float max_gap = 0.7F, max_slant = 0.8F;

/// The Bhattacharyya coefficient of two nodes' votes.
float vote_overlap(std::span<const Candidate> ours, std::span<const Candidate> theirs) {
    float sum = 0;
    for (const Candidate& one : ours) {
        for (const Candidate& other : theirs) {
            if (one.bone == other.bone) sum += std::sqrt(one.vote * other.vote);
        }
    }
    return sum;
}

std::optional<Contact> contact_at(const SkinGraph& graph, const Bvh& bvh, const Candidates& candidates,
                                  std::uint32_t node) {
    const Vec3 point = graph.positions[node];
    const auto hit = bvh.nearest(point, max_gap * candidates.radii[node], graph.shells[node]);
    if (!hit) return {};
    const Triangle& triangle = graph.triangles[hit->triangle];
    const Blend anchor{{triangle.a, triangle.b, triangle.c},
                       {hit->barycentric.x, hit->barycentric.y, hit->barycentric.z}};
    Vec3 normal;
    float radius = 0, overlap = 0;
    for (int corner = 0; corner < 3; ++corner) {
        const std::uint32_t other = anchor.rows[corner];
        normal += graph.normals[other] * anchor.barycentric[corner];
        radius += candidates.radii[other] * anchor.barycentric[corner];
        overlap += vote_overlap(candidates.of[node], candidates.of[other]) * anchor.barycentric[corner];
    }
    const float gap = distance(point, hit->position) / std::min(radius, candidates.radii[node]);
    const float slant = 1 - dot(normalized(normal), graph.normals[node]);
    if (gap > max_gap || slant > max_slant) return {};
    return Contact{node, anchor, {1, gap, slant, 1 - overlap}};
}

}  // namespace

std::vector<Contact> find_contacts(const SkinGraph& graph, const Bvh& bvh, const Candidates& candidates) {
    std::vector<Contact> contacts;
    if (candidates.shells.size() < 2) return contacts;
    std::vector<std::optional<Contact>> found(graph.size());
    parallel_each(graph.size(), 256, [&](std::size_t node) {
        found[node] = contact_at(graph, bvh, candidates, static_cast<std::uint32_t>(node));
    });
    for (const std::optional<Contact>& contact : found) {
        if (contact) contacts.push_back(*contact);
    }
    return contacts;
}

}  // namespace sinew
