#include <fmt/core.h>

#include <span>

#include "io/asset.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/scene/scene.hpp"
#include "io/naming_file.hpp"
#include "kernels/vec_math.hpp"

namespace sinew {
namespace {

std::string name_in(const Json& json, std::string_view array, int index) {
    return index < 0 ? std::string() : text_member(list(json, array)[index], "name");
}

void add_default_morphs(const Scene& scene, const Placement& placement, const Json& primitive, std::span<Vec3> points) {
    const Json &weights = scene.morph_weights(placement), &targets = list(primitive, "targets");
    for (std::size_t target = 0; target < std::min(weights.size(), targets.size()); ++target) {
        const auto weight = weights[target].get<float>();
        const int accessor = index_member(targets[target], "POSITION");
        if (weight == 0 || accessor < 0) continue;
        const std::vector<Vec3> offsets = read_vectors(scene.document, accessor);
        for (std::size_t k = 0; k < points.size(); ++k) points[k] += weight * offsets[k];
    }
}

void check_points(std::span<const Vec3> points, const Piece& piece) {
    constexpr float farthest = 1e18F;  // Beyond it, a squared length overflows a float.
    const auto wild = std::ranges::find_if_not(points, [](Vec3 p) {
        return std::abs(p.x) < farthest && std::abs(p.y) < farthest && std::abs(p.z) < farthest;
    });
    if (wild == points.end()) return;
    const std::string& name = piece.mesh_name.empty() ? piece.node_name : piece.mesh_name;
    refuse_model(fmt::format("vertex {} of {} has a position that is NaN, infinite or beyond 1e18",
                             wild - points.begin(), name.empty() ? "a mesh" : "mesh \"" + name + '"'),
                 "Delete that vertex or correct its object's transform, and export the model again.");
}

void add_piece(const Scene& scene, const Placement& placement, int index, Mesh& mesh) {
    const Document& document = scene.document;
    const Json& primitive = scene.primitive(placement, index);
    const Piece piece{.node = placement.node,
                      .primitive = index,
                      .node_name = name_in(document.json, "nodes", placement.node),
                      .mesh_name = name_in(document.json, "meshes", placement.mesh),
                      .material_name = name_in(document.json, "materials", index_member(primitive, "material")),
                      .first_point = static_cast<std::uint32_t>(mesh.points.size()),
                      .point_count = static_cast<std::uint32_t>(vertex_count(document, primitive)),
                      .first_triangle = static_cast<std::uint32_t>(mesh.triangles.size()),
                      .triangle_count = static_cast<std::uint32_t>(triangle_count(document, primitive))};
    mesh.points.resize(piece.first_point + piece.point_count);
    const std::span<Vec3> points = std::span(mesh.points).subspan(piece.first_point);
    read_floats(document, index_member(member(primitive, "attributes"), "POSITION"),
                reinterpret_cast<float*>(points.data()));
    add_default_morphs(scene, placement, primitive, points);
    const VertexMaps maps = scene.maps(placement, index);
    if (!maps.identity()) {
        for (std::size_t k = 0; k < points.size(); ++k) points[k] = maps.at(k).point(points[k]);
    }
    check_points(points, piece);
    append_triangles(document, primitive, piece.first_point, maps.mirrors(), mesh.triangles);
    mesh.pieces.push_back(piece);
}

}  // namespace

Mesh flatten(const Scene& scene) {
    std::size_t points = 0, triangles = 0;
    for (const Placement& placement : scene.placements) {
        for (const int index : placement.primitives) {
            points += vertex_count(scene.document, scene.primitive(placement, index));
            triangles += triangle_count(scene.document, scene.primitive(placement, index));
        }
    }
    if (triangles == 0) refuse_without_triangles();
    Mesh mesh;
    mesh.points.reserve(points);
    mesh.triangles.reserve(triangles);
    for (const Placement& placement : scene.placements) {
        for (const int index : placement.primitives) add_piece(scene, placement, index, mesh);
    }
    return mesh;
}

Mesh flatten(Context& context, const Asset& asset) {
    return naming_file(context.file, [&] { return flatten(Scene(*asset.document)); });
}

}  // namespace sinew
