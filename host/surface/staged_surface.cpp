#include "surface/staged_surface.hpp"

#include "kernels/backend.hpp"

namespace sinew {

SurfaceView view_of(const Surface& surface) {
    return {surface.points, surface.triangles, surface.body_triangles, surface.shell_of, surface.samples};
}

std::vector<std::uint32_t> shell_sizes(const Surface& surface) {
    std::vector<std::uint32_t> sizes;
    sizes.reserve(surface.shells.size());
    for (const Shell& shell : surface.shells) sizes.push_back(shell.point_count);
    return sizes;
}

std::shared_ptr<const StagedMesh> staged_surface(Backend& backend, const Surface& surface) {
    const SurfaceStaging& staging = surface.staging;
    const bool current = staging.backend == &backend && staging.points.data() == surface.points.data() &&
                         staging.points.size() == surface.points.size();
    return current ? staging.mesh : backend.stage_surface(view_of(surface));
}

}  // namespace sinew
