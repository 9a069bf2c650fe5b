#include <algorithm>
#include <numeric>

#include "kernels/cpu_kernels.hpp"
#include "kernels/parallel.hpp"
#include "kernels/solve/descent.hpp"
#include "kernels/solve/factor.hpp"
#include "kernels/working_array.hpp"

namespace sinew::cpu {
namespace {

constexpr std::size_t blends_per_task = 4096;

/// Fills a table `solve_lanes` columns at a time. `solve_block` turns rows × `solve_lanes` right sides into solutions,
/// with each row of the system at its `place`.
void solve_blocks(const SparseRows& sides, const std::vector<int>& place, Table& table,
                  const std::function<void(double*)>& solve_block) {
    const std::size_t entries = std::size_t{table.rows} * solve_lanes;
    const std::size_t blocks = (table.columns + solve_lanes - 1) / solve_lanes, threads = thread_count();
    parallel_ranges(blocks, (blocks + threads - 1) / threads, [&](std::size_t begin, std::size_t end) {
        const WorkingArray<double> block(entries);
        for (std::size_t first = begin * solve_lanes; first < end * solve_lanes; first += solve_lanes) {
            const std::size_t count = std::min<std::size_t>(solve_lanes, table.columns - first);
            std::fill_n(block.data(), entries, 0);
            for (std::size_t row = 0; row < table.rows; ++row) {
                for (std::uint32_t k = sides.starts[row]; k < sides.starts[row + 1]; ++k) {
                    const std::size_t lane = sides.indices[k] - first;
                    if (lane < count) block.data()[place[row] * solve_lanes + lane] = sides.values[k];
                }
            }
            solve_block(block.data());
            for (std::size_t row = 0; row < table.rows; ++row) {
                std::copy_n(block.data() + place[row] * solve_lanes, count, &table.values[row * table.columns + first]);
            }
        }
    });
}

}  // namespace

Table solve(const SimdLoops& loops, const LinearSystem& system, Elimination& elimination) {
    Table table(system.matrix.columns, system.right_sides.columns);
    const Factor factor = elimination.factorise(system.matrix);
    solve_blocks(system.right_sides, factor.place, table, [&](double* block) { loops.substitute(factor, block); });
    return table;
}

Table solve(const SimdLoops& loops, const LinearSystem& system) {
    const std::uint32_t rows = system.matrix.columns, columns = system.right_sides.columns;
    if (rows == 0 || columns == 0) return {rows, columns};
    if (!system.bounds) {
        Elimination elimination(system.matrix);
        return solve(loops, system, elimination);
    }
    Table table(rows, columns);
    const std::vector<double> lengths = step_lengths(system.matrix);
    std::vector<int> in_order(table.rows);
    std::iota(in_order.begin(), in_order.end(), 0);
    solve_blocks(system.right_sides, in_order, table, [&](double* block) {
        const std::vector<double> sides(block, block + std::size_t{table.rows} * solve_lanes);
        loops.descend(system, lengths.data(), sides.data(), block);
    });
    return table;
}

Weights strongest(const SimdLoops& loops, const Table& table, std::span<const Blend> vertices, int influences) {
    const std::size_t slots = vertices.size() * influences;
    Weights weights{influences, std::vector<std::uint16_t>(slots), std::vector<float>(slots)};
    parallel_ranges(vertices.size(), blends_per_task, [&](std::size_t begin, std::size_t end) {
        loops.cut_blends(table.values.data(), table.columns, vertices.subspan(begin, end - begin), influences,
                         &weights.joints[begin * influences], &weights.values[begin * influences]);
    });
    return weights;
}

}  // namespace sinew::cpu
