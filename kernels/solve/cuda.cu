#include "kernels/fixed_point.hpp"
#include "kernels/gpu/gpu_kernels.hpp"
#include "kernels/gpu/launch.hpp"
#include "kernels/solve/ranking.hpp"

namespace sinew::gpu {
namespace {

/// Above this, a column is too long for one block, and the whole card works on each product. No graph that is
/// coarsened by default has so many nodes.
constexpr std::uint32_t most_block_rows = 16'384;

__device__ void spread_rows(std::size_t rows, const SparseView& sparse, std::uint32_t columns, double* table) {
    for (std::size_t row = first_item(); row < rows; row += item_stride()) {
        for (std::uint32_t k = sparse.starts[row]; k < sparse.starts[row + 1]; ++k) {
            if (sparse.indices[k] < columns) table[row * columns + sparse.indices[k]] = sparse.values[k];
        }
    }
}

/// Which of 32 values are not zero, and where the first of those lies in the list of all such.
struct NonzeroRun {
    std::uint32_t mask, first;
};

__device__ void unpack_values(std::size_t count, const NonzeroRun* runs, const float* nonzero, float* values) {
    for (std::size_t k = first_item(); k < count; k += item_stride()) {
        const NonzeroRun run = runs[k / 32];
        const std::uint32_t bit = 1U << k % 32;
        values[k] = (run.mask & bit) == 0 ? 0 : nonzero[run.first + __popc(run.mask & (bit - 1))];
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

DeviceArray<double> dense_table(Session& session, const DeviceSparse& sparse, std::uint32_t columns) {
    auto table = zeros<double>(session, std::size_t{sparse.rows()} * columns);
    launch_each<spread_rows>(session, sparse.rows(), sparse.view(), columns, table.data());
    return table;
}

std::unique_ptr<DeviceTable> unwritten_table(Session& session, std::uint32_t rows, std::uint32_t columns) {
    return std::make_unique<DeviceTable>(rows, columns, DeviceArray<float>(session, std::size_t{rows} * columns));
}

void round_into(Session& session, const DeviceArray<double>& exact, DeviceTable& table) {
    launch_each<round_to_floats>(session, exact.size(), exact.data(), table.values.data());
}

}  // namespace

std::unique_ptr<DeviceTable> solve(Session& session, const DeviceSystem& system) {
    auto table = unwritten_table(session, system.matrix.rows(), system.columns);
    if (table->values.size() == 0) return table;
    if (table->rows <= most_block_rows) {
        solve_in_blocks(session, system, *table);
    } else {
        round_into(session, conjugate_gradients(session, system, dense_table(session, system.sides, system.columns)),
                   *table);
    }
    return table;
}

std::unique_ptr<DeviceTable> solve(Session& session, const LinearSystem& system) {
    const std::uint32_t columns = system.right_sides.columns;
    DeviceSparse sides(session, system.right_sides);
    if (!system.bounds) {
        DeviceSparse matrix(session, system.matrix);
        return solve(session, DeviceSystem{std::move(matrix), std::move(sides), columns, system.tolerance});
    }
    auto table = unwritten_table(session, system.matrix.columns, columns);
    if (table->values.size() > 0)
        round_into(session, descend(session, system, dense_table(session, sides, columns)), *table);
    return table;
}

// A row of weights is zero in all but a few columns, so only those are sent.
std::unique_ptr<DeviceTable> adopt(Session& session, std::span<const float> values, std::uint32_t columns) {
    std::vector<NonzeroRun> runs((as_count(values.size()) + std::size_t{31}) / 32);
    std::vector<float> nonzero(values.size());
    std::uint32_t count = 0;
    for (std::size_t k = 0; k < values.size(); ++k) {
        if (k % 32 == 0) runs[k / 32].first = count;
        const std::uint32_t kept = bits_of(values[k]) != 0 ? 1 : 0;
        runs[k / 32].mask |= kept << k % 32;
        nonzero[count] = values[k];
        count += kept;
    }
    auto table = unwritten_table(session, static_cast<std::uint32_t>(values.size() / columns), columns);
    const DeviceArray<NonzeroRun> sent_runs(session, runs);
    const DeviceArray<float> sent(session, std::span<const float>(nonzero.data(), count));
    launch_each<unpack_values>(session, values.size(), sent_runs.data(), sent.data(), table->values.data());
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
