#include "tests/kernels/problems.hpp"

#include <algorithm>
#include <map>
#include <numbers>

#include "kernels/bit_grid.hpp"

namespace sinew::problems {

Shape& Shape::add_patch(int across, int up, const std::function<Vec3(float, float)>& place) {
    const auto row = static_cast<std::uint32_t>(across + 1);
    for (int v = 0; v <= up; ++v) {
        for (int u = 0; u <= across; ++u) {
            const auto at = static_cast<std::uint32_t>(points.size());
            points.push_back(place(static_cast<float>(u) / across, static_cast<float>(v) / up));
            if (u == across || v == up) continue;
            triangles.push_back({at, at + 1, at + row + 1});
            triangles.push_back({at, at + row + 1, at + row});
        }
    }
    return *this;
}

Shape& Shape::add_ellipsoid(Vec3 centre, Vec3 radii, int rings) {
    return add_patch(2 * rings, rings, [&](float u, float v) {
        const float round = 2 * std::numbers::pi_v<float> * u, down = std::numbers::pi_v<float> * v;
        return centre + Vec3{radii.x * std::sin(down) * std::cos(round), radii.y * std::cos(down),
                             radii.z * std::sin(down) * std::sin(round)};
    });
}

Shape& Shape::add_box(Vec3 low, Vec3 high) {
    const auto inside = [&](float x, float y, float z) {
        return Vec3{std::lerp(low.x, high.x, x), std::lerp(low.y, high.y, y), std::lerp(low.z, high.z, z)};
    };
    for (const float side : {0.0F, 1.0F}) {
        add_patch(1, 1, [&](float u, float v) { return inside(side, u, v); });
        add_patch(1, 1, [&](float u, float v) { return inside(v, side, u); });
        add_patch(1, 1, [&](float u, float v) { return inside(u, v, side); });
    }
    return *this;
}

Shape figure(int triangles) {
    const auto rings = static_cast<int>(std::lround(std::sqrt(triangles / 24.0)));
    Shape shape;
    shape.add_ellipsoid({0.5F, 0.6F, 0.5F}, {0.11F, 0.2F, 0.07F}, rings);
    shape.add_ellipsoid({0.5F, 0.86F, 0.5F}, {0.07F, 0.09F, 0.07F}, rings);
    for (const float side : {-1.0F, 1.0F}) {
        shape.add_ellipsoid({0.5F + side * 0.23F, 0.72F, 0.5F}, {0.22F, 0.04F, 0.04F}, rings);
        shape.add_ellipsoid({0.5F + side * 0.07F, 0.29F, 0.5F}, {0.045F, 0.24F, 0.05F}, rings);
    }
    return shape;
}

Shape random_triangles(int count, float side, std::uint64_t seed) {
    Random generator(seed);
    Shape shape;
    for (std::uint32_t t = 0; t < static_cast<std::uint32_t>(count); ++t) {
        const Vec3 middle = generator.point(0, side);
        const float reach = side / static_cast<float>(1 << t % 8);
        for (int k = 0; k < 3; ++k) shape.points.push_back(middle + generator.point(-reach, reach));
        shape.triangles.push_back({3 * t, 3 * t + 1, 3 * t + 2});
    }
    return shape;
}

std::vector<std::uint32_t> cells_where(const Grid& grid, const std::function<bool(Cell)>& test) {
    std::vector<std::uint32_t> cells;
    for (std::uint32_t index = 0; index < cell_count(grid); ++index) {
        const Cell cell = cell_at(grid, index);
        if (is_inner(grid, cell) && test(cell)) cells.push_back(index);
    }
    return cells;
}

std::vector<Seed> random_seeds(std::size_t voxels, std::uint32_t sources, int each, std::uint64_t seed) {
    Random generator(seed);
    std::vector<Seed> seeds(std::size_t{sources} * each);
    for (std::size_t k = 0; k < seeds.size(); ++k) {
        seeds[k] = {generator.below(voxels), static_cast<std::uint16_t>(k % sources),
                    static_cast<std::uint16_t>(generator.below(40))};
    }
    return seeds;
}

void add_row(SparseRows& rows, const std::vector<std::pair<std::uint32_t, double>>& entries) {
    std::map<std::uint32_t, double> sums;
    for (const auto& [column, value] : entries) sums[column] += value;
    for (const auto& [column, value] : sums) {
        rows.indices.push_back(column);
        rows.values.push_back(value);
    }
    rows.starts.push_back(static_cast<std::uint32_t>(rows.indices.size()));
}

LinearSystem heated_tube(std::uint32_t around, std::uint32_t along, std::uint32_t joints) {
    LinearSystem system{{around * along}, {joints}};
    for (std::uint32_t node = 0; node < around * along; ++node) {
        const std::uint32_t ring = node / around;
        const double heat = 0.05 + 0.01 * (node % 7);
        std::vector<std::pair<std::uint32_t, double>> row{{node, heat}};
        const auto link = [&](std::uint32_t other) {
            const double conductance = 0.3 + 0.2 * ((node + other) % 5);
            row.front().second += conductance;
            row.emplace_back(other, -conductance);
        };
        link(ring * around + (node + 1) % around);
        link(ring * around + (node + around - 1) % around);
        if (ring > 0) link(node - around);
        if (ring + 1 < along) link(node + around);
        add_row(system.matrix, row);
        add_row(system.right_sides, {{ring * joints / along, heat}});
    }
    return system;
}

LinearSystem bent_rod(std::uint32_t nodes, std::uint32_t joints) {
    const std::uint32_t span = nodes / (joints - 1) + 1, last = span * (joints - 1);
    LinearSystem system{{last + 1 - joints}, {joints}};
    constexpr double curvature[3] = {1, -2, 1};
    for (std::uint32_t point = 1; point < last; ++point) {
        if (point % span == 0) continue;
        std::vector<std::pair<std::uint32_t, double>> row, side;
        for (std::uint32_t bend = std::max(point - 1, 1U); bend <= std::min(point + 1, last - 1); ++bend) {
            for (std::uint32_t other = bend - 1; other <= bend + 1; ++other) {
                const double entry = curvature[point + 1 - bend] * curvature[other + 1 - bend];
                if (other % span == 0) {
                    side.emplace_back(other / span, -entry);
                } else {
                    row.emplace_back(other - other / span - 1, entry);
                }
            }
        }
        add_row(system.matrix, row);
        add_row(system.right_sides, side);
    }
    return system;
}

std::vector<Blend> random_blends(std::size_t count, std::uint32_t rows, std::uint64_t seed) {
    Random generator(seed);
    std::vector<Blend> blends(count);
    for (std::size_t k = 0; k < count; ++k) {
        const auto row = static_cast<std::uint32_t>(k * rows / count);
        const float a = generator.between(0, 1), b = generator.between(0, 1 - a);
        blends[k] = {{row, (row + 1) % rows, (row + generator.below(20)) % rows}, {a, b, 1 - a - b}};
    }
    return blends;
}

Weights banded_weights(const std::vector<Vec3>& points, std::uint32_t joints, int influences) {
    Weights weights{influences};
    for (const Vec3 point : points) {
        const auto band = static_cast<std::uint32_t>(point.y * static_cast<float>(joints));
        for (int k = 0; k < influences; ++k) {
            weights.joints.push_back(static_cast<std::uint16_t>((band + k) % joints));
            weights.values.push_back(2.0F * static_cast<float>(influences - k) / (influences * (influences + 1)));
        }
    }
    return weights;
}

std::vector<Affine> random_poses(std::size_t count, std::uint64_t seed) {
    Random generator(seed);
    std::vector<Affine> poses(count);
    for (Affine& pose : poses) {
        const float angle = generator.between(-1, 1), c = std::cos(angle), s = std::sin(angle);
        pose = {{c, s, 0}, {-s, c, 0}, {0, 0, 1}, generator.point(-0.1F, 0.1F)};
    }
    return poses;
}

}  // namespace sinew::problems
