#include "skinning/methods/source_query.hpp"

#include <algorithm>
#include <cmath>

#include "skinning/methods/bone_shapes.hpp"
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
    query.voxels = graph.voxels;
    describe_shells(surface, graph, query);
    describe_bones(surface, volume, skeleton, coarse.bones, query);
    query.seeds = bone_seeds(volume, coarse.bones);
    query.network.assign(std::begin(fitted_network), std::end(fitted_network));
    return query;
}

}  // namespace sinew
