#include <algorithm>

#include "kernels/diffusion/rows.hpp"
#include "kernels/diffusion/system.hpp"

namespace sinew {
namespace {

void append_entry(SparseRows& rows, std::uint32_t column, double value) {
    rows.indices.push_back(column);
    rows.values.push_back(value);
}

SparseRows reserved_rows(std::size_t rows, std::size_t columns, std::size_t entries) {
    SparseRows sparse{static_cast<std::uint32_t>(columns)};
    sparse.starts.reserve(rows + 1);
    sparse.indices.reserve(entries);
    sparse.values.reserve(entries);
    return sparse;
}

}  // namespace

LinearSystem diffusion_system(const Csr<Link>& links, const Csr<Source>& sources, std::span<const Spring> springs,
                              std::size_t bone_count) {
    const std::size_t nodes = links.size();
    Csr<Link> spring_links(nodes, [&](const auto& add) {
        for (const auto& [node, anchor, stiffness] : springs) each_spring_link(node, anchor, stiffness, add);
    });
    LinearSystem system;
    SparseRows &matrix = system.matrix, &right = system.right_sides;
    matrix = reserved_rows(nodes, nodes, nodes + links.items().size() + spring_links.items().size());
    right = reserved_rows(nodes, bone_count, sources.items().size());
    for (std::uint32_t node = 0; node < nodes; ++node) {
        const std::span<const Link> own = links[node];
        const std::span<Link> added = spring_links[node];
        std::ranges::sort(added, {}, link_order);
        double source_sum = 0;
        for (const Source source : sources[node]) source_sum += source.heat;
        const double raised =
            assemble_row(node, {own.data(), own.data() + own.size(), added.data(), added.data() + added.size()},
                         source_sum, [&](std::uint32_t column, double value) { append_entry(matrix, column, value); });
        for (const Source source : sources[node]) append_entry(right, source.bone, raised * source.heat);
        matrix.starts.push_back(static_cast<std::uint32_t>(matrix.indices.size()));
        right.starts.push_back(static_cast<std::uint32_t>(right.indices.size()));
    }
    return system;
}

LinearSystem diffusion_system(const Csr<Link>& links, std::span<const NodeSources> nodes, std::size_t bone_count) {
    std::vector<std::uint32_t> starts{0};
    std::vector<Source> sources;
    std::vector<Spring> springs;
    starts.reserve(nodes.size() + 1);
    sources.reserve(nodes.size() * max_candidates);
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        const NodeSources& own = nodes[node];
        for (std::size_t k = 0; k < own.count; ++k) sources.push_back({own.bones[k], own.heats[k]});
        std::ranges::sort(std::span(sources).last(own.count), {}, &Source::bone);
        starts.push_back(static_cast<std::uint32_t>(sources.size()));
        if (own.stiffness > 0) springs.push_back({node, own.anchor, own.stiffness});
    }
    return diffusion_system(links, Csr<Source>(std::move(starts), std::move(sources)), springs, bone_count);
}

}  // namespace sinew
