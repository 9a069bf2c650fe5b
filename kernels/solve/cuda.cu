#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/solve/ranking.hpp"

namespace sinew::gpu {
namespace {

/// Above this, a column is too long for one block, and the whole card works on each product. No graph that is
/// coarsened by default has so many nodes.
constexpr std::uint32_t most_block_rows = 16'384;

__device__ void spread_rows(std::size_t rows, const std::uint32_t* starts, const std::uint32_t* indices,
                            const double* values, std::uint32_t columns, double* table) {
    for (std::size_t row = first_item(); row < rows; row += item_stride()) {
        for (std::uint32_t k = starts[row]; k < starts[row + 1]; ++k) table[row * columns + indices[k]] = values[k];
    }
}

__device__ void round_to_floats(std::size_t count, const double* exact, float* rounded) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) rounded[k] = static_cast<float>(exact[k]);
}

template <int places>
__device__ void cut_blends(std::size_t count, const Blend* blends, const float* table, std::uint32_t columns,
                           int influences, std::uint16_t* joints, float* weights) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        rank_columns<places>(BlendRows(table, columns, blends[k]), columns)
            .cut(influences, joints + k * influences, weights + k * influences);
    }
}

DeviceArray<double> dense_table(Session& session, const SparseRows& sparse) {
    const std::size_t rows = sparse.starts.size() - 1;
    const DeviceArray<std::uint32_t> starts(session, sparse.starts), indices(session, sparse.indices);
    const DeviceArray<double> values(session, sparse.values);
    auto table = zeros<double>(session, rows * sparse.columns);
    launch_each<spread_rows>(session, rows, starts.data(), indices.data(), values.data(), sparse.columns, table.data());
    return table;
}

}  // namespace

std::unique_ptr<DeviceTable> solve(Session& session, const LinearSystem& system) {
    const std::uint32_t rows = system.matrix.columns, columns = system.right_sides.columns;
    auto table = std::make_unique<DeviceTable>(rows, columns, DeviceArray<float>(session, std::size_t{rows} * columns));
    if (table->values.size() == 0) return table;
    if (!system.bounds && rows <= most_block_rows) {
        solve_in_blocks(session, system, *table);
        return table;
    }
    const auto method = system.bounds ? descend : conjugate_gradients;
    const DeviceArray<double> exact = method(session, system, dense_table(session, system.right_sides));
    launch_each<round_to_floats>(session, exact.size(), exact.data(), table->values.data());
    return table;
}

DeviceWeights cut_to_strongest(Session& session, const DeviceTable& table, const DeviceArray<Blend>& blends,
                               int influences) {
    DeviceArray<std::uint16_t> joints(session, blends.size() * influences);
    DeviceArray<float> weights(session, joints.size());
    if (influences < common_slots) {
        launch_each<cut_blends<common_slots>>(session, blends.size(), blends.data(), table.values.data(), table.columns,
                                              influences, joints.data(), weights.data());
    } else {
        launch_each<cut_blends<max_places>>(session, blends.size(), blends.data(), table.values.data(), table.columns,
                                            influences, joints.data(), weights.data());
    }
    return {influences, std::move(joints), std::move(weights)};
}

}  // namespace sinew::gpu
