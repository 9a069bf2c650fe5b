#include <algorithm>
#include <numeric>

#include "kernels/cpu_kernels.hpp"
#include "kernels/parallel.hpp"
#include "kernels/working_array.hpp"

namespace sinew::cpu {

RunTable list_runs(const Voxels& solid) {
    const auto nx = static_cast<std::uint32_t>(solid.grid.nx);
    const std::vector<std::uint32_t>& cells = solid.cells;
    RunTable table{std::vector<std::uint32_t>(solid.grid.ny * solid.grid.nz + 1), {}};
    for (std::uint32_t begin = 0, end = 1; begin < cells.size(); begin = end++) {
        while (end < cells.size() && cells[end] == cells[end - 1] + 1) ++end;
        table.runs.push_back(
            {begin, static_cast<std::uint16_t>(cells[begin] % nx), static_cast<std::uint16_t>(end - begin)});
        ++table.starts[cells[begin] / nx + 1];
    }
    std::partial_sum(table.starts.begin(), table.starts.end(), table.starts.begin());
    return table;
}

std::vector<std::uint16_t> geodesics(const SimdLoops& loops, const Voxels& solid, std::span<const Seed> seeds,
                                     std::uint32_t sources, std::span<const std::uint32_t> probes) {
    std::vector<std::uint16_t> costs(probes.size() * sources);
    if (costs.empty()) return costs;
    const RunTable table = list_runs(solid);
    const std::size_t lanes = loops.cost_lanes, entries = (solid.cells.size() + 1) * lanes;

    // A thread's blocks share one field, since fresh pages cost as much as several sweeps.
    const std::size_t blocks = (sources + lanes - 1) / lanes, threads = thread_count();
    parallel_ranges(blocks, (blocks + threads - 1) / threads, [&](std::size_t begin, std::size_t end) {
        const WorkingArray<std::uint16_t> field(entries);
        for (std::size_t first = begin * lanes; first < end * lanes; first += lanes) {
            const std::size_t count = std::min(lanes, sources - first);
            std::fill_n(field.data(), entries, unreached);
            std::vector<std::uint32_t> seeded_rows;
            for (const Seed& seed : seeds) {
                if (seed.source < first || seed.source >= first + count) continue;
                std::uint16_t& cost = field.data()[(seed.voxel + 1) * lanes + seed.source - first];
                cost = std::min(cost, seed.cost);
                seeded_rows.push_back(solid.cells[seed.voxel] / solid.grid.nx);
            }
            loops.spread(solid.view(), table, seeded_rows, field.data());
            for (std::size_t probe = 0; probe < probes.size(); ++probe) {
                std::copy_n(field.data() + (probes[probe] + 1) * lanes, count, &costs[probe * sources + first]);
            }
        }
    });
    return costs;
}

}  // namespace sinew::cpu
