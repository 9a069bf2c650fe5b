#include "kernels/gpu/launch.hpp"
#include "kernels/gpu/products.hpp"

namespace sinew::gpu {
namespace {

constexpr double keep_product = 1, drop_previous = 0;
constexpr cusparseOperation_t as_stored = CUSPARSE_OPERATION_NON_TRANSPOSE;

/// Most of cuSPARSE's algorithms may round differently from run to run, as CSR_ALG3 does before CUDA 13.1. This one is
/// documented not to. It takes tables by rows since CUDA 11.7.1, though it is said to be quickest by columns.
constexpr cusparseSpMMAlg_t repeatable = CUSPARSE_SPMM_COO_ALG2;

__device__ void list_entry_rows(std::size_t count, const std::uint32_t* starts, std::uint32_t* rows) {
    for (std::size_t row = first_item(); row < count; row += item_stride()) {
        for (std::uint32_t k = starts[row]; k < starts[row + 1]; ++k) rows[k] = static_cast<std::uint32_t>(row);
    }
}

}  // namespace

SparseProduct::SparseProduct(Session& session, const DeviceSparse& matrix, std::uint32_t columns, const double* from,
                             double* to)
    : session_(session), rows_(session, matrix.count_entries(session)), workspace_(session, 0) {
    const int size = as_count(matrix.rows());
    as_count(std::size_t{matrix.rows()} * columns);
    launch_each<list_entry_rows>(session, matrix.rows(), matrix.starts.data(), rows_.data());
    cusparseHandle_t handle = session.sparse();

    cusparseConstSpMatDescr_t sparse = nullptr;
    check(cusparseCreateConstCoo(&sparse, size, size, as_count(rows_.size()), rows_.data(), matrix.indices.data(),
                                 matrix.values.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F),
          "describe a matrix");
    matrix_.reset(sparse);
    cusparseConstDnMatDescr_t input = nullptr;
    check(cusparseCreateConstDnMat(&input, size, columns, columns, from, CUDA_R_64F, CUSPARSE_ORDER_ROW),
          "describe a table");
    from_.reset(input);
    cusparseDnMatDescr_t output = nullptr;
    check(cusparseCreateDnMat(&output, size, columns, columns, to, CUDA_R_64F, CUSPARSE_ORDER_ROW), "describe a table");
    to_.reset(output);

    std::size_t bytes = 0;
    check(cusparseSpMM_bufferSize(handle, as_stored, as_stored, &keep_product, sparse, input, &drop_previous, output,
                                  CUDA_R_64F, repeatable, &bytes),
          "plan a sparse product");
    DeviceArray<double>(session, bytes / sizeof(double) + 1).swap(workspace_);
    // cuSPARSE does not promise to leave the output unread, and zero times a NaN is not zero.
    session.fill(to, 0, sizeof(double) * size * columns);
}

void SparseProduct::queue() {
    check(cusparseSpMM(session_.sparse(), as_stored, as_stored, &keep_product, matrix_.get(), from_.get(),
                       &drop_previous, to_.get(), CUDA_R_64F, repeatable, workspace_.data()),
          "multiply by a sparse matrix");
}

ColumnSums::ColumnSums(Session& session, std::uint32_t rows, std::uint32_t columns)
    : session_(session),
      rows_(rows),
      columns_(columns),
      ones_(session, std::vector<double>(Strips{rows, columns, nullptr}.count(), 1)),
      sums_(session, ones_.size() * 2 * columns) {}

void ColumnSums::queue(int how_many, double* totals) {
    // To cuBLAS, which stores a column at a time, each strip is a column.
    const int columns = as_count(columns_);
    check(cublasDgemv(session_.dense(), CUBLAS_OP_N, how_many * columns, as_count(ones_.size()), &keep_product,
                      sums_.data(), 2 * columns, ones_.data(), 1, &drop_previous, totals, 1),
          "sum columns");
}

}  // namespace sinew::gpu
