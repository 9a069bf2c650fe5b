#include "skinning/methods/source_query.hpp"

#include <algorithm>
#include <cmath>

#include "core/bvh.hpp"
#include "skinning/methods/bone_shapes.hpp"
#include "skinning/methods/diffusion.hpp"
#include "skinning/methods/fitted_network.hpp"

namespace sinew {
namespace {

void describe_shells(const Surface& surface, const SkinGraph& graph, SourceQuery& query) {
    constexpr std::uint32_t unnumbered = 0xFFFFFFFF;
    std::vector<std::uint32_t> numbers(surface.shells.size(), unnumbered);
    for (std::size_t node = 0; node < graph.size(); ++node) {
        std::uint32_t& number = numbers[graph.shells[node]];
        if (number == unnumbered) {
            number = static_cast<std::uint32_t>(query.shells.size());
            const Shell& shell = surface.shells[graph.shells[node]];
            const float edge_length = std::sqrt(shell.area / static_cast<float>(std::max(shell.point_count, 1U)));
            query.shells.push_back({shell.box.low, shell.box.high, 0, edge_length});
        }
        query.shell_of.push_back(number);
        query.shells[number].area += graph.areas[node];
    }
}

}  // namespace

SourceQuery source_query(const Surface& surface, const Volume& volume, const Skeleton& skeleton,
                         const CoarseWeights& coarse) {
    const SkinGraph& graph = coarse.graph;
    SourceQuery query;
    query.positions = graph.positions;
    query.normals = graph.normals;
    query.areas = graph.areas;
    query.voxels = graph.voxels;
    query.triangles = graph.triangles;
    describe_shells(surface, graph, query);
    const Bvh bvh(graph.positions, graph.triangles, query.shell_of);
    query.bvh_nodes.assign(bvh.nodes().begin(), bvh.nodes().end());
    query.bvh_faces.assign(bvh.faces().begin(), bvh.faces().end());
    describe_bones(surface, volume, skeleton, coarse.bones, query);
    query.seeds = bone_seeds(volume, coarse.bones);
    query.network.assign(std::begin(fitted_network), std::end(fitted_network));
    return query;
}

LinearSystem source_system(const CoarseWeights& coarse, std::span<const NodeSources> nodes) {
    Csr<Source> sources(nodes.size(), [&](const auto& add) {
        for (std::size_t node = 0; node < nodes.size(); ++node) {
            for (std::size_t k = 0; k < nodes[node].count; ++k)
                add(node, Source{nodes[node].bones[k], nodes[node].heats[k]});
        }
    });
    std::vector<Spring> springs;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        std::ranges::sort(sources[node], {}, &Source::bone);
        if (nodes[node].stiffness > 0) springs.push_back({node, nodes[node].anchor, nodes[node].stiffness});
    }
    return diffusion_system(coarse.graph, sources, springs, coarse.bones.size());
}

}  // namespace sinew
