// Sparse systems on the device, whether they were sent or assembled there.
#pragma once

#include "kernels/arguments.hpp"
#include "kernels/gpu/device_array.hpp"

namespace sinew::gpu {

struct SparseView {
    const std::uint32_t *starts, *indices;
    const double* values;

    __device__ double entry(std::uint32_t row, std::uint32_t column) const {
        for (std::uint32_t k = starts[row]; k < starts[row + 1]; ++k) {
            if (indices[k] == column) return values[k];
        }
        return 0;
    }
};

struct DeviceSparse {
    DeviceArray<std::uint32_t> starts, indices;
    DeviceArray<double> values;
    bool has_room = false;  ///< Whether the arrays may be longer than the entries, which only the device has counted.

    DeviceSparse(Session& session, const SparseRows& sparse)
        : starts(session, sparse.starts), indices(session, sparse.indices), values(session, sparse.values) {}

    /// Unwritten.
    DeviceSparse(Session& session, std::size_t rows, std::size_t most_entries)
        : starts(session, rows + 1), indices(session, most_entries), values(session, most_entries), has_room(true) {}

    [[nodiscard]] std::uint32_t rows() const { return static_cast<std::uint32_t>(starts.size() - 1); }
    [[nodiscard]] SparseView view() const { return {starts.data(), indices.data(), values.data()}; }

    /// Waits, unless the host knows.
    [[nodiscard]] std::size_t count_entries(Session& session) const {
        if (!has_room) return values.size();
        std::uint32_t count = 0;
        session.fetch(&count, starts.data() + rows(), sizeof count);
        session.wait();
        return count;
    }
};

/// A `LinearSystem` without bounds. A row of `sides` may be in any order, and its entries beyond `columns` are ignored.
struct DeviceSystem {
    DeviceSparse matrix, sides;
    std::uint32_t columns;
    double tolerance = LinearSystem{}.tolerance;
};

}  // namespace sinew::gpu
