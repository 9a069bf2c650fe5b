#include "mechanism/rigid_shape.hpp"

#include <Eigen/Eigenvalues>
#include <tuple>

#include "core/rotation.hpp"
#include "surface/surface_samples.hpp"

namespace sinew::mechanism {
namespace {

/// Sums of area, and of its first and second moments.
class Moments {
public:
    void add(Vec3 point, double area) {
        const Eigen::Vector3d p(point.x, point.y, point.z);
        area_ += area;
        first_ += area * p;
        second_.noalias() += area * p * p.transpose();
    }

    [[nodiscard]] PrincipalAxes principal() const {
        if (area_ <= 0) return {};
        const Eigen::Vector3d mean = first_ / area_;
        // The covariance is negated because eigenvalues come in ascending order.
        const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(mean * mean.transpose() - second_ / area_);
        PrincipalAxes result{static_cast<float>(area_), to_vec3(mean)};
        for (int k = 0; k < 3; ++k) {
            result.axes[k] = to_vec3(solver.eigenvectors().col(k));
            result.widths[k] = static_cast<float>(std::sqrt(std::max(-solver.eigenvalues()[k], 0.0)));
        }
        return result;
    }

private:
    static Vec3 to_vec3(const Eigen::Vector3d& v) {
        return {static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
    }

    double area_ = 0;
    Eigen::Vector3d first_ = Eigen::Vector3d::Zero();
    Eigen::Matrix3d second_ = Eigen::Matrix3d::Zero();
};

}  // namespace

RigidShape make_shape(std::vector<Vec3> corners, std::size_t sample_count) {
    RigidShape shape;
    Moments moments;
    std::vector<Triangle> triangles;
    for (std::uint32_t k = 0; k < corners.size(); k += 3) {
        triangles.push_back({k, k + 1, k + 2});
        const float area = length(cross(corners[k + 1] - corners[k], corners[k + 2] - corners[k])) / 2;
        // The edge-midpoint rule integrates a triangle's second moments exactly.
        for (std::uint32_t side = 0; side < 3; ++side) {
            moments.add(lerp(corners[k + side], corners[k + (side + 1) % 3], 0.5F), area / 3);
            shape.box.add(corners[k + side]);
        }
    }
    static_cast<PrincipalAxes&>(shape) = moments.principal();
    if (shape.area > 0) {
        const std::vector<SurfaceSample> samples = sample_surface(corners, triangles, shape.area, sample_count);
        for (const auto& [point, normal] : samples) {
            shape.samples.push_back({point, normal, shape.area / static_cast<float>(samples.size())});
        }
    }
    shape.bvh = Bvh(corners, triangles);
    shape.corners = std::move(corners);
    return shape;
}

PrincipalAxes principal_axes(std::span<const AreaSample> samples) {
    Moments moments;
    for (const AreaSample& sample : samples) moments.add(sample.point, sample.area);
    return moments.principal();
}

Interval extent(std::span<const Vec3> points, Vec3 direction) {
    Interval range;
    for (const Vec3 point : points) range.add(dot(point, direction));
    return range;
}

Interval trimmed_extent(std::span<const AreaSample> samples, Vec3 direction, float trimmed) {
    if (samples.empty()) return {0, 0};
    std::vector<float> projections(samples.size());
    std::ranges::transform(samples, projections.begin(),
                           [&](const AreaSample& sample) { return dot(sample.point, direction); });
    std::ranges::sort(projections);
    const auto skipped = static_cast<std::size_t>(trimmed * static_cast<float>(projections.size()));
    return {projections[skipped], projections[projections.size() - 1 - skipped]};
}

Disc bounding_disc(std::span<const Vec3> points, Vec3 axis) {
    constexpr int direction_count = 12;
    const Vec3 u = perpendicular(axis), v = cross(axis, u);
    std::array<Vec3, direction_count> directions;
    std::array<Interval, direction_count> extents;
    const Interval along = extent(points, axis);
    Disc disc{.centre = axis * along.middle(), .axis = axis, .width = along.size()};
    for (int k = 0; k < direction_count; ++k) {
        const float angle = pi * static_cast<float>(k) / direction_count;
        directions[k] = u * std::cos(angle) + v * std::sin(angle);
        extents[k] = extent(points, directions[k]);
        disc.centre += directions[k] * (extents[k].middle() * 2 / direction_count);
    }
    float min_radius = Box::far;
    for (int k = 0; k < direction_count; ++k) {
        const float at = dot(disc.centre, directions[k]);
        min_radius = std::min({min_radius, extents[k].high - at, at - extents[k].low});
        disc.radius = std::max({disc.radius, extents[k].high - at, at - extents[k].low});
    }
    disc.roundness = disc.radius > 0 ? min_radius / disc.radius : 0;
    return disc;
}

bool is_invariant(const RigidShape& shape, const Affine& map, float tolerance) {
    constexpr std::size_t test_count = 150, max_outliers = 15;
    std::size_t outliers = 0;
    for (std::size_t k = 0; k < test_count && outliers <= max_outliers && !shape.samples.empty(); ++k) {
        const Vec3 point = shape.samples[k * shape.samples.size() / test_count].point;
        if (!shape.bvh.nearest(map_point(map, point), tolerance)) ++outliers;
    }
    return outliers <= max_outliers;
}

float distance_from_line(Vec3 point, Vec3 pivot, Vec3 axis) {
    return length(cross(point - pivot, axis));
}

Vec3 snap_to_axis(Vec3 direction) {
    constexpr float snap_cosine = 0.998F;  // The cosine of 3.6 degrees.
    const Vec3 nearest =
        std::ranges::max({x_axis, y_axis, z_axis}, {}, [&](Vec3 axis) { return std::abs(dot(axis, direction)); });
    const float cosine = dot(nearest, direction);
    return std::abs(cosine) > snap_cosine ? nearest : direction * std::copysign(1.0F, cosine);
}

}  // namespace sinew::mechanism
