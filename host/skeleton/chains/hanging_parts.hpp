// Finding what hangs from a figure. A false chain is a wrong rig, and a missed one only a plain rig, so each search
// asks for several signs at once.
#pragma once

#include "skeleton/chains/dressed_figure.hpp"
#include "skeleton/chains/part_chain.hpp"

namespace sinew::chains {

struct HangingPart {
    BodyPart part = BodyPart::none;
    std::vector<std::uint32_t> points;  ///< Of the figure. None is `taken`.
    Vec3 axis;                          ///< It hangs round the vertical through here, from this height.
    /// What joins it to the legs, such as the underside of a solid skirt. It stretches from them to the part.
    std::vector<std::uint32_t> lining;
};

/// A first look, at a few samples, which spares a plain figure the searches for cloth.
bool may_have_cloth(const DressedFigure& figure);

/// Each returns nothing, or what it finds.
using PartSearch = std::vector<HangingPart>(const DressedFigure&);

/// A sheet that hangs from the shoulders, behind the back, to below the hips.
PartSearch find_cape;

/// What is fixed to the skull, and hangs free of the neck and back.
PartSearch find_hair;

/// Cloth that goes round both legs, or round their backs as a coat does, flares, and ends in a hem well below the hips.
PartSearch find_skirt;

/// Sheets that hang from the waist: coat tails and open skirts, or, if narrow, loincloths and the ends of belts.
PartSearch find_flaps;

/// Adds the part's chains to `skeleton`, which is in the body's space and has the figure's joints first. Returns
/// nothing to bind if the part has no area, or its lower half is fused to the body.
PartChain add_hanging_chains(const DressedFigure& figure, const HangingPart& part, Skeleton& skeleton);

}  // namespace sinew::chains
