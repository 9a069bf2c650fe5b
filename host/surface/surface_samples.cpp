#include "surface/surface_samples.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/box.hpp"
#include "kernels/corner_prefetch.hpp"

namespace sinew {

std::vector<SurfaceSample> sample_surface(std::span<const Vec3> points, std::span<const Triangle> triangles, float area,
                                          std::size_t count) {
    // Steps of the R2 sequence (Roberts), which covers a square evenly from any starting index.
    constexpr double step_u = 0.7548776662466927, step_v = 0.5698402909980532;
    std::vector<SurfaceSample> samples;
    samples.reserve(count + 1);
    const double density = static_cast<double>(count) / area;
    double accumulated = 0.5, jitter = 0.5, u = 0.5, v = 0.5;
    std::minstd_rand random;  // The same samples on every run.
    for (const Triangle& t : triangles) {
        prefetch_corners(points.data(), triangles, t);
        const Vec3 corner = points[t.a], first = points[t.b] - corner, second = points[t.c] - corner;
        const Vec3 normal = cross(first, second);
        const float twice_area = length(normal);
        for (accumulated += density * twice_area / 2; accumulated >= 1;) {
            // Jitter the stride, or the regular pattern of a subdivided mesh would alias into clumps.
            const double before = jitter;
            jitter = static_cast<double>(random()) / std::minstd_rand::max();
            accumulated -= 1 + jitter - before;
            u += u + step_u < 1 ? step_u : step_u - 1;
            v += v + step_v < 1 ? step_v : step_v - 1;
            const auto s = static_cast<float>(u + v > 1 ? 1 - u : u), r = static_cast<float>(u + v > 1 ? 1 - v : v);
            samples.push_back({corner + first * s + second * r, normal / twice_area});
        }
    }
    return samples;
}

SampleGrid::SampleGrid(std::span<const SurfaceSample> samples, float radius) : cell_size_(2 * radius) {
    Box box;
    for (const SurfaceSample& sample : samples) box.add(sample.point);
    if (box.empty()) box.add(Vec3{});
    // A margin of empty cells lets a query read a block of 2 × 2 × 2 with one bounds check.
    origin_ = box.low - Vec3{cell_size_, cell_size_, cell_size_} * 1.5F;
    nx_ = static_cast<int>(box.size().x / cell_size_) + 4;
    ny_ = static_cast<int>(box.size().y / cell_size_) + 4;
    nz_ = static_cast<int>(box.size().z / cell_size_) + 4;
    const auto cell_of = [&](Vec3 point) {
        const Vec3 at = (point - origin_) / cell_size_;
        return static_cast<int>(at.x) + nx_ * (static_cast<int>(at.y) + ny_ * static_cast<int>(at.z));
    };
    cells_ = Csr<SurfaceSample>(static_cast<std::size_t>(nx_) * ny_ * nz_, [&](const auto& add) {
        for (const SurfaceSample& sample : samples) add(cell_of(sample.point), sample);
    });
}

const SurfaceSample* SampleGrid::nearest(Vec3 point) const {
    const Vec3 at = (point - origin_) / cell_size_ - Vec3{0.5F, 0.5F, 0.5F};
    const bool within = at.x >= 0 && at.y >= 0 && at.z >= 0 && at.x < static_cast<float>(nx_ - 1) &&
                        at.y < static_cast<float>(ny_ - 1) && at.z < static_cast<float>(nz_ - 1);
    if (!within) return nullptr;
    const int corner = static_cast<int>(at.x) + nx_ * (static_cast<int>(at.y) + ny_ * static_cast<int>(at.z));
    const SurfaceSample* best = nullptr;
    float min_gap = cell_size_ * cell_size_;
    for (const int row : {corner, corner + nx_, corner + nx_ * ny_, corner + nx_ * ny_ + nx_}) {
        // Two cells that are adjacent along x are contiguous.
        for (const SurfaceSample& sample : std::span(cells_[row].data(), cells_[row].size() + cells_[row + 1].size())) {
            const float gap = squared_length(sample.point - point);
            best = gap < min_gap ? &sample : best;
            min_gap = std::min(gap, min_gap);
        }
    }
    return best;
}

}  // namespace sinew
