#include "core/rotation.hpp"
#include "io/gltf/scene/geometry_edit.hpp"
#include "tests/io/model_files.hpp"

namespace sinew::test {

class GeometryEdit : public ModelFiles {
protected:
    /// The tetrahedron with normals, tangents, UVs and a morph target that lifts corner 1 by 2.
    static Document dressed(const char* patch) {
        Document document = tetrahedron(patch);
        const auto add = [&](std::vector<float> values, std::size_t width) {
            return add_floats(document, std::move(values), width, ViewTarget::vertices);
        };
        const Json attributes = {{"NORMAL", add({0, 0, -1, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 3)},
                                 {"TANGENT", add({0, 1, 0, 1, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 0, 1}, 4)},
                                 {"TEXCOORD_0", add({0, 0, 1, 0, 0, 1, 1, 1}, 2)}};
        const int lift = add({0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0}, 3);
        first_primitive(document)["attributes"].update(attributes);
        first_primitive(document)["targets"][0]["POSITION"] = lift;
        return document;
    }

    /// Vertex 4 is a quarter of the way from corner 0 to corner 1.
    static PieceEdit split_edge(const Mesh& mesh, std::size_t piece) {
        PieceEdit edit{.piece = piece, .triangles = {{0, 2, 4}, {4, 2, 1}, {0, 4, 3}, {4, 1, 3}, {0, 3, 2}, {1, 2, 3}}};
        for (std::uint32_t k = 0; k < 4; ++k) edit.vertices.push_back({.from = {k}});
        edit.vertices.push_back({{0, 1, 0}, {0.75F, 0.25F, 0}});
        const bool mirrored = mesh.triangles[4 * piece].b == 4 * piece + 1;
        for (Triangle& triangle : edit.triangles) {
            if (mirrored) std::swap(triangle.b, triangle.c);
        }
        return edit;
    }

    static Vec3 value_of(const Asset& asset, const char* pointer, std::size_t vertex) {
        const int accessor = asset.document->json["meshes"][0]["primitives"][0][Json::json_pointer(pointer)];
        const std::size_t width = layout_of(*asset.document, accessor).width;
        const std::vector<float> values = read_floats(*asset.document, accessor);
        return {values[vertex * width], values[vertex * width + 1], width > 2 ? values[vertex * width + 2] : 0};
    }
};

TEST_F(GeometryEdit, BlendsEveryAttributeUnderAMirroredNode) {
    const Asset asset = read(save(dressed(R"({"nodes": [{"mesh": 0, "scale": [-2, 1, 1]}]})")));
    const Mesh mesh = flatten(context, asset);
    PieceEdit edit = split_edge(mesh, 0);
    edit.vertices[2].uv_source = 3;
    edit.vertices[2].normal = {-1, 0, 0};
    const Asset edited = written(with_geometry(context, asset, mesh, {&edit, 1}));
    EXPECT_NEAR(volume_of(flatten(context, edited)), 2, 1e-5);
    expect_points({flatten(context, edited).points[4], value_of(edited, "/attributes/TEXCOORD_0", 4),
                   value_of(edited, "/attributes/NORMAL", 4), value_of(edited, "/targets/0/POSITION", 4),
                   value_of(edited, "/attributes/TEXCOORD_0", 2), value_of(edited, "/attributes/NORMAL", 2)},
                  {{-0.5F, 0, 0}, {0.25F, 0, 0}, normalized({1, 0, -3}), {0, 0.5F, 0}, {1, 1, 0}, {1, 0, 0}});
    EXPECT_NEAR(dot(value_of(edited, "/attributes/TANGENT", 2), {1, 0, 0}), 0, 1e-6);
}

TEST_F(GeometryEdit, AMoveTakesNormalsTangentsAndMorphsAlong) {
    const Asset asset = read(save(dressed(R"({"nodes": [{"mesh": 0, "translation": [5, 0, 0]}]})")));
    PieceEdit edit{.moves = std::vector<Affine>(4)};
    edit.moves[1] = rigid_transform(rotation_about({0, 0, 1}, pi / 2), {});
    const Asset edited = written(with_geometry(context, asset, flatten(context, asset), {&edit, 1}));
    expect_points(flatten(context, edited).points, {{5, 0, 0}, {0, 6, 0}, {5, 2, 0}, {5, 0, 3}});
    expect_points({value_of(edited, "/attributes/NORMAL", 1), value_of(edited, "/attributes/TANGENT", 1),
                   value_of(edited, "/targets/0/POSITION", 1), value_of(edited, "/attributes/TEXCOORD_0", 1)},
                  {{0, 1, 0}, {-1, 0, 0}, {-2, 0, 0}, {1, 0, 0}});
}

TEST_F(GeometryEdit, ChangesOneInstanceAndKeepsThePiecesInOrder) {
    Document document = tetrahedron(R"({"extensionsUsed": ["EXT_mesh_gpu_instancing"], "nodes": [
        {"mesh": 0, "translation": [0, 1, 0], "children": [1]}, {"mesh": 0, "translation": [0, 0, 9]}]})");
    document.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
        add_floats(document, {3, 0, 0, 6, 0, 0}, 3);
    const Asset asset = read(save(document));
    const Mesh mesh = flatten(context, asset);
    const PieceEdit edit = split_edge(mesh, 1);
    std::vector<Vec3> wanted = mesh.points;
    wanted.insert(wanted.begin() + 8, {6.25F, 1, 0});
    expect_points(flatten(context, written(with_geometry(context, asset, mesh, {&edit, 1}))).points, wanted);
}

TEST_F(GeometryEdit, KeepsASkinValid) {
    const Asset asset = read(save(skinned_tetrahedron()));
    const Mesh mesh = flatten(context, asset);
    const PieceEdit edit = split_edge(mesh, 0);
    const Asset edited = written(with_geometry(context, asset, mesh, {&edit, 1}));
    const Weights weights = stored_weights(context, edited, flatten(context, edited));
    EXPECT_EQ(weights.joints[4 * weights.influences], weights.joints[0]);
    EXPECT_EQ(weights.values[4 * weights.influences], 1);
}

}  // namespace sinew::test
