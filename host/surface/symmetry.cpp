// A mirror plane contains the centroid and is normal to a principal axis, so the candidates are those axes and the
// file's own. An accessory such as a sword tilts the principal axes, so the best candidates are refined by iterative
// closest points.
#include "surface/symmetry.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <vector>

#include "core/rotation.hpp"
#include "kernels/corner_prefetch.hpp"
#include "kernels/parallel.hpp"
#include "surface/surface_samples.hpp"

namespace sinew {
namespace {

constexpr std::size_t reference_samples = 8000, probe_samples = 400;

/// In body lengths: the search radius around a reflected sample, and the distance within which it matches.
constexpr float search_radius = 0.016F, match_tolerance = 0.008F;

struct Moments {
    Vec3 centroid;
    Vec3 axes[3];
    bool
        isotropic[3];  ///< Whether the variance around an axis is isotropic, which leaves the other two axes arbitrary.
};

/// Integrated exactly over each triangle, so that the result does not depend on the tessellation.
Moments surface_moments(std::span<const Vec3> points, std::span<const Triangle> triangles) {
    double total = 0, first[3] = {}, second[6] = {};
    for (const Triangle& t : triangles) {
        prefetch_corners(points.data(), triangles, t);
        const Vec3 a = points[t.a], b = points[t.b], c = points[t.c], s = a + b + c;
        const double area = length(cross(b - a, c - a));
        const Vec3 squares{a.x * a.x + b.x * b.x + c.x * c.x + s.x * s.x, a.y * a.y + b.y * b.y + c.y * c.y + s.y * s.y,
                           a.z * a.z + b.z * b.z + c.z * c.z + s.z * s.z};
        const Vec3 products{a.y * a.z + b.y * b.z + c.y * c.z + s.y * s.z,
                            a.x * a.z + b.x * b.z + c.x * c.z + s.x * s.z,
                            a.x * a.y + b.x * b.y + c.x * c.y + s.x * s.y};
        total += area;
        const float terms[9] = {s.x, s.y, s.z, squares.x, squares.y, squares.z, products.x, products.y, products.z};
        for (int k = 0; k < 3; ++k) first[k] += area * terms[k];
        for (int k = 0; k < 6; ++k) second[k] += area * terms[3 + k];
    }
    const Eigen::Vector3d mean = Eigen::Vector3d(first[0], first[1], first[2]) / (3 * total);
    Eigen::Matrix3d second_moments;
    second_moments << second[0], second[5], second[4], second[5], second[1], second[3], second[4], second[3], second[2];
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    solver.computeDirect(second_moments / (12 * total) - mean * mean.transpose());
    const auto to_vec3 = [](const Eigen::Vector3d& v) {
        return Vec3{static_cast<float>(v.x()), static_cast<float>(v.y()), static_cast<float>(v.z())};
    };
    Moments moments{to_vec3(mean)};
    for (int k = 0; k < 3; ++k) {
        const double u = solver.eigenvalues()[(k + 1) % 3], v = solver.eigenvalues()[(k + 2) % 3];
        moments.axes[k] = to_vec3(solver.eigenvectors().col(k));
        moments.isotropic[k] = std::abs(u - v) < 0.15 * (u + v);
    }
    return moments;
}

class MirrorScorer {
public:
    explicit MirrorScorer(const std::vector<SurfaceSample>& samples) : grid_(samples, search_radius) {
        for (std::size_t k = 0; k < samples.size(); k += reference_samples / probe_samples)
            probes_.push_back(samples[k]);
    }

    /// Sets the plane's `symmetry`, and returns a stricter score that separates exact from approximate symmetry.
    float score(MirrorPlane& plane) const {
        float matched = 0, closeness = 0;
        each_match(plane, [&](const SurfaceSample& probe, const SurfaceSample& match, float gap) {
            const float facing = std::abs(dot(match.normal, reflect(probe.normal, plane.normal, 0)));
            matched += std::abs(gap) < match_tolerance ? 1 : 0;
            closeness += facing * facing / (1 + 16 * gap * gap / (match_tolerance * match_tolerance));
        });
        plane.symmetry = matched / static_cast<float>(probes_.size());
        return closeness / static_cast<float>(probes_.size());
    }

    /// One Gauss-Newton step on the point-to-plane distances, with Cauchy weights against outliers.
    [[nodiscard]] MirrorPlane refined(const MirrorPlane& plane, float tolerance) const {
        const Vec3 n = plane.normal, u = perpendicular(n), v = cross(n, u);
        Eigen::Matrix3d hessian = Eigen::Matrix3d::Identity() * 0.05;
        Eigen::Vector3d gradient = Eigen::Vector3d::Zero();
        each_match(plane, [&](const SurfaceSample& probe, const SurfaceSample& match, float gap) {
            const float height = dot(n, probe.point) - plane.offset, along = dot(match.normal, n);
            const Eigen::Vector3d row(-2 * (dot(u, probe.point) * along + height * dot(match.normal, u)),
                                      -2 * (dot(v, probe.point) * along + height * dot(match.normal, v)), 2 * along);
            const double weight = 1 / (1 + gap * gap / (tolerance * tolerance));
            hessian += weight * row * row.transpose();
            gradient += weight * gap * row;
        });
        const Eigen::Vector3f step = (-hessian.inverse() * gradient).cast<float>();
        return {normalized(n + u * step.x() + v * step.y()), plane.offset + step.z()};
    }

private:
    static Vec3 reflect(Vec3 point, Vec3 normal, float offset) {
        return point - normal * (2 * (dot(normal, point) - offset));
    }

