#include "io/import/importer.hpp"
#include "tests/io/foreign_models.hpp"

namespace sinew::test {
namespace {

class Import : public ModelFiles {
protected:
    Asset read_sample(const std::string& name) { return read(in_source("tests/io/samples/" + name)); }

    /// The joints and weights of `skinned_tetrahedron`, and a clip of one second that moves the knee sideways.
    void expect_skin_and_clip(const Asset& asset, float travel) {
        const Mesh mesh = flatten(context, asset);
        expect_tetrahedron(mesh);
        const std::vector<Joint> joints = stored_skeleton(context, asset).value().joints;
        ASSERT_EQ(joints.size(), 2U);
        EXPECT_EQ(joints[1].name, "knee");
        expect_points({joints[0].position, joints[1].position}, {{0, 0, 0}, {0, 1, 0}});
        const Weights weights = stored_weights(context, asset, mesh);
        for (std::size_t k = 0; k < mesh.points.size(); ++k) {
            EXPECT_EQ(weights.joints[4 * k], mesh.points[k].y > 1);
            EXPECT_FLOAT_EQ(weights.values[4 * k + 1], mesh.points[k].z > 1 ? 0.25F : 0);
        }
        EXPECT_FLOAT_EQ(keys(asset, "knee", "translation", "input").back(), 1);
        const std::vector<float> places = keys(asset, "knee", "translation", "output");
        EXPECT_NEAR(places.end()[-3] - places[0], travel, 1e-5);
    }

