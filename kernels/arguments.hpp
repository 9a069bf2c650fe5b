// The plain values that the calls of `Backend` take and return.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace sinew {

/// A voxel at which the paths of one source begin, and what they have cost by then.
struct Seed {
    std::uint32_t voxel = 0;
    std::uint16_t source = 0;
    std::uint16_t cost = 0;
};

/// Compressed sparse rows, with the columns of each row ascending.
struct SparseRows {
    std::uint32_t columns = 0;
    std::vector<std::uint32_t> starts{0};  ///< rows + 1
    std::vector<std::uint32_t> indices;
    std::vector<double> values;
};

/// Limits on every entry of a solution. Either may be infinite.
struct Bounds {
    double lower = 0, upper = 1;
};

/// A X = B, for every column of B at once. With bounds, each column x is instead the least of x·Ax / 2 - b·x within
/// them. A value that is fixed is left out of A, and its pull on the others is part of B.
struct LinearSystem {
    SparseRows matrix;       ///< Symmetric and positive definite, with both triangles stored.
    SparseRows right_sides;  ///< One column a joint.
    std::optional<Bounds> bounds;

    /// Where an iterative solver stops: a column's residual over its right side, each scaled by A's rows. The default
    /// converges even on a small component that is weakly coupled. With bounds, 1e-7 is enough for weights, and
    /// quicker.
    double tolerance = 1e-11;
};

/// A vertex of a fine mesh, as a barycentric blend of three rows of a solution.
struct Blend {
    std::uint32_t rows[3] = {};
    float barycentric[3] = {};
};

}  // namespace sinew
