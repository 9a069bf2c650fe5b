// Building sparse matrices a row at a time.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/backend.hpp"

namespace sinew {

/// The columns and values of one row, in any order.
using SparseEntries = std::vector<std::pair<std::uint32_t, double>>;

/// Adds the entries as a row, with those of one column summed, and clears them.
void append_row(SparseEntries& entries, SparseRows& sparse);

/// To within rounding. The matrix is square.
bool equals_its_transpose(const SparseRows& matrix);

}  // namespace sinew
