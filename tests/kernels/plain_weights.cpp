#include <algorithm>
#include <numeric>

#include "tests/kernels/plain.hpp"

namespace sinew::plain {
namespace {

using Column = std::vector<double>;

double inner(const Column& a, const Column& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

double row_times(const SparseRows& matrix, std::size_t row, const Column& x) {
    double sum = 0;
    for (auto k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) sum += matrix.values[k] * x[matrix.indices[k]];
    return sum;
}

double entry(const SparseRows& matrix, std::size_t row, std::size_t column) {
    for (auto k = matrix.starts[row]; k < matrix.starts[row + 1]; ++k) {
        if (matrix.indices[k] == column) return matrix.values[k];
    }
    return 0;
}

Column conjugate_gradients(const LinearSystem& system, Column residual) {
    Column x(residual.size()), direction = residual, product(x.size());
    double size = inner(residual, residual);
    for (const double limit = size * system.tolerance * system.tolerance; size > limit;) {
        for (std::size_t i = 0; i < x.size(); ++i) product[i] = row_times(system.matrix, i, direction);
        const double step = size / inner(direction, product), before = size;
        for (std::size_t i = 0; i < x.size(); ++i) {
            x[i] += step * direction[i];
            residual[i] -= step * product[i];
        }
        size = inner(residual, residual);
        for (std::size_t i = 0; i < x.size(); ++i) direction[i] = residual[i] + size / before * direction[i];
    }
    return x;
}

Column over_relaxation(const LinearSystem& system, const Column& side) {
    Column x(side.size()), steps(x.size());
    for (std::size_t i = 0; i < x.size(); ++i) steps[i] = 1.8 / entry(system.matrix, i, i);
    for (double first = 0, moved = 1; moved > first * system.tolerance * system.tolerance;) {
        moved = 0;
        for (std::size_t i = 0; i < x.size(); ++i) {
            const double next = std::clamp(x[i] + steps[i] * (side[i] - row_times(system.matrix, i, x)),
                                           system.bounds->lower, system.bounds->upper);
            moved += (next - x[i]) * (next - x[i]);
            x[i] = next;
        }
        if (first == 0) first = moved;
    }
    return x;
}

/// The sum of `moved(joint)` over a vertex's joints, by weight.
template <typename Moved>
Vec3 by_weight(const Weights& weights, std::size_t vertex, const Moved& moved) {
    Vec3 sum;
    for (std::size_t k = vertex * weights.influences; k < (vertex + 1) * weights.influences; ++k) {
        sum += moved(weights.joints[k]) * weights.values[k];
    }
    return sum;
}

}  // namespace

std::vector<float> solve(const LinearSystem& system) {
    const std::size_t rows = system.matrix.columns, columns = system.right_sides.columns;
    std::vector<float> table(rows * columns);
    for (std::size_t column = 0; column < columns; ++column) {
        Column side(rows);
        for (std::size_t row = 0; row < rows; ++row) side[row] = entry(system.right_sides, row, column);
        const Column x = system.bounds ? over_relaxation(system, side) : conjugate_gradients(system, side);
        for (std::size_t row = 0; row < rows; ++row) table[row * columns + column] = static_cast<float>(x[row]);
    }
    return table;
}

Weights strongest(std::span<const float> table, std::uint32_t columns, std::span<const Blend> blends, int influences) {
    Weights weights{influences};
    std::vector<std::pair<float, std::uint16_t>> ranked;  // Negated, so that the strongest sorts first.
    for (const Blend& blend : blends) {
        ranked.assign(std::max<std::size_t>(columns, influences + 1), {0.0F, 0});
        for (std::uint32_t column = 0; column < columns; ++column) {
            for (int k = 0; k < 3; ++k)
                ranked[column].first -= table[blend.rows[k] * columns + column] * blend.barycentric[k];
            ranked[column].second = static_cast<std::uint16_t>(column);
        }
        std::partial_sort(ranked.begin(), ranked.begin() + influences + 1, ranked.end());
        const auto above = [&](int k) {
            return std::max(std::min(ranked[influences].first, 0.0F) - ranked[k].first, 0.0F);
        };
        float total = 0;
        for (int k = 0; k < influences; ++k) total += above(k);
        for (int k = 0; k < influences; ++k) {
            weights.values.push_back(total > 0 ? above(k) / total : static_cast<float>(k == 0));
            weights.joints.push_back(weights.values.back() > 0 ? ranked[k].second : 0);
        }
    }
    return weights;
}

std::vector<Vec3> skin(std::span<const Vec3> points, const Weights& weights, std::span<const Affine> poses,
                       std::uint32_t joints) {
    std::vector<Vec3> posed;
    posed.reserve(poses.size() / joints * points.size());
    for (std::size_t first = 0; first < poses.size(); first += joints) {
        for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
            posed.push_back(
                by_weight(weights, vertex, [&](int joint) { return map_point(poses[first + joint], points[vertex]); }));
        }
    }
    return posed;
}

std::vector<Distortion> distortion(const problems::Shape& shape, const Weights& weights, std::span<const Affine> poses,
                                   std::uint32_t joints) {
    std::vector<Distortion> results;
    const std::vector<Vec3>& rest = shape.points;
    for (std::size_t first = 0; first < poses.size(); first += joints) {
        const std::vector<Vec3> posed = skin(rest, weights, poses.subspan(first, joints), joints);
        Distortion& result = results.emplace_back(Distortion{0, 0, INFINITY});
        float total = 0;
        for (const auto [a, b, c] : shape.triangles) {
            const float area = length(cross(rest[b] - rest[a], rest[c] - rest[a])) / 2;
            if (!(area > 0)) continue;
            total += area;
            float strain = 0;
            Vec3 turned_ab, turned_ac;
            for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
                const float ratio = distance(posed[from], posed[to]) / distance(rest[from], rest[to]);
                strain += std::abs(ratio - 1) / 3;
                result.most_stretch = std::max(result.most_stretch, ratio);
                result.most_squash = std::min(result.most_squash, ratio);
                const auto turned = [&, vertex = from](Vec3 edge) {
                    return by_weight(weights, vertex,
                                     [&](int joint) { return map_vector(poses[first + joint], edge); });
                };
                turned_ab += turned(rest[b] - rest[a]);
                turned_ac += turned(rest[c] - rest[a]);
            }
            result.mean_strain += (strain - result.mean_strain) * area / total;
            result.flipped += dot(cross(posed[b] - posed[a], posed[c] - posed[a]), cross(turned_ab, turned_ac)) < 0;
        }
    }
    return results;
}

}  // namespace sinew::plain
