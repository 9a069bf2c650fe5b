// A coarse system in one launch. Each column is a block's, which runs conjugate gradients on it to the end, with the
// diagonal as preconditioner. The matrix stays in the cache, and the host takes no part.
#include "kernels/argument_checks.hpp"
#include "kernels/gpu/collectives.hpp"
#include "kernels/gpu/gpu_kernels.hpp"

namespace sinew::gpu {
namespace {

constexpr unsigned solver_threads = 256;

/// The error that a solution may have, over its size: a few roundings of the floats that it is returned in.
constexpr double float_error = 1e-6;

/// A row counts as dominant by at least this fraction of its diagonal, so that every row's residual has some room.
constexpr double least_dominance = 1e-5;

enum SolverFault : std::uint32_t { indefinite_system = 1, unconverged_system = 2 };

struct RowScales {
    double inverse_diagonal;

    /// The diagonal less the rest of the row. By Varah's bound, no error exceeds the greatest residual over this. So a
    /// speck that is barely heated is solved closely, without holding every other row to the same residual.
    double dominance;
};

struct SolverJob {
    SparseView matrix, sides;
    std::uint32_t rows, columns, slots, max_iterations;
    RowScales* scales;
    double* scratch;  ///< For each slot, four columns.
    float* solution;
    std::uint32_t* faults;
};

__device__ void scale_row(const SolverJob& job, std::uint32_t row) {
    const double diagonal = job.matrix.entry(row, row);
    double dominance = 2 * diagonal;
    for (std::uint32_t k = job.matrix.starts[row]; k < job.matrix.starts[row + 1]; ++k) {
        dominance -= fabs(job.matrix.values[k]);
    }
    job.scales[row] = {1 / diagonal, fmax(dominance, least_dominance * diagonal)};
    if (row == 0) *job.faults = 0;
}

/// Returns its faults. A thread keeps to its own rows, except where it reads `direction`.
__device__ std::uint32_t solve_column(const SolverJob& job, std::uint32_t column) {
    double* const x = job.scratch + std::size_t{4} * job.rows * blockIdx.x;
    double *const residual = x + job.rows, *const direction = residual + job.rows,
                  *const product = direction + job.rows;
    const auto each_row = [&](const auto& visit) {
        for (std::uint32_t row = threadIdx.x; row < job.rows; row += solver_threads) visit(row);
    };
    double weighted = 0, size = 0;
    each_row([&](std::uint32_t row) {
        x[row] = 0;
        residual[row] = job.sides.entry(row, column);
        direction[row] = residual[row] * job.scales[row].inverse_diagonal;
        weighted += residual[row] * direction[row];
        size = fmax(size, fabs(direction[row]));
    });
    weighted = across_block<solver_threads, Add>(weighted);
    const double allowed = float_error * across_block<solver_threads, Greatest>(size);
    if (!(weighted >= 0)) return indefinite_system;

    bool unsettled = allowed > 0;
    for (std::uint32_t iteration = 0; __syncthreads_or(unsettled) != 0; ++iteration) {
        if (iteration == job.max_iterations) return unconverged_system;
        double curvature = 0, next_weighted = 0;
        each_row([&](std::uint32_t row) {
            double sum = 0;
            for (std::uint32_t k = job.matrix.starts[row]; k < job.matrix.starts[row + 1]; ++k) {
                sum += job.matrix.values[k] * direction[job.matrix.indices[k]];
            }
            product[row] = sum;
            curvature += sum * direction[row];
        });
        curvature = across_block<solver_threads, Add>(curvature);
        if (!(curvature > 0)) return indefinite_system;
        const double step = weighted / curvature;
        unsettled = false;
        each_row([&](std::uint32_t row) {
            x[row] += step * direction[row];
            const double left = residual[row] -= step * product[row];
            next_weighted += left * left * job.scales[row].inverse_diagonal;
            unsettled |= !(fabs(left) <= allowed * job.scales[row].dominance);
        });
        next_weighted = across_block<solver_threads, Add>(next_weighted);
        const double kept = next_weighted / weighted;
        each_row([&](std::uint32_t row) {
            direction[row] = residual[row] * job.scales[row].inverse_diagonal + kept * direction[row];
        });
        weighted = next_weighted;
    }
    each_row(
        [&](std::uint32_t row) { job.solution[std::size_t{row} * job.columns + column] = static_cast<float>(x[row]); });
    return 0;
}

__device__ void solve_columns(const SolverJob& job) {
    each_task(job.columns, job.slots, [&](std::uint32_t column) {
        const std::uint32_t faults = solve_column(job, column);
        if (faults != 0 && threadIdx.x == 0) atomicOr(job.faults, faults);
    });
}

}  // namespace

void solve_in_blocks(Session& session, const DeviceSystem& system, DeviceTable& table) {
    const std::uint32_t slots = slot_count(session, table.columns, 4 * sizeof(double) * table.rows);
    const DeviceArray<RowScales> scales(session, table.rows);
    const DeviceArray<double> scratch(session, std::size_t{4} * table.rows * slots);
    const DeviceArray<std::uint32_t> faults(session, 1);
    const SolverJob job{
        system.matrix.view(),       system.sides.view(), table.rows,     table.columns,       slots,
        max_iterations(table.rows), scales.data(),       scratch.data(), table.values.data(), faults.data()};
    for_each<scale_row>(session, table.rows, job);
    launch_blocks<solve_columns, solver_threads>(session, slots, job);

    table.values.fetch(table.fetched);
    const std::uint32_t found = faults.download()[0];
    if ((found & indefinite_system) != 0) refuse_indefinite();
    if (found != 0) fail("the GPU's solver did not converge on this mesh");
}

}  // namespace sinew::gpu
