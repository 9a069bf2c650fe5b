// The steps of descent.hpp, on every column at once.
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/gpu/products.hpp"
#include "kernels/solve/descent.hpp"

namespace sinew::gpu {
namespace {

/// The host looks at the columns' paces only this often.
constexpr int steps_between_checks = 4 * descent_stride;
static_assert(most_descent_steps % steps_between_checks == 0, "the last step must be checked");

struct Descent {
    Strips strips;
    Bounds bounds;
    const double *lengths, *sides;
    const double* product;  ///< The matrix times `ahead`.
    double *values, *ahead;
    DescentPace* paces;
};

__global__ void take_step(std::size_t pieces, Descent d, int step) {
    for (std::size_t piece = first_item(); piece < pieces; piece += item_stride()) {
        const DescentPace pace = d.paces[d.strips.column_of(piece)];
        if (pace.state != DescentPace::moving) continue;
        const double momentum = pace.momentum(step);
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

__global__ void judge_columns(std::size_t columns, DescentPace* paces, int step, const double* sums, double tolerance) {
    for (std::size_t column = first_item(); column < columns; column += item_stride()) {
        paces[column].judge(step, sums[column], sums[columns + column], tolerance);
    }
}

}  // namespace

DeviceArray<double> descend(Session& session, const LinearSystem& system, DeviceArray<double> sides) {
    const std::uint32_t columns = system.right_sides.columns;
    auto values = zeros<double>(session, sides.size()), ahead = zeros<double>(session, sides.size());
    const auto paces = zeros<DescentPace>(session, columns);
    const DeviceArray<double> product(session, sides.size()), lengths(session, step_lengths(system.matrix));
    const DeviceArray<double> sums(session, 2 * columns);
    SparseProduct multiply(session, system.matrix, columns, ahead.data(), product.data());
    ColumnSums total(session, system.matrix.columns, columns);
    const Descent d{total.strips(), *system.bounds, lengths.data(), sides.data(),
                    product.data(), values.data(),  ahead.data(),   paces.data()};

    for (int step = 0; step < most_descent_steps; ++step) {
        multiply.queue();
        launch_each(session, take_step, d.strips.pieces(), d, step);
        if (!DescentPace::is_judged(step)) continue;
        total.queue(2, sums.data());
        launch_each(session, judge_columns, columns, paces.data(), step, sums.data(), system.tolerance);
        if ((step + 1) % steps_between_checks == 0 && all_settled(paces.download())) break;
    }
    return values;
}

}  // namespace sinew::gpu
