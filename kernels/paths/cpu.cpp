#include <algorithm>

#include "kernels/cpu_surface.hpp"
#include "kernels/paths/padded_solid.hpp"
#include "kernels/paths/steps.hpp"

namespace sinew::cpu {
namespace {

/// Lower than any cost by more than a step can add.
constexpr float air_cost = -1e9F;

/// Without its cells. The outermost layer is never solid, so nothing spills from one row or slice into the next.
Voxels dilated(const Voxels& solid) {
    const int row = row_words(solid.grid), slice = row * solid.grid.ny, words = word_count(solid.grid);
    Voxels wide{solid.grid, std::vector<Word>(words), std::vector<std::uint32_t>(words + 1), {}};
    for (int word = 0; word < words; ++word) {
        const Word bits = solid.bits[word];
        if (bits == 0) continue;
        for (int k = 0; k < 9; ++k) {
            Word* const at = &wide.bits[word + (k % 3 - 1) * row + (k / 3 - 1) * slice];
            *at |= bits | bits << 1 | bits >> 1;
            if ((bits & 1) != 0) at[-1] |= Word{1} << 63;
            if (bits >> 63 != 0) at[1] |= 1;
        }
    }
    for (int word = 0; word < words; ++word) wide.ranks[word + 1] = wide.ranks[word] + count_bits(wide.bits[word]);
    return wide;
}

PaddedSolid padded(const Voxels& solid, const RunTable& table, std::span<const std::uint32_t> squared_depths) {
    const Voxels wide = dilated(solid);
    const std::size_t entries = wide.ranks.back() + 4;
    PaddedSolid result;
    result.costs.assign(entries, air_cost);
    result.shallowness.assign(entries, 1);
    result.run_of.resize(entries);
    result.row_offsets.resize(table.runs.size());
    result.entry_of.resize(solid.cells.size());
    for (std::uint32_t index = 0; index < table.runs.size(); ++index) {
        const Run& run = table.runs[index];
        const Cell first = cell_at(solid.grid, solid.cells[run.voxel]);
        const std::uint32_t entry = wide.view().voxel(first);
        for (int k = 0; k < 9; ++k) {
            const Cell start{first.x - 1, first.y + k % 3 - 1, first.z + k / 3 - 1};
            result.row_offsets[index][k] = static_cast<int>(wide.view().voxel(start) - entry);
        }
        for (std::uint32_t k = 0; k < run.length; ++k) {
            result.costs[entry + k] = no_path;
            result.shallowness[entry + k] = shallowness(squared_depths[run.voxel + k]);
            result.run_of[entry + k] = index;
            result.entry_of[run.voxel + k] = entry + k;
        }
    }
    return result;
}

/// Calls `visit(voxel, image)` for each voxel below the middle of a mirrored solid's rows.
template <typename Visit>
void each_lower_voxel(const RunTable& table, const Visit& visit) {
    for (std::size_t row = 0; row + 1 < table.starts.size(); ++row) {
        if (table.starts[row] == table.starts[row + 1]) continue;
        const Run& last = table.runs[table.starts[row + 1] - 1];
        std::uint32_t voxel = table.runs[table.starts[row]].voxel, image = last.voxel + last.length - 1;
        while (voxel < image) visit(voxel++, image--);
    }
}

/// Turns each voxel's last step into the length of its whole path.
void sum_steps(VoxelPaths& tree) {
    std::vector<std::uint8_t> summed(tree.reach.size());
    std::vector<std::uint32_t> chain;
    for (std::uint32_t first = 0; first < summed.size(); ++first) {
        std::uint32_t voxel = first;
        for (; voxel != no_index && summed[voxel] == 0; voxel = tree.toward_root[voxel]) chain.push_back(voxel);
        for (std::uint32_t reach = voxel == no_index ? 0 : tree.reach[voxel]; !chain.empty(); chain.pop_back()) {
            reach = tree.reach[chain.back()] += reach;
            summed[chain.back()] = 1;
        }
    }
}

}  // namespace

PathTree deepest_paths(const SimdLoops& loops, const Voxels& solid, std::span<const std::uint32_t> squared_depths,
                       std::uint32_t root) {
    const RunTable table = list_runs(solid);
    PaddedSolid field = padded(solid, table, squared_depths);
    const auto cost = [&](std::uint32_t voxel) -> float& { return field.costs[field.entry_of[voxel]]; };
    // A path that crosses the mirror costs as much as one that is reflected there, so one half tells the other's costs.
    const bool mirrored =
        2 * cell_at(solid.grid, solid.cells[root]).x + 1 == solid.grid.nx && is_mirrored(solid.grid, table);
    if (mirrored) each_lower_voxel(table, [&](std::uint32_t voxel, std::uint32_t) { cost(voxel) = air_cost; });
    loops.search_paths(field, field.entry_of[root]);
    if (mirrored) each_lower_voxel(table, [&](std::uint32_t voxel, std::uint32_t image) { cost(voxel) = cost(image); });

    VoxelPaths tree;
    tree.toward_root.resize(solid.cells.size());
    tree.reach.resize(solid.cells.size());
    loops.find_parents(field, tree.toward_root.data(), tree.reach.data());
    for (std::uint32_t& parent : tree.toward_root) {
        if (parent == no_index) continue;
        const std::uint32_t first = table.runs[field.run_of[parent]].voxel;
        parent += first - field.entry_of[first];
    }
    sum_steps(tree);
    return trace_branches(field, tree, squared_depths, solid.grid.spacing);
}

}  // namespace sinew::cpu
