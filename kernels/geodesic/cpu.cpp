#include <algorithm>
#include <map>
#include <numeric>
#include <optional>

#include "kernels/cpu_kernels.hpp"
#include "kernels/parallel.hpp"
#include "kernels/working_array.hpp"

namespace sinew::cpu {
namespace {

/// Voxels and their costs: ascending, and each voxel once.
using SeedSet = std::vector<std::pair<std::uint32_t, std::uint16_t>>;

SeedSet tidied(SeedSet seeds) {
    std::ranges::sort(seeds);
    seeds.erase(std::ranges::unique(seeds, {}, &SeedSet::value_type::first).begin(), seeds.end());
    return seeds;
}

/// In a solid that `is_mirrored`.
std::uint32_t mirror_voxel(const Voxels& solid, const RunTable& table, std::uint32_t voxel) {
    const std::uint32_t row = solid.cells[voxel] / solid.grid.nx;
    const Run &first = table.runs[table.starts[row]], &last = table.runs[table.starts[row + 1] - 1];
    return first.voxel + last.voxel + last.length - 1 - voxel;
}

/// A source whose paths must be found, and perhaps another that is its exact mirror image and so need not be.
struct SweptSource {
    std::uint32_t source;
    SeedSet seeds;
    std::optional<std::uint32_t> twin;
};

std::vector<SweptSource> sources_to_sweep(const Voxels& solid, const RunTable& table, std::span<const Seed> seeds,
                                          std::uint32_t sources) {
    std::vector<SeedSet> sets(sources);
    for (const Seed& seed : seeds) sets[seed.source].emplace_back(seed.voxel, seed.cost);
    const bool mirrored = is_mirrored(solid.grid, table);
    std::vector<SweptSource> swept;
    std::map<SeedSet, std::size_t> awaited;
    for (std::uint32_t source = 0; source < sources; ++source) {
        SeedSet own = tidied(std::move(sets[source]));
        if (const auto match = awaited.extract(own)) {
            swept[match.mapped()].twin = source;
            continue;
        }
        swept.push_back({source, own});
        if (!mirrored) continue;
        for (auto& [voxel, cost] : own) voxel = mirror_voxel(solid, table, voxel);
        awaited.try_emplace(tidied(std::move(own)), swept.size() - 1);
    }
    return swept;
}

}  // namespace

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

bool is_mirrored(const Grid& grid, const RunTable& table) {
    for (std::size_t row = 0; row + 1 < table.starts.size(); ++row) {
        for (std::uint32_t k = table.starts[row], image = table.starts[row + 1]; k < image--; ++k) {
            const Run &left = table.runs[k], &right = table.runs[image];
            if (left.length != right.length || left.x + right.x + right.length != grid.nx) return false;
        }
    }
    return true;
}

std::vector<std::uint16_t> geodesics(const SimdLoops& loops, const Voxels& solid, std::span<const Seed> seeds,
                                     std::uint32_t sources, std::span<const std::uint32_t> probes) {
    std::vector<std::uint16_t> costs(probes.size() * sources);
    if (costs.empty()) return costs;
    const RunTable table = list_runs(solid);
    const std::size_t lanes = loops.cost_lanes, entries = (solid.cells.size() + 1) * lanes;
    const std::vector<SweptSource> swept = sources_to_sweep(solid, table, seeds, sources);
    std::vector<std::uint32_t> images(swept.size() < sources ? probes.size() : 0);
    for (std::size_t k = 0; k < images.size(); ++k) images[k] = mirror_voxel(solid, table, probes[k]);

    // A thread's blocks share one field, since fresh pages cost as much as several sweeps.
    const std::size_t blocks = (swept.size() + lanes - 1) / lanes, threads = thread_count();
    parallel_ranges(blocks, (blocks + threads - 1) / threads, [&](std::size_t begin, std::size_t end) {
        const WorkingArray<std::uint16_t> field(entries);
        const auto at = [&](std::uint32_t voxel) { return field.data() + (voxel + 1) * lanes; };
        for (std::size_t first = begin * lanes; first < end * lanes; first += lanes) {
            const std::span block = std::span(swept).subspan(first, std::min(lanes, swept.size() - first));
            std::fill_n(field.data(), entries, unreached);
            std::vector<std::uint32_t> seeded_rows;
            for (std::size_t lane = 0; lane < block.size(); ++lane) {
                for (const auto& [voxel, cost] : block[lane].seeds) {
                    at(voxel)[lane] = cost;
                    seeded_rows.push_back(solid.cells[voxel] / solid.grid.nx);
                }
            }
            loops.spread(solid.view(), table, seeded_rows, field.data());
            for (std::size_t probe = 0; probe < probes.size(); ++probe) {
                std::uint16_t* const row = &costs[probe * sources];
                if (images.empty()) {  // Then every source is swept, in order.
                    std::copy_n(at(probes[probe]), block.size(), row + first);
                    continue;
                }
                for (std::size_t lane = 0; lane < block.size(); ++lane) {
                    row[block[lane].source] = at(probes[probe])[lane];
                    if (const std::optional<std::uint32_t> twin = block[lane].twin)
                        row[*twin] = at(images[probe])[lane];
                }
            }
        }
    });
    return costs;
}

}  // namespace sinew::cpu
