#include "io/gltf/node_matrix.hpp"

#include <algorithm>
#include <cmath>

namespace sinew {
namespace {

using Column = NodeMatrix::Column;

Column cross_columns(const Column& a, const Column& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double dot_columns(const Column& a, const Column& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

double column_length(const Column& a) {
    return std::sqrt(dot_columns(a, a));
}

Column scaled(const Column& a, double factor) {
    return {a[0] * factor, a[1] * factor, a[2] * factor};
}

/// Shepperd's method: of the products of the quaternion's parts, take the row with the largest square.
std::array<double, 4> quaternion_of(const Column& x, const Column& y, const Column& z) {
    const std::array<std::array<double, 4>, 4> products{{
        {1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]},
        {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
        {x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
        {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
    }};
    int best = 3;
    for (int k = 0; k < 3; ++k) best = products[k][k] > products[best][best] ? k : best;
    std::array<double, 4> q = products[best];
    const double size = std::copysign(std::sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]), q[3]);
    for (double& part : q) part /= size;
    return q;
}

}  // namespace

NodeMatrix matrix_of(const NodePose& pose) {
    const auto [x, y, z, w] = pose.rotation;
    const double squared = x * x + y * y + z * z + w * w, s = squared > 0 ? 2 / squared : 0;
    return {{scaled({1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)}, pose.scale[0]),
             scaled({s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)}, pose.scale[1]),
             scaled({s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)}, pose.scale[2]),
             pose.translation}};
}

NodePose pose_of(const NodeMatrix& matrix) {
    const auto& [x, y, z, origin] = matrix.columns;
    NodePose pose{.translation = origin, .scale = {column_length(x), column_length(y), column_length(z)}};
    if (!is_invertible(matrix)) return pose;
    if (determinant(matrix) < 0) pose.scale[0] = -pose.scale[0];
    // Y is kept exactly, because bones run along it.
    const Column along = scaled(y, 1 / pose.scale[1]), across = cross_columns(scaled(x, 1 / pose.scale[0]), along);
    const Column third = scaled(across, 1 / column_length(across));
    pose.rotation = quaternion_of(cross_columns(along, third), along, third);
    return pose;
}

NodeMatrix operator*(const NodeMatrix& a, const NodeMatrix& b) {
    NodeMatrix product;
    for (int c = 0; c < 4; ++c) {
        for (int r = 0; r < 3; ++r) {
            const Column row{a.columns[0][r], a.columns[1][r], a.columns[2][r]};
            product.columns[c][r] = dot_columns(row, b.columns[c]) + (c == 3 ? a.columns[3][r] : 0);
        }
    }
    return product;
}

double determinant(const NodeMatrix& matrix) {
    return dot_columns(matrix.columns[0], cross_columns(matrix.columns[1], matrix.columns[2]));
}

bool is_invertible(const NodeMatrix& matrix) {
    constexpr double least_volume = 1e-36, most_volume = 1e36;  // Beyond these the inverse would not fit a float.
    const double volume = std::abs(determinant(matrix));
    return volume > least_volume && volume < most_volume;
}

NodeMatrix normal_matrix(const NodeMatrix& matrix) {
    const auto& [x, y, z, origin] = matrix.columns;
    const double size = dot_columns(x, x) + dot_columns(y, y) + dot_columns(z, z);
    const double factor = size > 0 ? std::copysign(1 / size, determinant(matrix)) : 0;
    return {{scaled(cross_columns(y, z), factor), scaled(cross_columns(z, x), factor),
             scaled(cross_columns(x, y), factor), Column{}}};
}

NodeMatrix inverse(const NodeMatrix& matrix) {
    NodeMatrix result;
    if (!is_invertible(matrix)) return result;
    const double factor = 1 / determinant(matrix);
    for (int r = 0; r < 3; ++r) {
        const Column row = scaled(cross_columns(matrix.columns[(r + 1) % 3], matrix.columns[(r + 2) % 3]), factor);
        for (int c = 0; c < 3; ++c) result.columns[c][r] = row[c];
        result.columns[3][r] = -dot_columns(row, matrix.columns[3]);
    }
    return result;
}

NodeMatrix matrix_of(const Affine& map) {
    const auto column = [](Vec3 v) { return Column{v.x, v.y, v.z}; };
    return {{column(map.x), column(map.y), column(map.z), column(map.origin)}};
}

Affine affine_of(const NodeMatrix& matrix) {
    return {matrix.vector({1, 0, 0}), matrix.vector({0, 1, 0}), matrix.vector({0, 0, 1}), matrix.point({})};
}

bool nearly_equal(const NodeMatrix& a, const NodeMatrix& b, double size, double tolerance) {
    const double scale =
        std::max({column_length(a.columns[0]), column_length(a.columns[1]), column_length(a.columns[2])});
    for (int k = 0; k < 12; ++k) {
        const double gap = std::abs(a.columns[k / 3][k % 3] - b.columns[k / 3][k % 3]);
        if (!(gap <= tolerance * (k < 9 ? scale : size))) return false;
    }
    return true;
}

}  // namespace sinew
