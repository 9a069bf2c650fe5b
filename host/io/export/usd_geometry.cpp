#include <algorithm>

#include "core/box.hpp"
#include "io/export/usd_parts.hpp"

namespace sinew {
namespace {

/// A value for each vertex. Where each vertex is a point, it needs no indices.
void write_primvar(UsdText& usd, const ExportMesh& mesh, const char* type, const std::string& name, std::size_t count,
                   const std::string& values) {
    const bool direct = count == mesh.points.size() && mesh.corner_vertices == mesh.corner_points;
    usd.line(type + ("[] primvars:" + name) + " = " + values + " (interpolation = \"" +
             (direct ? "vertex" : "faceVarying") + "\")");
    if (!direct) usd.line("int[] primvars:" + name + ":indices = " + usd_list(mesh.corner_vertices));
}

void write_subsets(UsdText& usd, const ExportMesh& mesh, const std::vector<std::string>& materials) {
    usd.line(R"(uniform token subsetFamily:materialBind:familyType = "partition")");
    std::vector<std::vector<int>> faces(mesh.materials.size());
    for (int face = 0; face < std::ssize(mesh.face_slots); ++face) faces[mesh.face_slots[face]].push_back(face);
    for (std::size_t slot = 0; slot < faces.size(); ++slot) {
        usd.define("GeomSubset", "material_subset_" + std::to_string(slot), R"("MaterialBindingAPI")");
        usd.line(R"(uniform token elementType = "face")");
        usd.line(R"(uniform token familyName = "materialBind")");
        usd.line("int[] indices = " + usd_list(faces[slot]));
        usd.line("rel material:binding = <" + materials[mesh.materials[slot]] + '>');
        usd.close();
    }
}

}  // namespace

void add_back_faces(ExportScene& scene) {
    for (ExportMesh& mesh : scene.meshes) {
        const auto two_sided = [&](int material) { return scene.materials[material].two_sided; };
        if (std::ranges::none_of(mesh.materials, two_sided)) continue;
        // The backs share the fronts' points, and so their skin. Where there are normals, each vertex gets a twin.
        const auto twins = static_cast<std::int32_t>(mesh.normals.size());
        for (std::int32_t vertex = 0; vertex < twins; ++vertex) mesh.normals.push_back(Vec3{} - mesh.normals[vertex]);
        const auto repeat = [&](std::vector<float>& values) {
            const std::vector<float> fronts = twins > 0 ? values : std::vector<float>();
            values.insert(values.end(), fronts.begin(), fronts.end());
        };
        std::ranges::for_each(mesh.uv_sets, repeat);
        repeat(mesh.colours);
        const std::size_t faces = mesh.face_sizes.size();
        for (std::size_t face = 0, end = 0; face < faces; ++face) {
            const std::int32_t size = mesh.face_sizes[face], slot = mesh.face_slots[face];
            end += size;
            if (!two_sided(mesh.materials[slot])) continue;
            mesh.face_sizes.push_back(size);
            mesh.face_slots.push_back(slot);
            for (std::int32_t k = 0; k < size; ++k) {
                // From the same first corner, so that a quad splits along the same diagonal.
                const std::size_t corner = end - (k == 0 ? size : k);
                mesh.corner_points.push_back(mesh.corner_points[corner]);
                mesh.corner_vertices.push_back(mesh.corner_vertices[corner] + twins);
            }
        }
    }
    for (ExportMaterial& material : scene.materials) material.two_sided = false;
}

void write_usd_geometry(UsdText& usd, const ExportScene& scene, const ExportMesh& mesh,
                        const std::vector<std::string>& materials) {
    const Box box = bounding_box(mesh.points);
    usd.line(R"(uniform token subdivisionScheme = "none")");
    if (std::ranges::any_of(mesh.materials, [&](int material) { return scene.materials[material].two_sided; })) {
        usd.line("uniform bool doubleSided = 1");
    }
    usd.line("float3[] extent = " + usd_list(std::vector{box.low, box.high}));
    usd.line("point3f[] points = " + usd_list(mesh.points));
    usd.line("int[] faceVertexCounts = " + usd_list(mesh.face_sizes));
    usd.line("int[] faceVertexIndices = " + usd_list(mesh.corner_points));
    if (!mesh.normals.empty())
        write_primvar(usd, mesh, "normal3f", "normals", mesh.normals.size(), usd_list(mesh.normals));
    const auto tuples = [&](const char* type, const std::string& name, std::span<const float> values,
                            std::size_t stride, std::size_t width) {
        const std::size_t count = values.size() / stride;
        write_primvar(usd, mesh, type, name, count,
                      usd_list(count, [&](std::size_t k) { return usd_tuple(values.subspan(k * stride, width)); }));
    };
    for (std::size_t set = 0; set < mesh.uv_sets.size(); ++set)
        tuples("texCoord2f", usd_uv_name(set), mesh.uv_sets[set], 2, 2);
    if (mesh.shows_colours) tuples("color3f", "displayColor", mesh.colours, 4, 3);
    if (!mesh.shows_colours && !mesh.colours.empty()) tuples("color4f", "color", mesh.colours, 4, 4);
    usd.line("rel material:binding = <" + materials[mesh.materials[0]] + '>');
    if (mesh.materials.size() > 1) write_subsets(usd, mesh, materials);
}

}  // namespace sinew
