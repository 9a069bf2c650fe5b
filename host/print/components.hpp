// The connected parts of a grid, and making one solid of them.
#pragma once

#include "print/distance_grid.hpp"

namespace sinew::print {

/// Linked cells of one kind.
struct Component {
    int kind = 0;
    std::size_t size = 0;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> runs;  ///< The first cell of each, and the one past its last.

    template <typename Visit>
    void for_cells(const Visit& visit) const {
        for (const auto& [first, past] : runs) {
            for (std::uint32_t cell = first; cell < past; ++cell) visit(cell);
        }
    }
};

/// The largest first. Cells of a negative kind are in none.
std::vector<Component> connected_components(const Grid& grid, std::span<const int> kinds);

struct SolidRepair {
    int struts = 0, specks = 0;
    float lost = 0;  ///< The volume of the specks.
    Box largest;     ///< Of the largest of them.
};

/// Leaves one solid with no cavity. Separate components get struts of this radius, except for specks; with radius 0 all
/// go.
SolidRepair make_single_solid(DistanceGrid& block, float radius);

inline float strut_radius(float wall, const Grid& grid) {
    return std::clamp(wall, grid.spacing, 3 * grid.spacing);
}

}  // namespace sinew::print
