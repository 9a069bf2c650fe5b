#include <cmath>

#include "io/encodings.hpp"
#include "tests/io/model_files.hpp"

namespace sinew::test {
namespace {

using Reading = ModelFiles;

TEST_F(Reading, BothContainersGiveTheStoredVertices) {
    const Asset asset = read(save(tetrahedron()));
    for (const char* extension : {".glb", ".GLTF", ".vrm"}) {
        const Mesh mesh = flatten(context, written(asset, extension));
        expect_points(mesh.points, corners, 0);
        expect_tetrahedron(mesh);
    }
    EXPECT_EQ(content_of(outputs[1]).front(), '{');
    expect_tetrahedron(mesh_of(scratch.write("marked.gltf", "\xEF\xBB\xBF" + content_of(outputs[1]))));
    expect_tetrahedron(mesh_of(scratch.write("misnamed.fbx", content_of(outputs[0]))));
}

TEST_F(Reading, AnExternalBufferMustLieUnderTheModelsFolder) {
    Json json = Json::parse(whole(encode_gltf(tetrahedron())));
    const std::string uri = json["buffers"][0]["uri"];
    scratch.write("the data é.bin", *from_base64(uri.substr(uri.find(',') + 1)));
    json["buffers"][0]["uri"] = "the%20data%20%C3%A9.bin";
    const Asset asset = read(scratch.write("a.gltf", json.dump()));
    expect_tetrahedron(flatten(context, asset));
    EXPECT_EQ(source_files(asset).size(), 2U);

    std::filesystem::create_directory(scratch / "inner");
    for (const std::string& outside : {std::string("../the data é.bin"), scratch / "the data é.bin"}) {
        json["buffers"][0]["uri"] = outside;
        expect_refused(scratch.write("inner/a.gltf", json.dump()), "was not found");
    }
}

TEST_F(Reading, NestedTransformsApplyFromTheLeafUp) {
    const Mesh mesh = mesh_of(save(tetrahedron(R"({"nodes": [
        {"children": [1], "translation": [10, 0, 0], "rotation": [0, 0, 0.70710678, 0.70710678]},
        {"mesh": 0, "name": "inner", "matrix": [2,0,0,0, 0,1,0,0, 0,0,1,0, 1,0,0,1]}, {"mesh": 0}]})")));
    expect_points(mesh.points, {{10, 1, 0}, {10, 3, 0}, {8, 1, 0}, {10, 1, 3}});
    EXPECT_EQ(mesh.pieces.at(0).node_name, "inner");
}

TEST_F(Reading, AMirrorKeepsTrianglesFacingOutward) {
    const Mesh mesh = mesh_of(save(tetrahedron(R"({"nodes": [{"mesh": 0, "scale": [-2, 0.5, 1]}]})")));
    expect_points(mesh.points, {{0, 0, 0}, {-2, 0, 0}, {0, 1, 0}, {0, 0, 3}});
    EXPECT_FLOAT_EQ(volume_of(mesh), 1);
}

TEST_F(Reading, StripsFansAndPlainListsBecomeTriangles) {
    Document document = tetrahedron();
    Json& primitive = first_primitive(document);
    primitive["mode"] = 5;
    primitive["indices"] = add_triangles(document, {{1, 0, 2}, {3, 1, 0}}, 4);
    expect_tetrahedron(mesh_of(save(document)));
    primitive["mode"] = 6;
    primitive.erase("indices");
    const Mesh fan = mesh_of(save(document));
    ASSERT_EQ(fan.triangles.size(), 2U);
    EXPECT_EQ(std::tie(fan.triangles[1].a, fan.triangles[1].b, fan.triangles[1].c), std::tuple(2U, 3U, 0U));
}

TEST_F(Reading, SparseValuesReplaceDenseOnes) {
    Document document = tetrahedron();
    const int rows = add_view(document, bytes_of(std::vector<std::uint8_t>{2}));
    const int values = add_view(document, bytes_of(std::vector<float>{0, 1, 0}));
    document.json["accessors"][0]["sparse"] = {{"count", 1},
                                               {"indices", {{"bufferView", rows}, {"componentType", 5121}}},
                                               {"values", {{"bufferView", values}}}};
    expect_points(mesh_of(save(document)).points, {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 3}});
    document.views[rows] = bytes_of(std::vector<std::uint8_t>{4});
    expect_refused(save(document), "sparse index");
}

TEST_F(Reading, QuantizedPositionsAreScaledByTheirNode) {
    Document document = tetrahedron(R"({"nodes": [{"mesh": 0, "scale": [-1, 2, 3]}],
        "extensionsUsed": ["KHR_mesh_quantization"], "extensionsRequired": ["KHR_mesh_quantization"]})");
    document.views[0] = bytes_of(std::vector<std::int8_t>{0, 0, 0, 9, -128, 0, 0, 9, 0, 127, 0, 9, 0, 0, 127, 9});
    document.json["bufferViews"][0]["byteStride"] = 4;
    document.json["accessors"][0].update({{"componentType", 5120}, {"normalized", true}});
    expect_points(flatten(context, rigged(read(save(document)))).points, corners);
}

