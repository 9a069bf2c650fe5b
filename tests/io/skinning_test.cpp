#include "io/gltf/hierarchy.hpp"
#include "tests/io/model_files.hpp"

namespace sinew::test {
namespace {

using Skinning = ModelFiles;

int node_named(const Asset& asset, const char* name) {
    const Json& nodes = asset.document->json["nodes"];
    for (int node = 0; node < std::ssize(nodes); ++node) {
        if (text_member(nodes[node], "name") == name) return node;
    }
    return -1;
}

std::vector<float> floats_at(const Asset& asset, const char* pointer) {
    return read_floats(*asset.document, asset.document->json.at(Json::json_pointer(pointer)).get<int>());
}

TEST_F(Skinning, ARigIsReadBackAsItWasGiven) {
    skeleton.joints.push_back({.name = "prop", .parent = 0, .position = {1, 1, 1}, .deforms = false});
    const Asset asset = rigged(read(save(tetrahedron())));
    const std::vector<Joint> joints = stored_skeleton(context, asset)->joints;
    ASSERT_EQ(joints.size(), 3U);
    for (std::size_t k = 0; k < 3; ++k) {
        const Joint &found = joints[k], &given = skeleton.joints[k];
        EXPECT_EQ(std::tie(found.name, found.role, found.parent, found.deforms),
                  std::tie(given.name, given.role, given.parent, given.deforms));
        expect_points({found.position, found.tip.value_or(Vec3{})}, {given.position, given.tip.value_or(Vec3{})});
        EXPECT_NEAR(found.orientation.x, given.orientation.x, 1e-6);
    }
    EXPECT_EQ(stored_weights(context, asset, flatten(context, asset)).values[13], 0.25F);
    EXPECT_TRUE(dropped.empty());
}

TEST_F(Skinning, TheFirstFormatOfOurNotesIsRead) {
    const std::vector<Joint> joints =
        stored_skeleton(context, read(in_source("tests/io/samples/notes_format_1.gltf")))->joints;
    EXPECT_EQ(joints.at(1).role, "hips");
    EXPECT_FALSE(joints[0].deforms);
    EXPECT_TRUE(joints[1].deforms);
}

TEST_F(Skinning, EightInfluencesOnManyJointsFitTheirAttributes) {
    for (int k = 0; k < 300; ++k) skeleton.joints.push_back({.name = std::to_string(k), .parent = 0});
    Weights weights{.influences = 7};
    for (int k = 0; k < 28; ++k) {
        weights.joints.push_back(295 + k % 7);
        weights.values.push_back(0.143F);
    }
    const Asset plain = read(save(tetrahedron()));
    const Mesh mesh = flatten(context, plain);
    const Weights stored =
        stored_weights(context, written(with_skin(context, plain, mesh, skeleton, weights, dropped)), mesh);
    ASSERT_EQ(stored.influences, 8);
    EXPECT_EQ(stored.joints[30], 301);
    EXPECT_NEAR(stored.values[30], 1.0 / 7, 1e-6);
}

TEST_F(Skinning, EverythingElseSurvives) {
    Document document = tetrahedron(R"({"extras": {"é": [1, 2.5]}, "extensionsUsed": ["ACME_thing"],
        "extensions": {"ACME_thing": {"accessor": 2}}, "asset": {"copyright": "CC0"},
        "materials": [{"name": "skin", "extras": {"x": 1}}], "nodes": [{"mesh": 0, "scale": [2, 2, 2], "extras": 5}]})");
    add_floats(document, {7, 8}, 1);
    first_primitive(document)["material"] = 0;
    first_primitive(document)["attributes"]["TEXCOORD_0"] = add_floats(document, {0, 1, 2, 3, 4, 5, 6, 7}, 2);
    const Asset asset = rigged(read(save(document)));
    for (const char* pointer : {"/extras", "/extensions", "/materials", "/asset/copyright", "/nodes/0/extras"}) {
        EXPECT_EQ(asset.document->json.at(Json::json_pointer(pointer)), document.json[Json::json_pointer(pointer)]);
    }
    EXPECT_EQ(floats_at(asset, "/extensions/ACME_thing/accessor"), (std::vector<float>{7, 8}));
    EXPECT_EQ(floats_at(asset, "/meshes/0/primitives/0/attributes/TEXCOORD_0").at(7), 7);
}

TEST_F(Skinning, AMirrorIsBakedIntoNormalsTangentsMorphsAndWinding) {
    Document document = tetrahedron(R"({"nodes": [{"mesh": 0, "scale": [-3, 4, 1]}]})");
    const auto repeated = [&](const std::vector<float>& element) {
        std::vector<float> values;
        for (int k = 0; k < 4; ++k) values.insert(values.end(), element.begin(), element.end());
        return add_floats(document, values, element.size(), ViewTarget::vertices);
    };
    const float half = std::sqrt(0.5F);
    first_primitive(document)["attributes"]["NORMAL"] = repeated({half, half, 0});
    first_primitive(document)["attributes"]["TANGENT"] = repeated({half, -half, 0, 1});
    first_primitive(document)["targets"][0]["POSITION"] = repeated({1, 1, 1});
    add_channel(document, "smile", 0, "weights");
    const Asset asset = rigged(read(save(document)));
    const auto first = [&](const char* pointer) {
        const std::vector<float> values = floats_at(asset, pointer);
        return Vec3{values[0], values[1], values[2]};
    };
    expect_points(
        {first("/meshes/0/primitives/0/attributes/NORMAL"), first("/meshes/0/primitives/0/attributes/TANGENT"),
         first("/meshes/0/primitives/0/targets/0/POSITION")},
        {{-0.8F, 0.6F, 0}, {-0.6F, -0.8F, 0}, {-3, 4, 1}});
    EXPECT_EQ(floats_at(asset, "/meshes/0/primitives/0/attributes/TANGENT")[3], -1);
    EXPECT_FLOAT_EQ(volume_of(flatten(context, asset)), 12);
    EXPECT_EQ(asset.document->json.at("animations").size(), 1U);
}

TEST_F(Skinning, EachInstanceGetsItsOwnWeights) {
    Document document = tetrahedron(R"({"scenes": [{"nodes": [0, 1]}, {"nodes": [2]}, {"nodes": [0]}],
        "extensionsUsed": ["EXT_mesh_gpu_instancing"],
        "nodes": [{"mesh": 0}, {"mesh": 0, "translation": [5, 0, 0]}, {"mesh": 0}]})");
    document.json["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] =
        add_floats(document, {0, 0, 0, 0, 7, 0}, 3);
    const Asset asset = rigged(read(save(document)));
    const Mesh mesh = flatten(context, asset);
    expect_points({mesh.points.at(1), mesh.points.at(5), mesh.points.at(9)}, {{1, 0, 0}, {6, 0, 0}, {6, 7, 0}});
    const Weights weights = stored_weights(context, asset, mesh);
    for (std::size_t k = 0; k < 12; ++k) EXPECT_EQ(weights.values[4 * k + 1], ramp(mesh).values[2 * k + 1]);
    EXPECT_FALSE(asset.document->json.contains("extensionsUsed"));
    EXPECT_FALSE(asset.document->json["meshes"][0]["primitives"][0]["attributes"].contains("JOINTS_0"));
}

TEST_F(Skinning, ReplacingKeepsWhatHungOnOldBonesInPlace) {
    Document document = skinned_tetrahedron();
    Json& json = document.json;
    json["cameras"] = Json::parse(R"([{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}])");
    json["meshes"][1]["primitives"][0] = {{"attributes", {{"POSITION", 0}}}, {"indices", 1}};
    json["nodes"].push_back({{"name", "sword"}, {"mesh", 1}, {"translation", {2, 0, 0}}, {"children", {7}}});
    json["nodes"].push_back({{"name", "eye"}, {"camera", 0}, {"translation", {0, 1, 1}}});
    json["nodes"].push_back({{"name", "point"}, {"translation", {0, 0, 1}}});
    json["nodes"].push_back({{"name", "crane"}, {"camera", 0}});
    json["nodes"][3].update({{"translation", {4, 1, 0}}, {"children", {4, 5, 6}}});
    json["scenes"][0]["nodes"].push_back(8);
    add_channel(document, "shot", 2, "scale");
    add_channel(document, "shot", 8, "translation");

    const Asset asset = rigged(read(save(document)));
    const Hierarchy tree = hierarchy_of(asset.document->json);
    const auto place = [&](const char* name) { return tree.world.at(node_named(asset, name)).point({}); };
    expect_points({place("eye"), place("point")}, {{4, 2, 1}, {6, 1, 1}});
    EXPECT_EQ(tree.parent[node_named(asset, "eye")], node_named(asset, "top"));
    for (const char* gone : {"hip", "knee", "knee_End", "old armature"}) EXPECT_EQ(node_named(asset, gone), -1) << gone;
    EXPECT_EQ(dropped, (std::vector<std::string>{"the old skin and its 2 joints", "clip \"bend\"",
                                                 "1 of the 2 channels of clip \"shot\""}));
    EXPECT_EQ(asset.document->json["animations"][0]["channels"][0]["target"]["node"], node_named(asset, "crane"));
}

TEST_F(Skinning, AClipThatIsLeftMovingNothingVisibleGoesWhole) {
    Document document = skinned_tetrahedron();
    document.json["nodes"].push_back({{"name", "foot target"}});
    document.json["nodes"][1]["children"].push_back(5);
    add_channel(document, "bend", 5, "translation");
    EXPECT_FALSE(rigged(read(save(document))).document->json.contains("animations"));
    EXPECT_EQ(dropped.back(), "clip \"bend\"");
}

TEST_F(Skinning, ReplacingKeepsTheClipsWhoseJointsStayAsTheyWere) {
    const Asset first = rigged(read(save(skinned_tetrahedron())));
    Document document = *first.document;
    const int top = node_named(first, "top");
    add_channel(document, "nod", top, "scale");
    const Asset same = rigged(read(save(document)));
    ASSERT_EQ(list(same.document->json, "animations").size(), 1);
    EXPECT_EQ(same.document->json["animations"][0]["channels"][0]["target"]["node"], node_named(same, "top"));

    document.json["nodes"][top]["rotation"] = {0, 0.6, 0, 0.8};
    EXPECT_FALSE(rigged(read(save(document))).document->json.contains("animations"));
    EXPECT_EQ(dropped.back(), "clip \"nod\"");
}

TEST_F(Skinning, ReplacingAgainLeavesNothingBehind) {
    rigged(rigged(rigged(read(save(skinned_tetrahedron())))));
    EXPECT_NEAR(content_of(outputs[2]).size(), content_of(outputs[0]).size(), 8);
}

TEST_F(Skinning, ASkeletonThatIsNoHumanoidEndsAnAvatarButKeepsItsLicence) {
    Document document = skinned_tetrahedron();
    document.json.merge_patch(Json::parse(R"({
        "extensionsUsed": ["VRM", "VRMC_vrm", "VRMC_springBone", "VRMC_node_constraint"], "extensions": {
        "VRM": {"meta": {"title": "t"}, "humanoid": {"humanBones": [{"node": 2}]}, "firstPerson": {"firstPersonBone": 3},
                "secondaryAnimation": {"boneGroups": [{"bones": [3]}]}},
        "VRMC_vrm": {"meta": {"authors": ["a"]}, "humanoid": {"humanBones": {"hips": {"node": 2}}},
                     "expressions": {"preset": {"happy": {"morphTargetBinds": [{"node": 5}]}}}},
        "VRMC_springBone": {"springs": [{"joints": [{"node": 3}]}]}}})"));
    document.json["nodes"].push_back(Json::parse(
        R"({"name": "face", "extensions": {"VRMC_node_constraint": {"constraint": {"aim": {"source": 3}}}}})"));
    const Asset asset = rigged(read(save(document)));
    EXPECT_EQ(asset.document->json["asset"]["copyright"], "a");
    EXPECT_EQ(asset.document->json["nodes"][1], Json({{"name", "face"}}));
    EXPECT_EQ(asset.document->json["extensionsUsed"], Json::array({"VRMC_springBone"}));
    EXPECT_EQ(std::ranges::count(dropped, "1 VRM spring joint"), 1);
    EXPECT_EQ(std::ranges::count(dropped, "1 VRM node constraint"), 1);
}

TEST_F(Skinning, ALightKeepsTheProfileInItsBufferView) {
    Document document = skinned_tetrahedron();
    document.json["extensionsUsed"] = {"EXT_lights_ies"};
    const Json::json_pointer view("/extensions/EXT_lights_ies/lights/0/bufferView");
    document.json[view] = add_view(document, bytes_of(std::string("IESNA:LM-63-2002")));
    const Asset asset = rigged(read(save(document)));
    EXPECT_EQ(asset.document->views.at(asset.document->json.at(view)).data, "IESNA:LM-63-2002");
}

TEST_F(Skinning, AnUnknownExtensionKeepsItsNodeNumbers) {
    Document document = skinned_tetrahedron();
    document.json["extensionsUsed"] = {"ACME_thing"};
    document.json["nodes"].push_back({{"name", "last"}});
    const Asset asset = rigged(read(save(document)));
    EXPECT_EQ(node_named(asset, "last"), 5);
    EXPECT_EQ(node_named(asset, "hip"), -1);
    EXPECT_NE(context.warnings.at(0).find("ACME_thing"), std::string::npos);
}

TEST_F(Skinning, NewWeightsKeepTheSkeletonItsClipsAndTheShape) {
    Document posed = skinned_tetrahedron(), split = skinned_tetrahedron();
    posed.json["nodes"][3]["translation"] = {4, 1, 0};
    // A second skeleton under a root of its own, and a mesh with no skin.
    split.json["meshes"][1]["primitives"][0] = {{"attributes", {{"POSITION", 0}}}, {"indices", 1}};
    split.json["nodes"].push_back({{"name", "other"}});
    split.json["nodes"].push_back({{"mesh", 1}, {"translation", {0, 0, 9}}});
    split.json["skins"].push_back({{"joints", {5}}});
    split.json["scenes"][0]["nodes"] = {0, 1, 5, 6};
    for (const Document& document : {skinned_tetrahedron(), posed, split}) {
        const Asset before = read(save(document));
        const Mesh mesh = flatten(context, before);
        const Asset after = written(with_weights(context, before, mesh, ramp(mesh)));
        expect_points(flatten(context, after).points, mesh.points);
        const Weights weights = stored_weights(context, after, mesh);
        for (std::size_t k = 0; k < mesh.points.size(); ++k) {
            EXPECT_EQ(weights.joints[4 * k + 1], 1);
            EXPECT_EQ(weights.values[4 * k + 1], ramp(mesh).values[2 * k + 1]);
        }
        for (int node = 1; node < 5; ++node)
            EXPECT_EQ(after.document->json["nodes"][node], document.json["nodes"][node]);
        EXPECT_EQ(floats_at(after, "/animations/0/samplers/0/output").at(5), 2);
        EXPECT_EQ(after.document->json["skins"].size(), 1U);
    }
}

TEST_F(Skinning, NewWeightsLeaveAPropOnItsBone) {
    Document document = skinned_tetrahedron();
    document.json["meshes"][1]["primitives"][0] = {{"attributes", {{"POSITION", 0}}}, {"indices", 1}};
    document.json["nodes"][4] = {{"mesh", 1}};
    const Asset before = read(save(document));
    const Mesh mesh = flatten(context, before);
    const Weights weights = stored_weights(context, written(with_weights(context, before, mesh, ramp(mesh))), mesh);
    EXPECT_EQ(std::tie(weights.joints[16], weights.values[16]), std::tuple(1, 1.0F));
    EXPECT_EQ(context.warnings.size(), 1U);
}

}  // namespace
}  // namespace sinew::test
