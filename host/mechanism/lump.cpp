#include "mechanism/lump.hpp"

#include <numbers>
#include <tuple>

#include "core/rotation.hpp"
#include "surface/surface_samples.hpp"

namespace sinew::machine {
namespace {

/// Sums of area, and of its first and second moments.
class Moments {
public:
    void add(Vec3 point, double area) {
        const std::array<double, 3> p{point.x, point.y, point.z};
        area_ += area;
        for (int k = 0; k < 9; ++k) second_[k / 3][k % 3] += area * p[k / 3] * p[k % 3];
        for (int k = 0; k < 3; ++k) first_[k] += area * p[k];
    }

    [[nodiscard]] Spread spread() const {
        Spread spread;
        if (area_ <= 0) return spread;
        spread.area = static_cast<float>(area_);
        spread.centre = narrowed({first_[0] / area_, first_[1] / area_, first_[2] / area_});
        Matrix m{}, axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
        for (int k = 0; k < 9; ++k) {
            m[k / 3][k % 3] = (second_[k / 3][k % 3] - first_[k / 3] * first_[k % 3] / area_) / area_;
        }
        // Jacobi's rotations: six sweeps are plenty for three dimensions.
        for (int step = 0; step < 18; ++step) {
            const int p = step % 3, q = (p + 1) % 3;
            // The lesser of the two turns that would do: the other swaps axes, and may never settle.
            const double angle = std::remainder(std::atan2(2 * m[p][q], m[p][p] - m[q][q]), std::numbers::pi) / 2;
            const auto turn = [c = std::cos(angle), s = std::sin(angle)](double& a, double& b) {
                std::tie(a, b) = std::pair(c * a + s * b, c * b - s * a);
            };
            for (int k = 0; k < 3; ++k) turn(m[p][k], m[q][k]);
            for (int k = 0; k < 3; ++k) turn(m[k][p], m[k][q]);
            for (int k = 0; k < 3; ++k) turn(axes[p][k], axes[q][k]);
        }
        std::array order{0, 1, 2};
        for (const int k : {0, 1, 0}) {
            if (m[order[k]][order[k]] < m[order[k + 1]][order[k + 1]]) std::swap(order[k], order[k + 1]);
        }
        for (int k = 0; k < 3; ++k) {
            spread.axes[k] = narrowed(axes[order[k]]);
            spread.widths[k] = static_cast<float>(std::sqrt(std::max(m[order[k]][order[k]], 0.0)));
        }
        return spread;
    }

private:
    using Matrix = std::array<std::array<double, 3>, 3>;
    static Vec3 narrowed(std::array<double, 3> v) {
        return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
    }

    double area_ = 0;
    std::array<double, 3> first_{};
    Matrix second_{};
};

}  // namespace

Lump make_lump(std::vector<Vec3> corners, std::size_t spots) {
    Lump lump;
    Moments moments;
    std::vector<Triangle> triangles;
    for (std::uint32_t k = 0; k < corners.size(); k += 3) {
        triangles.push_back({k, k + 1, k + 2});
        const float area = length(cross(corners[k + 1] - corners[k], corners[k + 2] - corners[k])) / 2;
        // The middles of its sides give a triangle's second moments exactly.
        for (std::uint32_t side = 0; side < 3; ++side) {
            moments.add(lerp(corners[k + side], corners[k + (side + 1) % 3], 0.5F), area / 3);
            lump.box.add(corners[k + side]);
        }
    }
    static_cast<Spread&>(lump) = moments.spread();
    if (lump.area > 0) {
        const std::vector<SurfaceSample> samples = sample_surface(corners, triangles, lump.area, spots);
        for (const auto& [point, normal] : samples) {
            lump.spots.push_back({point, normal, lump.area / static_cast<float>(samples.size())});
        }
    }
    lump.tree = Bvh(corners, triangles);
    lump.corners = std::move(corners);
    return lump;
}

Spread spread_of(std::span<const Spot> spots) {
    Moments moments;
    for (const Spot& spot : spots) moments.add(spot.point, spot.area);
    return moments.spread();
}

Interval extent(std::span<const Vec3> points, Vec3 direction) {
    Interval range;
    for (const Vec3 point : points) {
        range = {std::min(range.low, dot(point, direction)), std::max(range.high, dot(point, direction))};
    }
    return range;
}

Interval bulk(std::span<const Spot> spots, Vec3 direction, float trimmed) {
    if (spots.empty()) return {0, 0};
    std::vector<float> places(spots.size());
    std::ranges::transform(spots, places.begin(), [&](const Spot& spot) { return dot(spot.point, direction); });
    std::ranges::sort(places);
    const auto skipped = static_cast<std::size_t>(trimmed * static_cast<float>(places.size()));
    return {places[skipped], places[places.size() - 1 - skipped]};
}

Disc disc_of(std::span<const Vec3> points, Vec3 axis) {
    constexpr int directions = 12;
    const Vec3 u = perpendicular(axis), v = cross(axis, u);
    std::array<Vec3, directions> ways;
    std::array<Interval, directions> reaches;
    const Interval along = extent(points, axis);
    Disc disc{.centre = axis * along.middle(), .axis = axis, .width = along.size()};
    for (int k = 0; k < directions; ++k) {
        const float angle = pi * static_cast<float>(k) / directions;
        ways[k] = u * std::cos(angle) + v * std::sin(angle);
        reaches[k] = extent(points, ways[k]);
        disc.centre += ways[k] * (reaches[k].middle() * 2 / directions);
    }
    float least = Box::far;
    for (int k = 0; k < directions; ++k) {
        const float at = dot(disc.centre, ways[k]);
        least = std::min({least, reaches[k].high - at, at - reaches[k].low});
        disc.radius = std::max({disc.radius, reaches[k].high - at, at - reaches[k].low});
    }
    disc.roundness = disc.radius > 0 ? least / disc.radius : 0;
    return disc;
}

bool maps_onto_itself(const Lump& lump, const Affine& map, float reach) {
    constexpr std::size_t tried = 150, forgiven = 15;
    std::size_t strays = 0;
    for (std::size_t k = 0; k < tried && strays <= forgiven && !lump.spots.empty(); ++k) {
        strays += lump.tree.nearest(map_point(map, lump.spots[k * lump.spots.size() / tried].point), reach) ? 0 : 1;
    }
    return strays <= forgiven;
}

Affine turn_about(Vec3 pivot, Vec3 axis, float angle) {
    const Quat turn = rotation_about(axis, angle);
    return rotation_about_point(turn, pivot);
}

float distance_from_line(Vec3 point, Vec3 pivot, Vec3 axis) {
    return length(cross(point - pivot, axis));
}

Box grown(Box box, float margin) {
    return {box.low - Vec3{margin, margin, margin}, box.high + Vec3{margin, margin, margin}};
}

bool overlap(const Box& a, const Box& b) {
    const Vec3 size = lowest(a.high, b.high) - highest(a.low, b.low);
    return size.x >= 0 && size.y >= 0 && size.z >= 0;
}

Vec3 squared_up(Vec3 direction) {
    constexpr float square = 0.998F;  // The cosine of 3.6 degrees.
    const Vec3 nearest =
        std::ranges::max({along_x, upward, along_z}, {}, [&](Vec3 axis) { return std::abs(dot(axis, direction)); });
    const float cosine = dot(nearest, direction);
    return std::abs(cosine) > square ? nearest : direction * std::copysign(1.0F, cosine);
}

}  // namespace sinew::machine