    static std::vector<float> keys(const Asset& asset, const char* node, const char* path, const char* side) {
        const Json &json = asset.document->json, &clip = json.at("animations").at(0);
        for (const Json& channel : clip["channels"]) {
            const Json& target = channel["target"];
            if (json["nodes"][target["node"].get<int>()]["name"] != Json(node) || target["path"] != Json(path))
                continue;
            return read_floats(*asset.document, clip["samplers"][channel["sampler"].get<int>()][side]);
        }
        throw std::runtime_error("no such channel");
    }
};

TEST_F(Import, EveryFormatGivesTheTetrahedronAndTakesARig) {
    for (const std::string format : {"obj", "stl", "ply", "dae", "3mf", "fbx"}) {
        SCOPED_TRACE(format);
        expect_tetrahedron(flatten(context, rigged(written(read_sample("tetrahedron." + format)))));
    }
    EXPECT_TRUE(context.warnings.empty());
}

TEST_F(Import, BinaryStlAndPlyAreReadAndTheirCornersJoined) {
    for (const auto& [name, content] : {std::pair("a.STL", binary_stl()),
                                        {"b.stl", binary_stl() + "padding"},
                                        {"a.ply", binary_ply()},
                                        {"b.ply", binary_ply(true)}}) {
        SCOPED_TRACE(name);
        const Mesh mesh = mesh_of(scratch.write(name, content));
        expect_tetrahedron(mesh);
        EXPECT_EQ(mesh.points.size(), 4U);
    }
}

TEST_F(Import, TextIsReadHoweverItWasSaved) {
    for (const std::string format : {"obj", "stl", "ply", "dae"}) {
        const std::string text = sample("tetrahedron." + format);
        std::string wide = "\xFF\xFE";
        for (const char letter : text) wide += {letter, '\0'};
        int variant = 0;
        for (const std::string& saved : {"\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"),
                                         wide, replaced(text, "\n", " \n\n\t"), text.substr(0, text.size() - 1)}) {
            SCOPED_TRACE(format + std::to_string(variant++));
            expect_tetrahedron(mesh_of(scratch.write("-é (1)." + format, saved)));
        }
    }
}

TEST_F(Import, ObjMayHaveRelativeIndicesPolygonsCommentsAndNoMaterialFile) {
    const Mesh mesh = mesh_of(scratch.write(
        "a.OBJ",
        "v\t0 0 0 # first\nv 1 0 0\nv 1 1 0\nv 0 1 0\nmtllib gone.mtl\nusemtl skin\nf -4 -3 -2 -1 # all\nl 1 3"));
    EXPECT_EQ(mesh.triangles.size(), 2U);
    ASSERT_EQ(context.warnings.size(), 1U);
    EXPECT_NE(context.warnings[0].find("\"gone.mtl\" was not found"), std::string::npos);
}

TEST_F(Import, ObjNumbersMayLackTheirLeadingZero) {
    const Mesh mesh = mesh_of(
        scratch.write("a.obj", "v .5 .5\t.25\nv 1 -.5 0\nv .125 1 +.5\nvt .5 .5\nvn .0 .0 1\nf 1/1/1 2/1/1 3/1/1\n"));
    expect_points(mesh.points, {{0.5F, 0.5F, 0.25F}, {1, -0.5F, 0}, {0.125F, 1, 0.5F}});
}

TEST_F(Import, ObjNamesKeepTheirSpaces) {
    scratch.write("a b.mtl", "newmtl red skin\nKd 1 0 0\nnewmtl red cloth\nKd 0.5 0 0\n");
    const Asset asset =
        read(scratch.write("a.obj",
                           "mtllib a b.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\no Left Arm\nusemtl red cloth\nf 1 2 3\n"
                           "o Left Leg \nf 1 2 3\ng Right Leg\nf 1 2 3\n"));
    std::vector<std::string> names;
    for (const Json& node : asset.document->json["nodes"]) names.push_back(node["name"]);
    EXPECT_EQ(names, (std::vector<std::string>{"a", "Left Arm", "Left Leg", "Right Leg"}));
    EXPECT_EQ(asset.document->json["materials"][0]["name"], "red cloth");
    EXPECT_TRUE(context.warnings.empty());
}

TEST_F(Import, ANameThatIsNotUtf8IsReportedUnlessItsEncodingIsDeclared) {
    const std::string dae =
        replaced(sample("tetrahedron.dae"), "id=\"shape\" name=\"shape\"", "id=\"shape\" name=\"\xE9t\xE9\"");
    read(scratch.write("a.dae", replaced(dae, "utf-8", "ISO-8859-1")));
    read(scratch.write("a.obj", "# \xA9 2020\n" + sample("tetrahedron.obj")));
    EXPECT_TRUE(context.warnings.empty());
    read(scratch.write("a.obj", replaced(sample("tetrahedron.obj"), "o body", "o \xE9t\xE9")));
    EXPECT_NE(context.warnings.at(0).find("not UTF-8"), std::string::npos);
}

TEST_F(Import, VertexColoursBecomeLinear) {
    const Asset asset = read_sample("tetrahedron.ply");
    const Json& attributes = asset.document->json["meshes"][0]["primitives"][0]["attributes"];
    EXPECT_NEAR(read_floats(*asset.document, attributes.at("COLOR_0")).at(1), 0.5, 0.005);
}

TEST_F(Import, ColladaKeepsItsSkinMorphAndClip) {
    const Asset asset = read_sample("tetrahedron.dae");
    expect_skin_and_clip(asset, 4);
    const Json& target = asset.document->json["meshes"][0]["primitives"][0].at("targets").at(0);
    EXPECT_EQ(read_floats(*asset.document, target["POSITION"]),
              (std::vector<float>{0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0}));
}

TEST_F(Import, ColladaMayHaveSpacesInsideItsTagsAndASkinOverAMorph) {
    const std::string spaced = replaced(sample("tetrahedron.dae"), "\">0 0", "\">\n  0 0");
    expect_skin_and_clip(read(scratch.write("a.dae", replaced(spaced, "skin source=\"#shape", "skin source=\"#morph"))),
                         4);
}

TEST_F(Import, FbxKeepsItsBindPoseSkinMorphClipAndEmbeddedTexture) {
    const Asset asset = read_sample("tetrahedron.fbx");
    expect_skin_and_clip(asset, 2);
    const Json& json = asset.document->json;
    EXPECT_EQ(json["meshes"][0]["extras"]["targetNames"], Json::array({"swell"}));
    const Json& target = json["meshes"][0]["primitives"][0].at("targets").at(0);
    EXPECT_FLOAT_EQ(std::ranges::max(read_floats(*asset.document, target["POSITION"])), 1);
    EXPECT_FLOAT_EQ(keys(asset, "body", "weights", "output").back(), 1);
    EXPECT_EQ(json.at("images").at(0)["mimeType"], "image/png");
    expect_points({stored_skeleton(context, asset)->joints[1].tip.value()}, {{0, 2, 0}});
}

TEST_F(Import, AnFbxBoneMayHaveTheNameOfAnotherObject) {
    const Asset plain = read_sample("tetrahedron.fbx");
    const Asset asset =
        read(scratch.write("a.fbx", replaced(replaced(sample("tetrahedron.fbx"), "knee", "body"), "hip", "rig")));
    const Skeleton bones = stored_skeleton(context, asset).value();
    ASSERT_EQ(bones.joints.size(), 2U);
    EXPECT_EQ(bones.joints[0].name + " " + bones.joints[1].name, "rig body");
    EXPECT_EQ(bones.joints[1].parent, 0);
    expect_points({bones.joints[1].position}, {{0, 1, 0}});
    EXPECT_EQ(asset.document->json["skins"], plain.document->json["skins"]);
    EXPECT_EQ(asset.document->json["animations"][0]["channels"].size(),
              plain.document->json["animations"][0]["channels"].size());
}

TEST_F(Import, TwoFbxBonesMayShareAName) {
    const Asset asset = read_sample("twin_bones.fbx");
    const Skeleton bones = stored_skeleton(context, asset).value();
    ASSERT_EQ(bones.joints.size(), 2U);
    EXPECT_EQ(bones.joints[0].name + " " + bones.joints[1].name, "link link");
    expect_points({bones.joints[0].position, bones.joints[1].position}, {{0, 0, 0}, {0, 1, 0}});
    const Weights weights = stored_weights(context, asset, flatten(context, asset));
    EXPECT_EQ((std::array{weights.joints.at(0), weights.joints.at(4), weights.joints.at(8)}),
              (std::array<std::uint16_t, 3>{0, 0, 1}));
}

TEST_F(Import, EachFaultIsNamed) {
    const std::string obj = sample("tetrahedron.obj"), ply = sample("tetrahedron.ply");
    expect_refused(scratch.write("a.obj", replaced(obj, "v 0 2 0", "v 0 nan 0")), "line 5 has \"nan\"");
    expect_refused(scratch.write("a.obj", replaced(obj, "v 0 2 0", "v 0 2")), "line 5 has 2 numbers");
    expect_refused(scratch.write("a.obj", replaced(obj, "f 2 3 4", "f 2 3 9")), "out of range");
    expect_refused(scratch.write("a.obj", obj.substr(0, obj.size() - 3)), "cut short");
    expect_refused(scratch.write("a.obj", obj.substr(0, obj.find("f 1"))), "no triangles");
    expect_refused(scratch.write("a.ply", replaced(ply, "3 1 2 3", "3 1 2 9")), "out of range");
    expect_refused(scratch.write("a.ply", replaced(ply, "face 4", "face 0")), "no triangles");
    expect_refused(scratch.write("a.ply", replaced(binary_ply(), "vertex 4", "vertex 4000000000")), "cut short");
    expect_refused(scratch.write("a.stl", binary_stl().replace(80, 4, raw(-1))), "promises 4294967295 triangles");
    expect_refused(scratch.write("a.stl", binary_stl().replace(96, 4, raw(NAN))), "NaN");
}

TEST_F(Import, TheImporterIsStoppedAtItsMemoryLimit) {
    std::string text = sample("tetrahedron.obj");
    for (int k = 0; k < 1'000'000; ++k) text += "f 1 2 3\n";
    const Resolver resolver(scratch.write("a.obj", text), {});
    try {
        import_model(resolver, "obj", {.seconds = 60, .bytes = std::size_t{100} << 20});
        ADD_FAILURE() << "a million faces fitted in 100 MiB";
    } catch (const Error& error) {
        EXPECT_NE(error.cause().find("memory"), std::string::npos) << error.what();
    }
}

using LongImport = ModelFiles;

TEST_F(LongImport, TheImporterIsStoppedAtItsTimeLimit) {
    // Cutting one polygon into triangles takes time that grows with the square of its corners.
    std::string points, face = "f";
    for (int k = 0; k < 400'000; ++k) {
        const double angle = k * 6.28 / 400'000, radius = 1000 + 500 * (k % 2);
        points +=
            "v " + std::to_string(radius * std::cos(angle)) + ' ' + std::to_string(radius * std::sin(angle)) + " 0\n";
        face += ' ' + std::to_string(k + 1);
    }
    const Resolver resolver(scratch.write("a.obj", points + face + '\n'), {});
    try {
        import_model(resolver, "obj", {.seconds = 1, .bytes = std::size_t{1} << 30});
        ADD_FAILURE() << "the polygon was cut within a second";
    } catch (const Error& error) {
        EXPECT_NE(error.cause().find("more than 1 s"), std::string::npos) << error.what();
    }
}

}  // namespace
}  // namespace sinew::test