TEST_F(Reading, DefaultMorphWeightsShapeTheMesh) {
    Document document = tetrahedron();
    first_primitive(document)["targets"][0]["POSITION"] =
        add_morph_offsets(document, {0, 0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0});
    document.json["meshes"][0]["weights"] = {0.5};
    expect_points(flatten(context, rigged(read(save(document)))).points, {{0, 0, 0}, {1, 0, 0}, {0, 4, 0}, {0, 0, 3}});
}

TEST_F(Reading, ASkinGivesParentsFirstAndStrongestWeightsFirst) {
    EXPECT_FALSE(stored_skeleton(context, read(save(tetrahedron()))));
    const Asset asset = read(save(skinned_tetrahedron()));
    const std::vector<Joint> joints = stored_skeleton(context, asset)->joints;
    ASSERT_EQ(joints.size(), 2U);
    EXPECT_EQ(joints[0].name, "hip");
    EXPECT_EQ(joints[1].parent, 0);
    EXPECT_FALSE(joints[0].tip);
    expect_points({joints[1].position, joints[1].tip.value()}, {{0, 1, 0}, {0, 2, 0}});
    const Weights weights = stored_weights(context, asset, flatten(context, asset));
    EXPECT_EQ(weights.joints, (std::vector<std::uint16_t>{0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0}));
    EXPECT_EQ(weights.values, (std::vector<float>{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0.75, 0.25, 0, 0}));
}

TEST_F(Reading, ASkinnedMeshFollowsItsJointsAndNotItsNode) {
    Document document = skinned_tetrahedron();
    document.json["nodes"][0]["translation"] = {50, 0, 0};
    document.json["nodes"][3]["translation"] = {4, 1, 0};
    expect_points(mesh_of(save(document)).points, {{0, 0, 0}, {1, 0, 0}, {4, 2, 0}, {1, 0, 3}});
}

TEST_F(Reading, CommonBreachesOfTheRulesAreMended) {
    Document document = skinned_tetrahedron();
    document.json["scenes"][0]["nodes"] = {0, 0};
    document.json["bufferViews"].back()["byteStride"] = 12;
    const Asset asset = written(read(save(document)));
    EXPECT_EQ(asset.document->json["scenes"][0]["nodes"], Json({0, 1}));
    EXPECT_FALSE(asset.document->json["bufferViews"].back().contains("byteStride"));
}

TEST_F(Reading, EachFaultIsNamed) {
    const auto with = [&](const char* pointer, const Json& value) {
        Document document = skinned_tetrahedron();
        document.json[Json::json_pointer(pointer)] = value;
        return save(document);
    };
    expect_refused(with("/accessors/0/count", 4'000'000), "claims more data");
    expect_refused(with("/accessors/0/count", -1), "negative");
    expect_refused(with("/accessors/0/type", "VEC2"), "wrong type");
    expect_refused(with("/nodes/0/mesh", 7), "number 7 of its meshes");
    expect_refused(with("/nodes/4/children", {1}), "its own ancestor");
    expect_refused(with("/nodes/4/children", {3}), "two parents");
    expect_refused(with("/asset/minVersion", "2.1"), "needs a reader of glTF 2.1");
    expect_refused(with("/extensionsRequired", {"KHR_meshopt_compression"}), "compressed with KHR_meshopt_compression");
    expect_refused(with("/nodes", "many"), "not a list");
    expect_refused(with("/meshes/0/primitives/0/mode", 0), "no triangles");
    expect_refused(with("/scenes/0/nodes", {1}), "no triangles");

    Document document = tetrahedron();
    document.json["accessors"][0].erase("bufferView");
    document.json["accessors"][0]["count"] = 4'000'000;
    expect_refused(save(document), "more elements than the file has bytes");
    document = tetrahedron();
    document.views[0] = bytes_of(std::vector<float>{0, 0, 0, 1, 0, 0, 0, NAN, 0, 0, 0, 3});
    expect_refused(save(document), "vertex 2 of a mesh has a position that is NaN");
    first_primitive(document = tetrahedron())["indices"] = 2;
    add_triangles(document, {{0, 1, 4}}, 5);
    expect_refused(save(document), "names vertex 4 of a mesh that has 4");
}

TEST_F(Reading, WhatIsNoModelIsCalledWhatItIs) {
    expect_refused(scratch / "absent.glb", "no such file");
    expect_refused(scratch.folder(), "a folder");
    expect_refused(scratch.write("a.glb", ""), "empty");
    expect_refused(scratch.write("a.glb", "<!DOCTYPE html><html>"), "a web page");
    expect_refused(scratch.write("a.fbx", "version https://git-lfs.github.com/spec/v1\n"), "git lfs pull");
    expect_refused(scratch.write("a.zip", "PK\3\4"), "ZIP archive");
    expect_refused(scratch.write("a.gltf", "{\"name\": 1}"), "not a glTF model");
    expect_refused(scratch.write("a.gltf", R"({"asset": {"version": "1.0"}})"), "version 1.0");
    for (const char* name : {"a.txt", "a.glb", "a.obj", "a.stl", "a.ply", "a.fbx", "a.dae", "a.3mf"}) {
        expect_refused(scratch.write(name, "Some notes.\n"), "is not a");
    }
}

}  // namespace
}  // namespace sinew::test
