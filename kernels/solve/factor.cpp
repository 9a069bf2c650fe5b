#include "kernels/solve/factor.hpp"

#include <Eigen/SparseCholesky>

#include "kernels/argument_checks.hpp"

namespace sinew::cpu {
namespace {

Eigen::SparseMatrix<double> columns_of(const SparseRows& matrix) {
    const auto size = static_cast<int>(matrix.columns);
    // A symmetric matrix's rows are also its columns.
    Eigen::SparseMatrix<double> columns(size, size);
    columns.resizeNonZeros(static_cast<Eigen::Index>(matrix.values.size()));
    std::copy(matrix.starts.begin(), matrix.starts.end(), columns.outerIndexPtr());
    std::copy(matrix.indices.begin(), matrix.indices.end(), columns.innerIndexPtr());
    std::copy(matrix.values.begin(), matrix.values.end(), columns.valuePtr());
    return columns;
}

}  // namespace

/// Eigen's own first adds the matrix to its transpose, which a symmetric one does not need.
struct SymmetricMinimumDegree {
    void operator()(const Eigen::SparseMatrix<double>& matrix, Eigen::AMDOrdering<int>::PermutationType& order) const {
        Eigen::AMDOrdering<int>()(matrix.selfadjointView<Eigen::Lower>(), order);
    }
};

struct Elimination::Solver : Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>, Eigen::Lower, SymmetricMinimumDegree> {
};

Elimination::Elimination(const SparseRows& pattern) : solver_(std::make_unique<Solver>()) {
    solver_->analyzePattern(columns_of(pattern));
}

Elimination::~Elimination() = default;

Factor Elimination::factorise(const SparseRows& matrix) {
    Solver& ldlt = *solver_;
    ldlt.factorize(columns_of(matrix));
    const std::size_t size = matrix.columns;
    if (ldlt.info() != Eigen::Success) refuse_indefinite();
    const Eigen::VectorXd diagonal = ldlt.vectorD();
    for (const double pivot : diagonal) {
        if (!(pivot > 0)) refuse_indefinite();
    }
    const Eigen::SparseMatrix<double>& lower = ldlt.matrixL().nestedExpression();
    const int* place = ldlt.permutationP().indices().data();
    return {{place, place + size},
            {lower.outerIndexPtr(), lower.outerIndexPtr() + size + 1},
            {lower.innerIndexPtr(), lower.innerIndexPtr() + lower.nonZeros()},
            {lower.valuePtr(), lower.valuePtr() + lower.nonZeros()},
            {diagonal.data(), diagonal.data() + size}};
}

}  // namespace sinew::cpu
