// cuBLAS and cuSPARSE. Each call requires what NVIDIA's documentation requires, and relies on nothing that it does not
// promise.
#include <cublas_v2.h>
#include <cusparse.h>

#include <algorithm>

#include "tests/emulator/device_state.hpp"

struct EmulatedBlas {
    cudaStream_t stream = nullptr;
};
struct EmulatedSparse {
    cudaStream_t stream = nullptr;
};
struct EmulatedMatrix {
    std::int64_t rows, columns, entries;
    const std::int32_t *row_indices, *column_indices;
    const double* values;
};
struct EmulatedTable {
    std::int64_t rows, columns, stride;
    double* values;

    [[nodiscard]] std::size_t bytes() const { return sizeof(double) * ((rows - 1) * stride + columns); }
};

namespace {

using namespace sinew::emulator;

cublasStatus_t blas_status(bool failed) {
    return failed ? CUBLAS_STATUS_EXECUTION_FAILED : CUBLAS_STATUS_SUCCESS;
}

cusparseStatus_t sparse_status(bool failed) {
    return failed ? CUSPARSE_STATUS_EXECUTION_FAILED : CUSPARSE_STATUS_SUCCESS;
}

// Both return whether the call failed.
template <typename Handle, typename Object>
bool create(const Call& call, Handle* handle, const Object& object) {
    if (call.fails()) return true;
    *handle = new Object(object);
    ++live_handles();
    return call.fails();
}

template <typename Object>
bool destroy(const Call& call, Object* object) {
    delete object;
    --live_handles();
    return call.fails();
}

EmulatedTable described(std::int64_t rows, std::int64_t columns, std::int64_t stride, const void* values) {
    require(rows > 0 && columns > 0 && stride >= columns, "a row-major table's stride is less than its row");
    return {rows, columns, stride, static_cast<double*>(const_cast<void*>(values))};
}

std::size_t workspace_for(const EmulatedMatrix& a, const EmulatedTable& b, const EmulatedTable& c) {
    require(a.columns == b.rows && a.rows == c.rows && b.columns == c.columns, "a product's shapes do not fit");
    return a.entries + 3;
}

void multiply(double alpha, const EmulatedMatrix& a, const EmulatedTable& b, double beta, const EmulatedTable& c) {
    for (std::int64_t row = 0; row < c.rows; ++row) {
        for (std::int64_t k = 0; k < c.columns; ++k) c.values[row * c.stride + k] *= beta;
    }
    for (std::int64_t entry = 0; entry < a.entries; ++entry) {
        const std::int32_t row = a.row_indices[entry], column = a.column_indices[entry];
        require(row >= (entry > 0 ? a.row_indices[entry - 1] : 0) && row < a.rows, "COO entries are not sorted by row");
        require(column >= 0 && column < a.columns, "a COO entry lies beyond the matrix");
        for (std::int64_t k = 0; k < c.columns; ++k) {
            c.values[row * c.stride + k] += alpha * a.values[entry] * b.values[column * b.stride + k];
        }
    }
}

}  // namespace

const char* cublasGetStatusString(cublasStatus_t) {
    return "injected failure";
}

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    return blas_status(create(Call(__func__), handle, EmulatedBlas{}));
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    return blas_status(destroy(Call(__func__), handle));
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    const Call call(__func__);
    if (!call.fails()) handle->stream = &usable(stream);
    return blas_status(call.fails());
}

cublasStatus_t cublasDgemv(cublasHandle_t handle, cublasOperation_t, int m, int n, const double* alpha, const double* a,
                           int lda, const double* x, int incx, const double* beta, double* y, int incy) {
    const Call call(__func__);
    if (call.fails()) return blas_status(call.fails());
    EmulatedStream& stream = usable(handle->stream);
    require(m > 0 && n > 0 && lda >= m && incx == 1 && incy == 1, "gemv's sizes or strides are not valid");
    // The documentation asks for a whole lda × n array, though the last column's tail is never read.
    require_on_device(&stream, a, sizeof(double) * lda * n);
    require_on_device(&stream, x, sizeof(double) * n);
    require_on_device(&stream, y, sizeof(double) * m);
    require_apart(a, sizeof(double) * lda * n, y, sizeof(double) * m);
    require_apart(x, sizeof(double) * n, y, sizeof(double) * m);
    stream.queue.emplace_back([=, scale = *alpha, kept = *beta] {
        for (int row = 0; row < m; ++row) {
            double sum = 0;
            for (int column = n - 1; column >= 0; --column) sum += a[row + column * lda] * x[column];
            y[row] = scale * sum + (kept == 0 ? 0 : kept * y[row]);
        }
    });
    return CUBLAS_STATUS_SUCCESS;
}

