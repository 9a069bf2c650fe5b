#include <algorithm>

#include "surface/staged_surface.hpp"

namespace sinew {

Surface weld_part(Context& context, const Mesh& mesh, const std::vector<bool>& chosen) {
    if (chosen.empty()) return weld(context, mesh);
    constexpr std::uint32_t outside = 0xFFFFFFFF;
    std::vector<bool> used = chosen;
    Mesh part;
    for (const Triangle& t : mesh.triangles) {
        if (!chosen[t.a] && !chosen[t.b] && !chosen[t.c]) continue;
        used[t.a] = used[t.b] = used[t.c] = true;
        part.triangles.push_back(t);
    }
    std::vector<std::uint32_t> indices(mesh.points.size(), outside);
    for (std::size_t point = 0; point < indices.size(); ++point) {
        if (!used[point]) continue;
        indices[point] = static_cast<std::uint32_t>(part.points.size());
        part.points.push_back(mesh.points[point]);
    }
    for (Triangle& t : part.triangles) t = {indices[t.a], indices[t.b], indices[t.c]};

    Surface surface = weld(context, part);
    const auto placeholder = static_cast<std::uint32_t>(surface.points.size());
    for (std::uint32_t& index : indices) index = index == outside ? placeholder : surface.welded[index];
    surface.welded = std::move(indices);
    surface.left_out = mesh.triangles.size() - part.triangles.size();
    if (part.points.size() == mesh.points.size()) return surface;
    // Far enough from the body that no stage treats it as part of it.
    const Vec3 away{0, 0, 4};
    surface.points.push_back(away);
    surface.shell_of.push_back(static_cast<std::uint32_t>(surface.shells.size()));
    surface.shells.push_back({.box = {away, away}, .point_count = 1, .stray = true});
    if (context.backend != nullptr)
        surface.staging = {staged_surface(*context.backend, surface), context.backend, surface.points};
    return surface;
}

}  // namespace sinew
