// Affine maps in double precision: a chain of nodes under a 0.01 scale loses too much in floats.
#pragma once

#include <array>

#include "kernels/vec_math.hpp"

namespace sinew {

struct NodeMatrix {
    using Column = std::array<double, 3>;
    std::array<Column, 4> columns{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}};  ///< The axes, then the origin.

    bool operator==(const NodeMatrix&) const = default;

    [[nodiscard]] Vec3 point(Vec3 p) const { return apply(p, 1); }
    [[nodiscard]] Vec3 vector(Vec3 v) const { return apply(v, 0); }

private:
    [[nodiscard]] Vec3 apply(Vec3 v, double w) const {
        const auto row = [&](int r) {
            return static_cast<float>(columns[0][r] * v.x + columns[1][r] * v.y + columns[2][r] * v.z +
                                      columns[3][r] * w);
        };
        return {row(0), row(1), row(2)};
    }
};

/// A scale, then a rotation, then a translation, as a glTF node holds them.
struct NodePose {
    std::array<double, 3> translation{0, 0, 0};
    std::array<double, 4> rotation{0, 0, 0, 1};
    std::array<double, 3> scale{1, 1, 1};
};

NodeMatrix matrix_of(const NodePose& pose);

NodeMatrix matrix_of(const Affine& map);
Affine affine_of(const NodeMatrix& matrix);

/// Shear is lost, and a mirror becomes a negative X scale.
NodePose pose_of(const NodeMatrix& matrix);

/// From 16 numbers, column by column.
template <typename Number>
NodeMatrix matrix_of(const Number* numbers) {
    NodeMatrix matrix;
    for (int k = 0; k < 12; ++k) matrix.columns[k / 3][k % 3] = numbers[k / 3 * 4 + k % 3];
    return matrix;
}

/// `b`, then `a`.
NodeMatrix operator*(const NodeMatrix& a, const NodeMatrix& b);
double determinant(const NodeMatrix& matrix);
bool is_invertible(const NodeMatrix& matrix);

/// The identity if there is no inverse.
NodeMatrix inverse(const NodeMatrix& matrix);

/// What `matrix` does to normals, up to a positive factor.
NodeMatrix normal_matrix(const NodeMatrix& matrix);

/// Whether the two agree, for a model that reaches `size` from the origin. The tolerance is relative, and its default
/// is how well exporters' bind matrices agree with their nodes.
bool nearly_equal(const NodeMatrix& a, const NodeMatrix& b, double size, double tolerance = 2e-5);

}  // namespace sinew
