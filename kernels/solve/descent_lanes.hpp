// The steps of descent.hpp, with one column in each lane. simd_loops.cpp includes this once for each instruction set.

/// One row of the matrix times a block.
HWY_INLINE void multiply_row(const SparseRows& matrix, std::size_t row, const double* block, double* product) {
    const RealTag tag;
    Reals sums[real_vectors];
    for (Reals& sum : sums) sum = hn::Zero(tag);
    for (std::uint32_t k = matrix.starts[row], end = matrix.starts[row + 1]; k < end; ++k) {
        const Reals entry = hn::Set(tag, matrix.values[k]);
        const double* other = block + std::size_t{matrix.indices[k]} * solve_lanes;
        for (int v = 0; v < real_vectors; ++v) {
            sums[v] = hn::Add(sums[v], hn::Mul(entry, hn::Load(tag, other + v * real_lanes)));
        }
    }
    for (int v = 0; v < real_vectors; ++v) hn::StoreU(sums[v], tag, product + v * real_lanes);
}

/// Takes one step in every lane. The compiler vectorises the loop over lanes.
template <bool checked>
void step_block(const LinearSystem& system, const double* lengths, const double* HWY_RESTRICT sides, int step,
                DescentState* column_states, double* HWY_RESTRICT values, const double* HWY_RESTRICT ahead,
                double* HWY_RESTRICT next_ahead) {
    const Bounds bounds = *system.bounds;
    double momentum[solve_lanes], product[solve_lanes], moved[solve_lanes] = {}, uphill[solve_lanes] = {};
    for (int lane = 0; lane < solve_lanes; ++lane) momentum[lane] = column_states[lane].momentum(step);
    for (std::size_t row = 0; row < system.matrix.columns; ++row) {
        multiply_row(system.matrix, row, ahead, product);
        const double length = lengths[row];
#pragma GCC unroll 1
        for (std::size_t lane = 0; lane < solve_lanes; ++lane) {
            const std::size_t at = row * solve_lanes + lane;
            const DescentStep taken =
                descent_step(bounds, values[at], ahead[at], product[lane] - sides[at], length, momentum[lane]);
            values[at] = taken.value;
            next_ahead[at] = taken.ahead;
            if constexpr (checked) {
                moved[lane] += taken.moved;
                uphill[lane] += taken.uphill;
            }
        }
    }
    for (int lane = 0; checked && lane < solve_lanes; ++lane) {
        column_states[lane].update_convergence(step, moved[lane], uphill[lane], system.tolerance);
    }
}

void descend(const LinearSystem& system, const double* lengths, const double* sides, double* block) {
    const std::size_t entries = std::size_t{system.matrix.columns} * solve_lanes;
    const WorkingArray<double> scratch(3 * entries);
    std::fill_n(scratch.data(), 3 * entries, 0);
    double *values = scratch.data(), *ahead = values + entries, *next_ahead = ahead + entries;
    DescentState column_states[solve_lanes] = {};
    // A lane that has converged steps on with the rest, but its result is what it held then.
    bool kept[solve_lanes] = {};
    for (int step = 0; !all_converged(column_states); ++step) {
        const auto take = DescentState::is_check_step(step) ? step_block<true> : step_block<false>;
        take(system, lengths, sides, step, column_states, values, ahead, next_ahead);
        std::swap(ahead, next_ahead);
        for (int lane = 0; lane < solve_lanes; ++lane) {
            if (kept[lane] || column_states[lane].state == DescentState::moving) continue;
            for (std::size_t at = lane; at < entries; at += solve_lanes) block[at] = values[at];
            kept[lane] = true;
        }
    }
}
