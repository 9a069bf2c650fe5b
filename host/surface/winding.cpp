#include "surface/winding.hpp"

#include "kernels/cpu_kernels.hpp"
#include "kernels/winding/orientation.hpp"
#include "surface/staged_surface.hpp"

namespace sinew {

VertexTriangles vertex_triangles(std::size_t point_count, std::span<const Triangle> triangles) {
    return {point_count, [&](const auto& add) {
                for (std::uint32_t index = 0; index < triangles.size(); ++index) {
                    const Triangle& triangle = triangles[index];
                    for (const std::uint32_t corner : {triangle.a, triangle.b, triangle.c}) add(corner, index);
                }
            }};
}

std::vector<std::int8_t> outward_signs(const Surface& surface, const Volume& volume) {
    const cpu::Voxels solid = cpu::solid_of(volume.grid, std::vector<Word>(word_count(volume.grid)), volume.cells);
    return cpu::outward_signs(view_of(surface), shell_sizes(surface), {solid.view(), volume.squared_depths.data()});
}

}  // namespace sinew
