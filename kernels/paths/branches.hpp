// The branches of a tree of paths, and the flesh round them.
//
// Voxels are taken farthest first, and then by index. An extremity comes before all that it touches, by a face or a
// step of a path. Regions grow down from each, and where two meet, the later extremity's prominence is settled: how far
// back one must go to reach an earlier one. This is persistence (Edelsbrunner and others, 2002). A point on the edge of
// a wing or a cape has none, however far it lies from every line.
//
// Flesh spreads from the branches face by face, in one queue. A deep voxel has a head start, so that the trunk's skin
// does not fall to a limb that runs beneath it.
#pragma once

#include "kernels/grid.hpp"

namespace sinew {

/// A bush has more, and nothing that is worth a bone. Among equals, the farther are dropped first.
inline constexpr std::uint32_t most_branches = 96;

/// Whether a prominence, in the costs of grid.hpp, is more than the grid's own roughness.
SINEW_HD inline bool is_prominent(std::uint32_t prominence, float spacing) {
    constexpr float least_cells = 3;
    return static_cast<float>(prominence) * (spacing / face_step) >= least_cells * spacing;
}

/// The depth at which flesh is spreading. A branch's voxel joins the queue once it is that deep.
class FleshLevel {
public:
    SINEW_HD FleshLevel(std::uint32_t deepest_squared, float spacing)
        : spacing_(spacing), level_(depth_of(deepest_squared)) {}

    [[nodiscard]] SINEW_HD bool admits(std::uint32_t squared_depth) const { return depth_of(squared_depth) >= level_; }

    /// A step across a face gains about this much in a straight line.
    SINEW_HD void lower() { level_ -= 0.7F * spacing_; }

private:
    [[nodiscard]] SINEW_HD float depth_of(std::uint32_t squared_depth) const {
        return (sqrtf(static_cast<float>(squared_depth)) - 0.5F) * spacing_;
    }

    float spacing_, level_;
};

}  // namespace sinew
