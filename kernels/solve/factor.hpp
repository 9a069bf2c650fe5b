// A sparse Cholesky factorisation, in plain arrays.
#pragma once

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

/// Throws unless the matrix is positive definite.
Factor factorise(const SparseRows& matrix);

}  // namespace sinew::cpu
