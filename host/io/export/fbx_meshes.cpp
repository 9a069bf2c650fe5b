#include <algorithm>

#include "io/export/fbx_parts.hpp"
#include "kernels/csr.hpp"
#include "kernels/disjoint_sets.hpp"

namespace sinew {
namespace {

std::vector<double> as_doubles(const std::vector<Vec3>& vectors) {
    std::vector<double> numbers;
    numbers.reserve(3 * vectors.size());
    for (const Vec3 v : vectors) numbers.insert(numbers.end(), {v.x, v.y, v.z});
    return numbers;
}

std::vector<double> srgb_colours(const std::vector<float>& linear) {
    std::vector<double> colours(linear.begin(), linear.end());
    for (std::size_t k = 0; k < colours.size(); ++k) {
        if (k % 4 < 3) colours[k] = srgb_from_linear(colours[k]);
    }
    return colours;
}

/// For each face, a bit that it shares with the faces that it is shaded smoothly into, and with no other that it
/// touches. A face with no bit is flat, as all are in a mesh without normals.
std::vector<std::int32_t> smoothing_groups(const ExportMesh& mesh) {
    constexpr float same_normal = 1e-6F;  // A squared distance.
    std::vector<std::int32_t> groups(mesh.face_sizes.size());
    if (mesh.normals.empty()) return groups;
    std::vector<std::uint32_t> faces;  // For each corner.
    for (std::uint32_t face = 0; face < groups.size(); ++face) faces.insert(faces.end(), mesh.face_sizes[face], face);
    DisjointSets patches(groups.size());
    const Csr<std::uint32_t> at_point(mesh.points.size(), [&](const auto& add) {
        for (std::uint32_t corner = 0; corner < faces.size(); ++corner) add(mesh.corner_points[corner], corner);
    });
    const auto normal = [&](std::uint32_t corner) { return mesh.normals[mesh.corner_vertices[corner]]; };
    for (std::size_t point = 0; point < at_point.size(); ++point) {
        constexpr std::size_t most_compared = 64;  // Or the hub of a faceted cone would take quadratic time.
        const auto compared = at_point[point].first(std::min(at_point[point].size(), most_compared));
        for (const std::uint32_t corner : at_point[point]) {
            const auto alike = std::ranges::find_if(compared, [&](std::uint32_t other) {
                return squared_length(normal(corner) - normal(other)) < same_normal;
            });
            if (alike != compared.end()) patches.join(faces[corner], faces[*alike]);
        }
    }
    const Csr<std::uint32_t> of_patch(groups.size(), [&](const auto& add) {
        for (std::uint32_t corner = 0; corner < faces.size(); ++corner) add(patches.root(faces[corner]), corner);
    });
    std::vector<std::uint32_t> taken_at(mesh.points.size());
    for (std::size_t patch = 0; patch < of_patch.size(); ++patch) {
        std::uint32_t taken = 0;
        for (const std::uint32_t corner : of_patch[patch]) taken |= taken_at[mesh.corner_points[corner]];
        const std::uint32_t bit = ~taken & (taken + 1);
        for (const std::uint32_t corner : of_patch[patch]) {
            taken_at[mesh.corner_points[corner]] |= bit;
            groups[faces[corner]] = static_cast<std::int32_t>(bit);
        }
    }
    return groups;
}

/// Adds layer elements to a geometry, and then the layers that list them.
class FbxLayers {
public:
    explicit FbxLayers(FbxRecord& geometry) : geometry_(geometry) {}

    FbxRecord& element(const char* type, std::size_t layer, const std::string& name,
                       const char* mapping = "ByPolygonVertex", const char* reference = "IndexToDirect") {
        FbxRecord& record = geometry_.add(type, {static_cast<std::int32_t>(layer)});
        record.add("Version", {101});
        record.add("Name", {name});
        record.add("MappingInformationType", {mapping});
        record.add("ReferenceInformationType", {reference});
        types_.resize(std::max(types_.size(), layer + 1));
        types_[layer].push_back(type);
        return record;
    }

