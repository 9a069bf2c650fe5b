// What `Backend::relax` takes.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/vec_math.hpp"
#include "sinew/weights.hpp"

namespace sinew {

/// The least of: the mean squared strain of a graph's edges over many poses, plus `loyalty` times the squared change of
/// the weights, both by area.
struct Relaxation {
    static constexpr std::size_t poses_per_round = 12;

    std::vector<Vec3> positions;
    std::vector<float> areas;
    std::vector<std::uint32_t> starts, neighbours;  ///< Compressed sparse rows. Each edge is listed from both ends.
    /// Each node keeps its slots' joints. A slot of no weight may gain some, unless it repeats the first slot's joint.
    Weights weights;
    std::vector<Affine> poses;  ///< rounds × `poses_per_round` × `joints`
    std::uint32_t joints = 0;
    float loyalty = 1;
};

}  // namespace sinew
