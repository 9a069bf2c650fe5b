// The steps of descent.hpp, on every column at once.
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/gpu/products.hpp"
#include "kernels/solve/descent.hpp"

namespace sinew::gpu {
namespace {

/// The host looks at the columns' states only this often.
constexpr int steps_between_checks = 4 * descent_stride;
static_assert(max_descent_steps % steps_between_checks == 0, "the last step must be checked");

struct Descent {
    Strips strips;
    Bounds bounds;
    const double *lengths, *sides;
    const double* product;  ///< The matrix times `ahead`.
    double *values, *ahead;
    DescentState* column_states;
};

__device__ void take_step(std::size_t pieces, Descent d, int step) {
    for (std::size_t piece = first_item(); piece < pieces; piece += item_stride()) {
        const DescentState progress = d.column_states[d.strips.column_of(piece)];
        if (progress.state != DescentState::moving) continue;
        const double momentum = progress.momentum(step);
        double moved = 0, uphill = 0;
        d.strips.visit(piece, [&](std::size_t row, std::size_t at) {
            const DescentStep taken = descent_step(d.bounds, d.values[at], d.ahead[at], d.product[at] - d.sides[at],
                                                   d.lengths[row], momentum);
            d.values[at] = taken.value;
            d.ahead[at] = taken.ahead;
            moved += taken.moved;
            uphill += taken.uphill;
        });
        d.strips.sum(piece, 0) = moved;
        d.strips.sum(piece, 1) = uphill;
    }
}

__device__ void check_columns(std::size_t columns, DescentState* column_states, int step, const double* sums,
                              double tolerance) {
    for (std::size_t column = first_item(); column < columns; column += item_stride()) {
        column_states[column].update_convergence(step, sums[column], sums[columns + column], tolerance);
    }
}

}  // namespace

DeviceArray<double> descend(Session& session, const LinearSystem& system, DeviceArray<double> sides) {
    const std::uint32_t columns = system.right_sides.columns;
    auto values = zeros<double>(session, sides.size()), ahead = zeros<double>(session, sides.size());
    const auto column_states = zeros<DescentState>(session, columns);
    const DeviceArray<double> product(session, sides.size()), lengths(session, step_lengths(system.matrix));
    const DeviceArray<double> sums(session, 2 * columns);
    const DeviceSparse matrix(session, system.matrix);
    SparseProduct multiply(session, matrix, columns, ahead.data(), product.data());
    ColumnSums total(session, system.matrix.columns, columns);
    const Descent d{total.strips(), *system.bounds, lengths.data(), sides.data(),
                    product.data(), values.data(),  ahead.data(),   column_states.data()};

    for (int step = 0; step < max_descent_steps; ++step) {
        multiply.queue();
        launch_each<take_step>(session, d.strips.pieces(), d, step);
        if (!DescentState::is_check_step(step)) continue;
        total.queue(2, sums.data());
        launch_each<check_columns>(session, columns, column_states.data(), step, sums.data(), system.tolerance);
        if ((step + 1) % steps_between_checks == 0 && all_converged(column_states.download())) break;
    }
    return values;
}

}  // namespace sinew::gpu
