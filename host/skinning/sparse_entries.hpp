// Building sparse matrices a row at a time.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/arguments.hpp"

namespace sinew {

/// Appends an entry to the open row, or adds to its last entry if that is in the same column.
inline void accumulate_entry(SparseRows& rows, std::uint32_t column, double value) {
    if (rows.indices.size() > rows.starts.back() && rows.indices.back() == column) {
        rows.values.back() += value;
        return;
    }
    rows.indices.push_back(column);
    rows.values.push_back(value);
}

inline void end_row(SparseRows& rows) {
    rows.starts.push_back(static_cast<std::uint32_t>(rows.indices.size()));
}

/// The columns and values of one row, in any order.
using SparseEntries = std::vector<std::pair<std::uint32_t, double>>;

/// Adds the entries as a row, with those of one column summed, and clears them.
void append_row(SparseEntries& entries, SparseRows& sparse);

/// To within rounding. The matrix is square.
bool equals_its_transpose(const SparseRows& matrix);

}  // namespace sinew
