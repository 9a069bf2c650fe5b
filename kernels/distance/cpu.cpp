#include <algorithm>

#include "kernels/cpu_kernels.hpp"
#include "kernels/distance/nearest_empty.hpp"
#include "kernels/parallel.hpp"

namespace sinew::cpu {
namespace {

constexpr std::size_t rows_per_task = 512;

/// Along x, a run is a stretch of consecutive cell indices.
void depths_along_x(const std::vector<std::uint32_t>& cells, std::vector<std::uint32_t>& depths) {
    for (std::size_t begin = 0, end = 1; begin < cells.size(); begin = end++) {
        while (end < cells.size() && cells[end] == cells[end - 1] + 1) ++end;
        for (std::size_t voxel = begin; voxel < end; ++voxel) {
            const auto gap = static_cast<std::uint32_t>(std::min(voxel - begin + 1, end - voxel));
            depths[voxel] = gap * gap;
        }
    }
}

/// Extends the run that starts at `bit` of `word` and goes on in every `stride`-th word.
void extend_run(const SolidView& solid, int word, Word bit, int stride, std::uint32_t* depths) {
    std::uint32_t voxels[max_grid_side], before[max_grid_side];
    int length = 0;
    for (; (solid.bits[word] & bit) != 0; word += stride) {
        voxels[++length] = solid.ranks[word] + count_bits(solid.bits[word] & (bit - 1));
        before[length] = depths[voxels[length]];
    }
    before[0] = before[length + 1] = 0;
    for (int i = 1; i <= length; ++i) {
        depths[voxels[i]] = extend_depth(before[i], [&](int k) { return std::min(before[i - k], before[i + k]); });
    }
}

void extend_runs(const SolidView& solid, int stride, std::uint32_t* depths) {
    parallel_each(word_count(solid.grid), rows_per_task * row_words(solid.grid), [&](std::size_t word) {
        if (solid.bits[word] == 0) return;
        for (Word starts = solid.bits[word] & ~solid.bits[word - stride]; starts != 0; starts &= starts - 1) {
            extend_run(solid, static_cast<int>(word), starts & (0 - starts), stride, depths);
        }
    });
}

}  // namespace

std::vector<std::uint32_t> squared_depths(const Voxels& solid) {
    std::vector<std::uint32_t> depths(solid.cells.size());
    depths_along_x(solid.cells, depths);
    extend_runs(solid.view(), row_words(solid.grid), depths.data());
    extend_runs(solid.view(), row_words(solid.grid) * solid.grid.ny, depths.data());
    return depths;
}

}  // namespace sinew::cpu
