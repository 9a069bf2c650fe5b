#include "diffusion.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

/// A node's heat is raised to at least this share of its conductance, so that a speck far from every bone, whose links
/// were rounded to floats, still leaves the matrix positive definite.
constexpr double least_heat_share = 1e-6;

}  // namespace

std::unique_ptr<Solution> diffuse(Backend& backend, const SkinGraph& graph,
                                  const std::vector<std::vector<Source>>& sources, std::size_t bone_count) {
    LinearSystem system;
    SparseRows &matrix = system.matrix, &right = system.right_sides;
    matrix.columns = static_cast<std::uint32_t>(graph.size());
    right.columns = static_cast<std::uint32_t>(bone_count);
    const auto put = [](SparseRows& rows, std::uint32_t column, double value) {
        rows.indices.push_back(column);
        rows.values.push_back(value);
    };
    for (std::uint32_t node = 0; node < graph.size(); ++node) {
        const std::span<const Link> links = graph.links[node];
        double conductance = 0, bulk = 0, given = 0;
        for (const Link link : links) {
            conductance += link.conductance;
            bulk += std::abs(link.conductance);
        }
        for (const Source source : sources[node]) given += source.heat;
        const double heat = given > 0 ? std::max(given * graph.areas[node], least_heat_share * (bulk + 1)) : 0;
        for (const Source source : sources[node]) put(right, source.bone, heat * source.heat / given);

        auto link = links.begin();
        for (; link != links.end() && link->node < node; ++link) put(matrix, link->node, -link->conductance);
        put(matrix, node, conductance + heat);
        for (; link != links.end(); ++link) put(matrix, link->node, -link->conductance);
        matrix.starts.push_back(static_cast<std::uint32_t>(matrix.indices.size()));
        right.starts.push_back(static_cast<std::uint32_t>(right.indices.size()));
    }
    return backend.solve(system);
}

}  // namespace sinew
