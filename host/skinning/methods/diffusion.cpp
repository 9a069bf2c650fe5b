#include "skinning/methods/diffusion.hpp"

#include <algorithm>
#include <cmath>
#include "skinning/sparse_entries.hpp"

namespace sinew {
namespace {

/// A node's heat is at least this fraction of its conductance, so that the matrix stays positive definite after
/// rounding even for a tiny shell far from every bone.
constexpr double min_relative_heat = 1e-6;

/// The energy k (w − Σ sᵢ wᵢ)² of a spring is that of links k sᵢ to the anchor's corners, and −k sᵢ sⱼ between them.
Csr<Link> spring_links(std::size_t node_count, std::span<const Spring> springs) {
    return {node_count, [&](const auto& add) {
                const auto join = [&](std::uint32_t a, std::uint32_t b, float conductance) {
                    if (conductance == 0) return;
                    add(a, Link{b, conductance});
                    add(b, Link{a, conductance});
                };
                for (const auto& [node, anchor, stiffness] : springs) {
                    for (int corner = 0; corner < 3; ++corner) {
                        const int next = (corner + 1) % 3;
                        const float pull = stiffness * anchor.barycentric[corner];
                        join(node, anchor.rows[corner], pull);
                        join(anchor.rows[corner], anchor.rows[next], -pull * anchor.barycentric[next]);
                    }
                }
            }};
}

}  // namespace

LinearSystem diffusion_system(const SkinGraph& graph, const Csr<Source>& sources, std::span<const Spring> springs,
                              std::size_t bone_count) {
    LinearSystem system;
    SparseRows &matrix = system.matrix, &right = system.right_sides;
    matrix.columns = static_cast<std::uint32_t>(graph.size());
    right.columns = static_cast<std::uint32_t>(bone_count);
    const Csr<Link> spring_edges = spring_links(graph.size(), springs);
    const std::size_t max_entries = graph.size() + graph.links.items().size() + spring_edges.items().size();
    matrix.indices.reserve(max_entries);
    matrix.values.reserve(max_entries);
    std::vector<Link> merged;
    for (std::uint32_t node = 0; node < graph.size(); ++node) {
        std::span<const Link> links = graph.links[node];
        if (!spring_edges[node].empty()) {
            merged.assign(links.begin(), links.end());
            merged.insert(merged.end(), spring_edges[node].begin(), spring_edges[node].end());
            std::ranges::sort(merged);  // By conductance too, so that both ends of a link sum it alike.
            links = merged;
        }
        double conductance = 0, absolute_sum = 0, source_sum = 0;
        for (const Link link : links) {
            conductance += link.conductance;
            absolute_sum += std::abs(link.conductance);
        }
        for (const Source source : sources[node]) source_sum += source.heat;
        const double heat = source_sum > 0 ? std::max(source_sum, min_relative_heat * (absolute_sum + 1)) : 0;
        for (const Source source : sources[node]) accumulate_entry(right, source.bone, heat * source.heat / source_sum);

        auto link = links.begin();
        for (; link != links.end() && link->node < node; ++link)
            accumulate_entry(matrix, link->node, -link->conductance);
        accumulate_entry(matrix, node, conductance + heat);
        for (; link != links.end(); ++link) accumulate_entry(matrix, link->node, -link->conductance);
        end_row(matrix);
        end_row(right);
    }
    return system;
}

}  // namespace sinew