    template <typename Visit>
    void each_match(const MirrorPlane& plane, const Visit& visit) const {
        for (const SurfaceSample& probe : probes_) {
            const Vec3 image = reflect(probe.point, plane.normal, plane.offset);
            if (const SurfaceSample* match = grid_.nearest(image))
                visit(probe, *match, dot(match->normal, image - match->point));
        }
    }

    SampleGrid grid_;
    std::vector<SurfaceSample> probes_;
};

/// Models are built along the file's axes, so snap the normal's small components to zero.
Vec3 snapped(Vec3 normal, float tolerance) {
    const auto snap = [&](float value) { return std::abs(value) < tolerance ? 0 : value; };
    return normalized({snap(normal.x), snap(normal.y), snap(normal.z)});
}

/// The middle of the surface's extent along `normal`: exact for a mirrored model, even one with holes.
float middle_along(std::span<const Vec3> points, std::span<const Triangle> triangles, Vec3 normal) {
    constexpr std::size_t grain = 16384;
    const float any = dot(normal, points[triangles[0].a]);
    std::vector<float> lows(triangles.size() / grain + 1, any), highs = lows;
    parallel_ranges(triangles.size(), grain, [&](std::size_t begin, std::size_t end) {
        float low = any, high = any;
        for (const Triangle& t : triangles.subspan(begin, end - begin)) {
            const float a = dot(normal, points[t.a]), b = dot(normal, points[t.b]), c = dot(normal, points[t.c]);
            low = std::min(low, std::min({a, b, c}));
            high = std::max(high, std::max({a, b, c}));
        }
        lows[begin / grain] = low;
        highs[begin / grain] = high;
    });
    return (std::ranges::min(lows) + std::ranges::max(highs)) / 2;
}

std::vector<MirrorPlane> candidate_planes(const Moments& moments) {
    std::vector<Vec3> normals{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}};
    const auto add = [&](Vec3 normal) {
        const auto same = [&](Vec3 other) { return std::abs(dot(normal, other)) > 0.9995F; };
        if (std::ranges::none_of(normals, same)) normals.push_back(normal);
    };
    for (const Vec3 axis : moments.axes) add(axis);
    constexpr int sweep_steps = 18;
    for (int k = 0; k < 3; ++k) {
        for (int step = 1; moments.isotropic[k] && step < sweep_steps; ++step) {
            add(rotate(rotation_about(moments.axes[k], pi * step / sweep_steps), moments.axes[(k + 1) % 3]));
        }
    }
    std::vector<MirrorPlane> planes;
    planes.reserve(normals.size());
    for (const Vec3 normal : normals) planes.push_back({normal, dot(normal, moments.centroid)});
    return planes;
}

}  // namespace

MirrorPlane find_mirror_plane(std::span<const Vec3> points, std::span<const Triangle> triangles, float area) {
    std::vector<SurfaceSample> samples;
    Moments moments{};
    parallel_both([&] { samples = sample_surface(points, triangles, area, reference_samples); },
                  [&] { moments = surface_moments(points, triangles); });
    const MirrorScorer scorer(samples);
    // Priors: models are seldom stored on their side, and X is the conventional mirror axis.
    const auto rating = [&](MirrorPlane& plane) {
        return scorer.score(plane) - 0.1F * plane.normal.y * plane.normal.y + 0.02F * plane.normal.x * plane.normal.x;
    };
    std::vector<std::pair<float, MirrorPlane>> ranked;
    for (MirrorPlane plane : candidate_planes(moments)) {
        const float value = rating(plane);
        ranked.emplace_back(value, plane);
        if (std::max(std::abs(plane.normal.x), std::abs(plane.normal.z)) == 1) {
            plane.offset = 0;  // The box's centre, which a one-sided accessory moves less than the centroid.
            const float centred = rating(plane);
            if (centred > value) ranked.back() = {centred, plane};
            // With a limb missing, neither offset is near the mirror plane, so search for it.
            for (int step = -8; step <= 8 && ranked[0].second.symmetry < 0.85F && ranked.back().second.symmetry < 0.85F;
                 ++step) {
                plane.offset = dot(plane.normal, moments.centroid) + static_cast<float>(step) * match_tolerance;
                if (const float shifted = rating(plane); shifted > ranked.back().first)
                    ranked.back() = {shifted, plane};
            }
        }
    }
    std::ranges::stable_sort(ranked, std::greater{}, [](const auto& entry) { return entry.first; });

    auto [best_rating, best] = ranked[0];
    constexpr float min_improvement = 0.02F, surely_symmetric = 0.97F;
    const std::size_t refined_count = std::min<std::size_t>(best.symmetry > surely_symmetric ? 1 : 4, ranked.size());
    for (std::size_t k = 0; k < refined_count; ++k) {
        MirrorPlane plane = ranked[k].second;
        for (const float tolerance : {0.02F, 0.02F, 0.01F, 0.01F, 0.005F, 0.003F, 0.002F}) {
            plane = scorer.refined(plane, tolerance);
        }
        if (const float value = rating(plane); value > best_rating + min_improvement) {
            best_rating = value;
            best = plane;
        }
    }
    best.normal = snapped(best.normal, best.symmetry > 0.6F ? 0.02F : 0.25F);
    const float middle = middle_along(points, triangles, best.normal);
    if (std::abs(middle - best.offset) < match_tolerance / 2) best.offset = middle;
    scorer.score(best);
    best.centroid = moments.centroid;
    return best;
}

}  // namespace sinew
