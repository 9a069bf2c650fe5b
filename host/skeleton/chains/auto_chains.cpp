#include "skeleton/chains/auto_chains.hpp"

#include <algorithm>

#include "skeleton/chains/hanging_parts.hpp"

namespace sinew {

std::vector<PartChain> add_auto_chains(Skeleton& skeleton, const Mesh& mesh, const VoxelizedMesh& body,
                                       const Stance& stance, const AutoChainRules& rules) {
    std::optional<chains::DressedFigure> figure = chains::dressed_figure(mesh, body, skeleton, stance);
    if (!figure) return {};
    for (const std::uint32_t point : rules.kept_points) figure->taken[figure->point_of[point]] = true;
    std::vector<PartChain> found;
    // From the outermost layer inward.
    for (chains::PartSearch* search : {chains::find_hair, chains::find_cape, chains::find_skirt, chains::find_flaps}) {
        if (search == chains::find_cape && !may_have_cloth(*figure)) break;
        for (const chains::HangingPart& part : search(*figure)) {
            Skeleton grown = skeleton;
            PartChain chain = add_hanging_chains(*figure, part, grown);
            for (const std::uint32_t point : chain.points) figure->taken[figure->point_of[point]] = true;
            if (chain.points.empty() || std::ranges::count(rules.left_out, name_of(part.part)) > 0 ||
                !rules.fits(grown))
                continue;
            skeleton = std::move(grown);
            found.push_back(std::move(chain));
        }
    }
    return found;
}

}  // namespace sinew
