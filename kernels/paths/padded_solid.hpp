// A solid laid out for the CPU's search of paths.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace sinew::cpu {

/// The voxels and every cell that touches one, in the order of their cells. A voxel's neighbours are then nine rows of
/// three consecutive entries, at offsets that are the same all along its run. Each array has some entries to spare.
struct PaddedSolid {
    std::vector<float> costs;  ///< Negative for the air, which no path improves.
    std::vector<float> shallowness;
    std::vector<std::uint32_t> run_of;
    std::vector<std::array<int, 9>> row_offsets;  ///< For each run, to the first entry of each row.
    std::vector<std::uint32_t> entry_of;          ///< For each voxel.
};

}  // namespace sinew::cpu
