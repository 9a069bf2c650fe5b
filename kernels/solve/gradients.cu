// Conjugate gradients with the diagonal as preconditioner, on every column at once. Each column has its own step
// lengths, which never leave the device, and stops once it has converged.
#include "kernels/argument_checks.hpp"
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/gpu/products.hpp"

namespace sinew::gpu {
namespace {

/// The host looks at the residuals only this often.
constexpr int iterations_between_checks = 24;

/// With r the residual and z = r over the diagonal, a list of sums holds each column's r·z and then each one's z·z.
struct Gradients {
    Strips strips;
    const double* inverse_diagonal;
    double *solution, *residual, *direction;
    const double* product;     ///< The matrix times `direction`.
    const double* curvatures;  ///< For each column, `direction` · `product`.
    const double* first_sums;
    double tolerance;

    [[nodiscard]] SINEW_HD bool is_moving(const double* first, const double* now, std::size_t column) const {
        return now[strips.columns + column] > tolerance * tolerance * first[strips.columns + column];
    }
};

__device__ void measure_curvatures(std::size_t pieces, Gradients g) {
    for (std::size_t piece = first_item(); piece < pieces; piece += item_stride()) {
        double sum = 0;
        g.strips.visit(piece, [&](std::size_t, std::size_t at) { sum += g.direction[at] * g.product[at]; });
        g.strips.sum(piece, 0) = sum;
    }
}

/// Moves along the direction and sums the new residual. With no `sums` yet, it only sums.
__device__ void advance(std::size_t pieces, Gradients g, const double* sums) {
    for (std::size_t piece = first_item(); piece < pieces; piece += item_stride()) {
        const std::size_t column = g.strips.column_of(piece);
        double step = 0, weighted = 0, squared = 0;
        if (sums != nullptr && g.is_moving(g.first_sums, sums, column)) {
            // A matrix that is not positive definite leaves a NaN, which stops the column and tells the host.
            step = g.curvatures[column] > 0 ? sums[column] / g.curvatures[column] : static_cast<double>(NAN);
        }
        g.strips.visit(piece, [&](std::size_t row, std::size_t at) {
            g.solution[at] += step * g.direction[at];
            const double r = g.residual[at] -= step * g.product[at], z = r * g.inverse_diagonal[row];
            weighted += r * z;
            squared += z * z;
        });
        g.strips.sum(piece, 0) = weighted;
        g.strips.sum(piece, 1) = squared;
    }
}

__device__ void turn(std::size_t pieces, Gradients g, const double* before, const double* now) {
    for (std::size_t piece = first_item(); piece < pieces; piece += item_stride()) {
        const std::size_t column = g.strips.column_of(piece);
        if (!g.is_moving(g.first_sums, now, column)) continue;
        const double kept = now[column] / before[column];
        g.strips.visit(piece, [&](std::size_t row, std::size_t at) {
            g.direction[at] = g.residual[at] * g.inverse_diagonal[row] + kept * g.direction[at];
        });
    }
}

__device__ void invert_diagonal(std::size_t rows, const SparseView& matrix, double* inverses) {
    for (std::size_t row = first_item(); row < rows; row += item_stride())
        inverses[row] = 1 / matrix.entry(static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(row));
}

bool any_moving(const Gradients& g, const std::vector<double>& first, const std::vector<double>& now) {
    bool any = false;
    for (std::size_t column = 0; column < g.strips.columns; ++column) {
        if (!std::isfinite(now[column])) refuse_indefinite();
        any |= g.is_moving(first.data(), now.data(), column);
    }
    return any;
}

}  // namespace

DeviceArray<double> conjugate_gradients(Session& session, const DeviceSystem& system, DeviceArray<double> sides) {
    const std::uint32_t rows = system.matrix.rows(), columns = system.columns;
    auto solution = zeros<double>(session, sides.size()), direction = zeros<double>(session, sides.size());
    const DeviceArray<double> product(session, sides.size()), inverses(session, rows);
    launch_each<invert_diagonal>(session, rows, system.matrix.view(), inverses.data());
    const DeviceArray<double> curvatures(session, columns), first(session, 2 * columns);
    const DeviceArray<double> even(session, first.size()), odd(session, first.size());
    SparseProduct multiply(session, system.matrix, columns, direction.data(), product.data());
    ColumnSums total(session, rows, columns);
    const Gradients g{total.strips(), inverses.data(),   solution.data(), sides.data(),    direction.data(),
                      product.data(), curvatures.data(), first.data(),    system.tolerance};
    const std::size_t pieces = g.strips.pieces();

    launch_each<advance>(session, pieces, g, static_cast<const double*>(nullptr));
    total.queue(2, first.data());
    launch_each<turn>(session, pieces, g, first.data(), first.data());
    const std::vector<double> first_sums = first.download();

    const DeviceArray<double>* sums = &first;
    for (std::size_t done = 0; done < max_iterations(rows); done += iterations_between_checks) {
        for (int k = 0; k < iterations_between_checks; ++k) {
            const DeviceArray<double>* next = sums == &even ? &odd : &even;
            multiply.queue();
            launch_each<measure_curvatures>(session, pieces, g);
            total.queue(1, curvatures.data());
            launch_each<advance>(session, pieces, g, sums->data());
            total.queue(2, next->data());
            launch_each<turn>(session, pieces, g, sums->data(), next->data());
            sums = next;
        }
        if (!any_moving(g, first_sums, sums->download())) return solution;
    }
    fail("the GPU's solver did not converge on this mesh");
}

}  // namespace sinew::gpu
