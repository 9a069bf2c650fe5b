// A sparse Cholesky factorisation, in plain arrays.
#pragma once

#include <memory>
#include <vector>

#include "kernels/backend.hpp"

namespace sinew::cpu {

/// P A Pᵀ = L D Lᵀ.
struct Factor {
    std::vector<int> place;         ///< For each row of A, its row in P A Pᵀ.
    std::vector<int> starts, rows;  ///< L below its unit diagonal, as compressed columns.
    std::vector<double> values;
    std::vector<double> diagonal;
};

/// The order of elimination, and the shape of L. They take longer than the numbers, and need only the pattern.
class Elimination {
public:
    explicit Elimination(const SparseRows& pattern);
    ~Elimination();

    /// The matrix has the pattern's entries. Throws unless it is positive definite.
    Factor factorise(const SparseRows& matrix);

private:
    struct Solver;
    std::unique_ptr<Solver> solver_;
};

}  // namespace sinew::cpu
