#include "skinning/sparse_entries.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {

void append_row(SparseEntries& entries, SparseRows& sparse) {
    std::ranges::stable_sort(entries, {}, &SparseEntries::value_type::first);
    for (const auto& [column, value] : entries) accumulate_entry(sparse, column, value);
    end_row(sparse);
    entries.clear();
}

bool equals_its_transpose(const SparseRows& matrix) {
    constexpr double rounding = 1e-6;  // Of the diagonal: entries may have been summed as floats.
    const auto at = [&](std::uint32_t row, std::uint32_t column) {
        const auto first = matrix.indices.begin(), end = first + matrix.starts[row + 1];
        const auto found = std::lower_bound(first + matrix.starts[row], end, column);
        return found != end && *found == column ? matrix.values[found - first] : 0;
    };
    for (std::uint32_t row = 0; row < matrix.columns; ++row) {
        const double allowed = rounding * std::abs(at(row, row));
        for (std::uint32_t k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
            if (!(std::abs(matrix.values[k] - at(matrix.indices[k], row)) <= allowed)) return false;
        }
    }
    return true;
}

}  // namespace sinew
