#include "surface/surface_samples.hpp"

#include <algorithm>
#include <cmath>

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

}  // namespace sinew
