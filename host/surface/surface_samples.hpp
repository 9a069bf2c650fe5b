// Points spread evenly over a surface, which stand for its shape however it is cut into triangles.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sinew/geometry.hpp"

namespace sinew {

struct SurfaceSample {
    Vec3 point;
    Vec3 normal;  ///< A unit vector, of either sign.
};

/// About `count` samples, each standing for the same area, in the order of the triangles.
std::vector<SurfaceSample> sample_surface(std::span<const Vec3> points, std::span<const Triangle> triangles, float area,
                                          std::size_t count);

/// Finds the sample nearest to a point, if there is one close by.
class SampleGrid {
public:
    SampleGrid(std::span<const SurfaceSample> samples, float reach);

    /// Every sample within `reach` is considered. Null when none is near.
    [[nodiscard]] const SurfaceSample* nearest(Vec3 point) const;

private:
    Vec3 origin_;
    float cell_size_;
    int nx_, ny_, nz_;
    std::vector<std::uint32_t> starts_;
    std::vector<SurfaceSample> samples_;
};

}  // namespace sinew
