// Meshes made of boxes, whose areas, volumes and mirror planes are known.
#pragma once

#include <gtest/gtest.h>

#include "core/rotation.hpp"
#include "surface/surface.hpp"

namespace sinew::test {

inline void add_block(Mesh& mesh, Vec3 low, Vec3 high) {
    const auto first = static_cast<std::uint32_t>(mesh.points.size());
    for (int k = 0; k < 8; ++k) {
        mesh.points.push_back(
            {(k & 1) != 0 ? high.x : low.x, (k & 2) != 0 ? high.y : low.y, (k & 4) != 0 ? high.z : low.z});
    }
    constexpr std::uint32_t faces[6][4] = {{0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                           {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}};
    for (const auto& [a, b, c, d] : faces) {
        mesh.triangles.push_back({first + a, first + b, first + c});
        mesh.triangles.push_back({first + a, first + c, first + d});
    }
}

inline Mesh block(Vec3 low, Vec3 high) {
    Mesh mesh;
    add_block(mesh, low, high);
    return mesh;
}

/// Two units tall. Its only mirror plane is x = 0.
inline Mesh block_figure() {
    Mesh mesh = block({-0.25F, 0.8F, -0.15F}, {0.25F, 1.6F, 0.15F});
    add_block(mesh, {-0.15F, 1.55F, -0.1F}, {0.15F, 2, 0.4F});
    for (const float side : {-1.0F, 1.0F}) {
        add_block(mesh, {side * 0.15F - 0.08F, 0, -0.3F}, {side * 0.15F + 0.08F, 0.85F, -0.05F});
        add_block(mesh, {side * 0.5F - 0.3F, 1.3F, 0}, {side * 0.5F + 0.3F, 1.45F, 0.12F});
    }
    return mesh;
}

inline Surface welded(const Mesh& mesh) {
    Context context;
    return weld(context, mesh);
}

inline testing::AssertionResult is_near(Vec3 found, Vec3 expected, float tolerance = 1e-5F) {
    if (distance(found, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is at " << found.x << ", " << found.y << ", " << found.z;
}

}  // namespace sinew::test