const char* cusparseGetErrorString(cusparseStatus_t) {
    return "injected failure";
}

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
    return sparse_status(create(Call(__func__), handle, EmulatedSparse{}));
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
    return sparse_status(destroy(Call(__func__), handle));
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
    const Call call(__func__);
    if (!call.fails()) handle->stream = &usable(stream);
    return sparse_status(call.fails());
}

cusparseStatus_t cusparseCreateConstCoo(cusparseConstSpMatDescr_t* matrix, std::int64_t rows, std::int64_t columns,
                                        std::int64_t entries, const void* row_indices, const void* column_indices,
                                        const void* values, cusparseIndexType_t, cusparseIndexBase_t, cudaDataType) {
    require(std::max({rows, columns, entries}) <= INT32_MAX && entries <= rows * columns,
            "a matrix's sizes do not fit");
    return sparse_status(
        create(Call(__func__), matrix,
               EmulatedMatrix{rows, columns, entries, static_cast<const std::int32_t*>(row_indices),
                              static_cast<const std::int32_t*>(column_indices), static_cast<const double*>(values)}));
}

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix) {
    return sparse_status(destroy(Call(__func__), matrix));
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* table, std::int64_t rows, std::int64_t columns,
                                     std::int64_t stride, void* values, cudaDataType, cusparseOrder_t) {
    return sparse_status(create(Call(__func__), table, described(rows, columns, stride, values)));
}

cusparseStatus_t cusparseCreateConstDnMat(cusparseConstDnMatDescr_t* table, std::int64_t rows, std::int64_t columns,
                                          std::int64_t stride, const void* values, cudaDataType, cusparseOrder_t) {
    return sparse_status(create(Call(__func__), table, described(rows, columns, stride, values)));
}

cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t table) {
    return sparse_status(destroy(Call(__func__), table));
}

cusparseStatus_t cusparseSpMM_bufferSize(cusparseHandle_t, cusparseOperation_t, cusparseOperation_t, const void*,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, const void*,
                                         cusparseDnMatDescr_t c, cudaDataType, cusparseSpMMAlg_t, std::size_t* bytes) {
    const Call call(__func__);
    if (!call.fails()) *bytes = workspace_for(*a, *b, *c);
    return sparse_status(call.fails());
}

cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t, cusparseOperation_t, const void* alpha,
                              cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, const void* beta,
                              cusparseDnMatDescr_t c, cudaDataType, cusparseSpMMAlg_t, void* workspace) {
    const Call call(__func__);
    if (call.fails()) return sparse_status(call.fails());
    EmulatedStream& stream = usable(handle->stream);
    require_on_device(&stream, workspace, workspace_for(*a, *b, *c));
    require_on_device(&stream, a->row_indices, sizeof(std::int32_t) * a->entries);
    require_on_device(&stream, a->column_indices, sizeof(std::int32_t) * a->entries);
    require_on_device(&stream, a->values, sizeof(double) * a->entries);
    require_on_device(&stream, b->values, b->bytes());
    require_on_device(&stream, c->values, c->bytes());
    require_apart(b->values, b->bytes(), c->values, c->bytes());
    stream.queue.emplace_back([scale = *static_cast<const double*>(alpha), matrix = *a, from = *b,
                               kept = *static_cast<const double*>(beta),
                               to = *c] { multiply(scale, matrix, from, kept, to); });
    return CUSPARSE_STATUS_SUCCESS;
}
