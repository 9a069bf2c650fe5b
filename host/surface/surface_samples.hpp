// Uniform surface samples, which describe a shape independently of its tessellation.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/csr.hpp"
#include "kernels/surface_sample.hpp"

namespace sinew {

/// `count` samples of equal area, in triangle order. `area` is the triangles'.
std::vector<SurfaceSample> sample_surface(std::span<const Vec3> points, std::span<const Triangle> triangles, float area,
                                          std::size_t count);

/// A uniform grid for nearest-sample queries within a fixed radius.
class SampleGrid {
public:
    SampleGrid(std::span<const SurfaceSample> samples, float radius);

    /// Every sample within `radius` is considered. Null when none is near.
    [[nodiscard]] const SurfaceSample* nearest(Vec3 point) const;

private:
    Vec3 origin_;
    float cell_size_;
    int nx_, ny_, nz_;
    Csr<SurfaceSample> cells_;
};

}  // namespace sinew