    void finish() {
        for (std::int32_t index = 0; index < std::ssize(types_); ++index) {
            FbxRecord& layer = geometry_.add("Layer", {index});
            layer.add("Version", {100});
            for (const char* type : types_[index]) {
                FbxRecord& entry = layer.add("LayerElement");
                entry.add("Type", {type});
                entry.add("TypedIndex", {index});
            }
        }
    }

private:
    FbxRecord& geometry_;
    std::vector<std::vector<const char*>> types_;
};

void fill_geometry(FbxRecord& geometry, const ExportMesh& mesh) {
    std::vector<std::int32_t> corners = mesh.corner_points;
    std::size_t end = 0;
    for (const std::int32_t size : mesh.face_sizes) corners[(end += size) - 1] ^= -1;  // Marks a face's last corner.
    geometry.add("GeometryVersion", {124});
    geometry.add("Vertices", {as_doubles(mesh.points)});
    geometry.add("PolygonVertexIndex", {corners});

    FbxLayers layers(geometry);
    const auto indexed = [&](FbxRecord& element, const char* name, const char* index,
                             const std::vector<double>& values) {
        element.add(name, {values});
        element.add(index, {mesh.corner_vertices});
    };
    if (!mesh.normals.empty()) {
        indexed(layers.element("LayerElementNormal", 0, ""), "Normals", "NormalsIndex", as_doubles(mesh.normals));
    }
    layers.element("LayerElementSmoothing", 0, "", "ByPolygon", "Direct").add("Smoothing", {smoothing_groups(mesh)});
    if (!mesh.colours.empty()) {
        indexed(layers.element("LayerElementColor", 0, "Color"), "Colors", "ColorIndex", srgb_colours(mesh.colours));
    }
    for (std::size_t set = 0; set < mesh.uv_sets.size(); ++set) {
        indexed(layers.element("LayerElementUV", set, fbx_uv_name(set)), "UV", "UVIndex",
                {mesh.uv_sets[set].begin(), mesh.uv_sets[set].end()});
    }
    const bool one = mesh.materials.size() == 1;
    layers.element("LayerElementMaterial", 0, "", one ? "AllSame" : "ByPolygon")
        .add("Materials", {one ? std::vector<std::int32_t>(1) : mesh.face_slots});
    layers.finish();
}

/// Readers take a skeleton's joints from the clusters, so the first skin has one for every joint, with weights or not.
void add_fbx_skin(FbxScene& fbx, const ExportMesh& mesh, FbxFile::Id geometry) {
    const std::vector<ExportNode>& nodes = fbx.scene.nodes;
    std::vector<std::vector<std::int32_t>> points(nodes.size());
    std::vector<std::vector<double>> weights(nodes.size());
    for (std::size_t at = 0; at < mesh.weights.size(); ++at) {
        if (mesh.weights[at] == 0) continue;
        points[mesh.joints[at]].push_back(static_cast<std::int32_t>(at / mesh.slots));
        weights[mesh.joints[at]].push_back(mesh.weights[at]);
    }
    const bool first = &mesh == &*std::ranges::find_if(fbx.scene.meshes, &ExportMesh::slots);
    const FbxFile::Object skin = fbx.file.object("Deformer", mesh.name, "Deformer", "Skin");
    skin.record.add("Version", {101});
    skin.record.add("Link_DeformAcuracy", {50.0});
    fbx.file.connect(skin.id, geometry);
    for (std::size_t k = 0; k < nodes.size(); ++k) {
        if (!nodes[k].joint || (points[k].empty() && !first)) continue;
        const auto [id, cluster] = fbx.file.object("Deformer", nodes[k].name, "SubDeformer", "Cluster");
        cluster.add("Version", {100});
        cluster.add("UserData", {"", ""});
        if (!points[k].empty()) {
            cluster.add("Indexes", {points[k]});
            cluster.add("Weights", {weights[k]});
        }
        cluster.add("Transform", {inverse(nodes[k].bind)});
        cluster.add("TransformLink", {nodes[k].bind});
        // Blender makes the node above the bones an armature, and misplaces the mesh unless told where that was bound.
        int above = nodes[k].parent;
        while (above >= 0 && nodes[above].bone) above = nodes[above].parent;
        cluster.add("TransformAssociateModel", {above < 0 ? NodeMatrix{} : nodes[above].bind});
        fbx.file.connect(id, skin.id);
        fbx.file.connect(fbx.nodes[k], id);
    }
}

/// Returns each shape's channel.
std::vector<FbxFile::Id> add_fbx_shapes(FbxFile& file, const ExportMesh& mesh, FbxFile::Id geometry) {
    if (mesh.shapes.empty()) return {};
    const FbxFile::Object deformer = file.object("Deformer", mesh.name, "Deformer", "BlendShape");
    deformer.record.add("Version", {100});
    file.connect(deformer.id, geometry);
    std::vector<FbxFile::Id> channels;
    for (const ExportShape& shape : mesh.shapes) {
        const auto [id, channel] = file.object("Deformer", shape.name, "SubDeformer", "BlendShapeChannel");
        channel.add("Version", {100});
        channel.add("Properties70").property("DeformPercent", "Number", "", "A", {100.0 * shape.weight});
        channel.add("DeformPercent", {100.0 * shape.weight});
        channel.add("FullWeights", {std::vector{100.0}});
        const FbxFile::Object target = file.object("Geometry", shape.name, "Geometry", "Shape");
        target.record.add("Version", {100});
        target.record.add("Indexes", {shape.points});
        target.record.add("Vertices", {as_doubles(shape.offsets)});
        target.record.add("Normals", {std::vector<double>(3 * shape.points.size())});
        file.connect(id, deformer.id);
        file.connect(target.id, id);
        channels.push_back(id);
    }
    return channels;
}

}  // namespace

void add_fbx_mesh(FbxScene& fbx, const ExportMesh& mesh) {
    const auto [id, geometry] = fbx.file.object("Geometry", mesh.name, "Geometry", "Mesh");
    fill_geometry(geometry, mesh);
    fbx.file.connect(id, fbx.nodes[mesh.node]);
    for (const int material : mesh.materials) fbx.file.connect(fbx.materials[material], fbx.nodes[mesh.node]);
    if (mesh.slots > 0) add_fbx_skin(fbx, mesh, id);
    fbx.shapes.push_back(add_fbx_shapes(fbx.file, mesh, id));
}

}  // namespace sinew
