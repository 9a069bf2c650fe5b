// The solvers' products, from cuSPARSE and cuBLAS. A table is rows × columns of doubles, a row at a time.
#pragma once

#include <cstdint>

#include "kernels/gpu/device_sparse.hpp"
#include "kernels/vec_math.hpp"

namespace sinew::gpu {

/// `to` = matrix × `from`, for a matrix and two tables that stay where they are. The same input gives the same bits.
class SparseProduct {
public:
    SparseProduct(Session& session, const DeviceSparse& matrix, std::uint32_t columns, const double* from, double* to);
    void queue();

private:
    Session& session_;
    DeviceArray<std::uint32_t> rows_;  ///< Of each entry.
    DeviceArray<double> workspace_;
    Owned<cusparseConstSpMatDescr_t, cusparseDestroySpMat> matrix_;
    Owned<cusparseConstDnMatDescr_t, cusparseDestroyDnMat> from_;
    Owned<cusparseDnMatDescr_t, cusparseDestroyDnMat> to_;
};

/// A table cut into strips of a few rows. A thread takes one column of one strip, so that a warp reads along rows,
/// and leaves up to two sums of it.
struct Strips {
    static constexpr std::uint32_t height = 4;

    std::uint32_t rows, columns;
    double* sums;  ///< strips × 2 × columns

    [[nodiscard]] SINEW_HD std::size_t count() const { return (rows + height - 1) / height; }
    [[nodiscard]] SINEW_HD std::size_t pieces() const { return count() * columns; }
    [[nodiscard]] SINEW_HD std::size_t column_of(std::size_t piece) const { return piece % columns; }

    /// Calls `visit(row, place in the table)` for each entry of a piece.
    template <typename Visit>
    __device__ void visit(std::size_t piece, const Visit& visit) const {
        const std::size_t first = piece / columns * height;
        for (std::size_t row = first; row < first + height && row < rows; ++row) {
            visit(row, row * columns + column_of(piece));
        }
    }

    __device__ double& sum(std::size_t piece, int which) const {
        return sums[(piece / columns * 2 + which) * columns + column_of(piece)];
    }
};

/// Adds up the strips' sums, as their product with a vector of ones.
class ColumnSums {
public:
    ColumnSums(Session& session, std::uint32_t rows, std::uint32_t columns);

    [[nodiscard]] Strips strips() const { return {rows_, columns_, sums_.data()}; }

    /// Writes each column's first sum and then, if `how_many` is 2, each column's second.
    void queue(int how_many, double* totals);

private:
    Session& session_;
    std::uint32_t rows_, columns_;
    DeviceArray<double> ones_, sums_;
};

}  // namespace sinew::gpu
