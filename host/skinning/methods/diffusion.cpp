#include "skinning/methods/diffusion.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

/// A node's heat is raised to at least this share of its conductance, so that a speck far from every bone, whose links
/// were rounded to floats, still leaves the matrix positive definite.
constexpr double least_heat_share = 1e-6;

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
                        const float pull = stiffness * anchor.shares[corner];
                        join(node, anchor.rows[corner], pull);
                        join(anchor.rows[corner], anchor.rows[next], -pull * anchor.shares[next]);
                    }
                }
            }};
}

/// Appends to the last row, or adds to its last entry if that is in the same column.
void accumulate_entry(SparseRows& rows, std::uint32_t column, double value) {
    if (rows.indices.size() > rows.starts.back() && rows.indices.back() == column) {
        rows.values.back() += value;
        return;
    }
    rows.indices.push_back(column);
    rows.values.push_back(value);
}

}  // namespace

LinearSystem diffusion_system(const SkinGraph& graph, const Csr<Source>& sources, std::span<const Spring> springs,
                              std::size_t bone_count) {
    LinearSystem system;
    SparseRows &matrix = system.matrix, &right = system.right_sides;
    matrix.columns = static_cast<std::uint32_t>(graph.size());
    right.columns = static_cast<std::uint32_t>(bone_count);
    const Csr<Link> sprung = spring_links(graph.size(), springs);
    const std::size_t most_entries = graph.size() + graph.links.items().size() + sprung.items().size();
    matrix.indices.reserve(most_entries);
    matrix.values.reserve(most_entries);
    std::vector<Link> merged;
    for (std::uint32_t node = 0; node < graph.size(); ++node) {
        std::span<const Link> links = graph.links[node];
        if (!sprung[node].empty()) {
            merged.assign(links.begin(), links.end());
            merged.insert(merged.end(), sprung[node].begin(), sprung[node].end());
            std::ranges::sort(merged);  // By conductance too, so that both ends of a link sum it alike.
            links = merged;
        }
        double conductance = 0, bulk = 0, given = 0;
        for (const Link link : links) {
            conductance += link.conductance;
            bulk += std::abs(link.conductance);
        }
        for (const Source source : sources[node]) given += source.heat;
        const double heat = given > 0 ? std::max(given, least_heat_share * (bulk + 1)) : 0;
        for (const Source source : sources[node]) accumulate_entry(right, source.bone, heat * source.heat / given);

        auto link = links.begin();
        for (; link != links.end() && link->node < node; ++link)
            accumulate_entry(matrix, link->node, -link->conductance);
        accumulate_entry(matrix, node, conductance + heat);
        for (; link != links.end(); ++link) accumulate_entry(matrix, link->node, -link->conductance);
        matrix.starts.push_back(static_cast<std::uint32_t>(matrix.indices.size()));
        right.starts.push_back(static_cast<std::uint32_t>(right.indices.size()));
    }
    return system;
}

}  // namespace sinew
