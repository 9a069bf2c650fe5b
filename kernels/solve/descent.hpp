// The solve within bounds: projected gradient steps with momentum (Beck and Teboulle, 2009), which is dropped when it
// points uphill (O'Donoghue and Candès, 2015). Each column meets other bounds, so an active-set method would need a
// factorisation for each; this needs only products with the one matrix, and runs alike on every backend.
#pragma once

#include <cfloat>
#include <vector>

#include "kernels/argument_checks.hpp"
#include "kernels/backend.hpp"

namespace sinew {

/// Sums over a column are taken only at the last step of a stride.
inline constexpr int descent_stride = 16;

/// Enough for a condition number near 1e8.
inline constexpr int max_descent_steps = 4096 * descent_stride;

/// A column that runs out of steps is accepted if it has met this tolerance, whatever was asked. Otherwise the solve
/// fails.
inline constexpr double last_resort_tolerance = 1e-6;

/// For each row, 1 / Σ|a|. By Gershgorin's theorem, steps of these lengths never overshoot.
inline std::vector<double> step_lengths(const SparseRows& matrix) {
    std::vector<double> lengths(matrix.columns);
    for (std::uint32_t row = 0; row < matrix.columns; ++row) {
        double sum = 0;
        for (std::uint32_t k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) sum += fabs(matrix.values[k]);
        lengths[row] = 1 / sum;
    }
    return lengths;
}

/// One entry's step.
struct DescentStep {
    double value;   ///< Within the bounds.
    double ahead;   ///< Where momentum carries it, and the next gradient is taken.
    double moved;   ///< Squared: how far the gradient moved it. Summed over a column, the residual.
    double uphill;  ///< Summed over a column, above zero if momentum worked against the gradient.
};

SINEW_HD inline double within(const Bounds& bounds, double value) {
    const double raised = value < bounds.lower ? bounds.lower : value;
    return raised > bounds.upper ? bounds.upper : raised;
}

SINEW_HD inline DescentStep descent_step(const Bounds& bounds, double value, double ahead, double gradient,
                                         double length, double momentum) {
    const double next = within(bounds, ahead - gradient * length), back = ahead - next;
    return {next, next + momentum * (next - value), back * back, back * (next - value) / length};
}

/// One column's progress. All zero is its start.
struct DescentState {
    enum State : int { moving, converged, diverged, stalled };

    double first_moved;
    int restart;  ///< The step at which its momentum was last dropped.
    State state;

    [[nodiscard]] SINEW_HD double momentum(int step) const { return (step - restart) / (step - restart + 3.0); }

    SINEW_HD static bool is_check_step(int step) { return step == 0 || (step + 1) % descent_stride == 0; }

    /// Takes the column's sums after a step that `is_check_step`.
    SINEW_HD void update_convergence(int step, double moved, double uphill, double tolerance) {
        if (state != moving) return;
        if (step == 0) first_moved = moved;
        if (uphill > 0) restart = step + 1;
        if (moved <= tolerance * tolerance * first_moved) state = converged;
        if (state == moving && step + 1 == max_descent_steps) {
            state = moved <= last_resort_tolerance * last_resort_tolerance * first_moved ? converged : stalled;
        }
        if (!(moved <= DBL_MAX)) state = diverged;
    }
};

/// Throws if a column diverged or stalled. By `max_descent_steps`, none is still moving.
inline bool all_converged(std::span<const DescentState> column_states) {
    bool converged = true;
    for (const DescentState& progress : column_states) {
        if (progress.state == DescentState::diverged) refuse_indefinite();
        if (progress.state == DescentState::stalled) refuse_unconverged();
        converged &= progress.state == DescentState::converged;
    }
    return converged;
}

}  // namespace sinew
