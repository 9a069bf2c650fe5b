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

void write_usd_geometry(UsdText& usd, const ExportScene& scene, const ExportMesh& mesh,
                        const std::vector<std::string>& materials) {
    Box box;
    for (const Vec3 point : mesh.points) box.add(point);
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
