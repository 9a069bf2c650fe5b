#include "surface/surface_samples.hpp"

#include <algorithm>
#include <cmath>

#include "core/box.hpp"
#include "kernels/frame/sampling.hpp"

namespace sinew {

std::vector<SurfaceSample> sample_surface(std::span<const Vec3> points, std::span<const Triangle> triangles, float area,
                                          std::size_t count) {
    if (!(area > 0)) return {};
    std::vector<Fixed> shares_to;
    shares_to.reserve(triangles.size());
    Fixed sum = 0;
    for (const Triangle& t : triangles) {
        sum += as_fixed<share_bits>(area_share(points[t.a], points[t.b], points[t.c], 0.5F / area));
        shares_to.push_back(sum);
    }
    std::vector<SurfaceSample> samples(
        std::lround(std::max(from_fixed<share_bits>(sum), 0.0) * static_cast<double>(count)));
    const Sampler sampler{points.data(), triangles.data(), shares_to.data(), static_cast<std::uint32_t>(samples.size()),
                          false,         samples.data()};
    for (std::uint32_t run = 0; run < sampler.runs(); ++run)
        sampler.draw(static_cast<std::uint32_t>(triangles.size()), run);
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
