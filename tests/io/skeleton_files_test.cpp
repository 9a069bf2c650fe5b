// Skeletons as other tools store them: in copies, with a humanoid map, and with things that hang on them.
#include "io/gltf/skin/hierarchy_transfer.hpp"
#include "io/gltf/skin/skeleton_copies.hpp"
#include "tests/io/scene_files.hpp"

namespace sinew::test {
namespace {

class SkeletonFiles : public ModelFiles {
protected:
    std::vector<std::string> clip_names(const Asset& asset) {
        std::vector<std::string> names;
        for (const Clip& clip : read_clips(context, asset)) names.push_back(clip.name);
        return names;
    }
    Asset transferred(const Document& source, const Document& target) {
        const Asset from = read(save(source)), to = read(save(target));
        const Mesh mesh = flatten(context, to);
        const Asset skinned = with_skin(context, to, mesh, *stored_skeleton(context, from), ramp(mesh), dropped);
        return written(with_source_hierarchy(context, skinned, from, read_clips(context, from), dropped));
    }
    const Channel bow{2, Animated::rotation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, 0, 0.6F, 0.8F}};
};

TEST_F(SkeletonFiles, ACopyOfSomeJointsMovesWithTheOriginals) {
    Document document = skinned_tetrahedron();
    Json& json = document.json;
    json["nodes"].push_back({{"name", "knee"}, {"translation", {0, 1, 0}}});
    json["skins"].push_back({{"joints", {5}}});
    json["scenes"][0]["nodes"].push_back(5);
    const Asset asset = read(save(document));
    EXPECT_EQ(stored_skeleton(context, with_one_skeleton(asset))->joints.size(), 2U);
    const Clip clip = with_copies_keyed(asset, {"bow", {bow}});
    const std::vector<Affine> poses = sample_clip(context, asset, clip, std::vector{1.0F});
    expect_points({map_point(poses[2], {1, 0, 0})}, {{0.28F, 0.96F, 0}});

    json["nodes"][5]["translation"] = {2, 1, 0};
    EXPECT_EQ(stored_skeleton(context, with_one_skeleton(read(save(document))))->joints.size(), 3U);
}

TEST_F(SkeletonFiles, OnlyAnUneditedGeneratedClipIsReplaced) {
    Clip clip{"bend", {bow}};
    const Asset once = written(with_added_clips(context, read(save(skinned_tetrahedron())), {&clip, 1}));
    EXPECT_EQ(clip_names(once), (std::vector<std::string>{"bend_original", "bend"}));
    EXPECT_EQ(read_clips(context, once)[0].channels.at(0).values.back(), 2);
    EXPECT_EQ(context.warnings.size(), 1U);
    clip.channels[0].times[1] = 3;
    EXPECT_EQ(clip_names(with_added_clips(context, once, {&clip, 1})), clip_names(once));

    Document edited = *once.document;
    edited.json["animations"][1]["samplers"][0]["input"] = add_floats(edited, {0, 2}, 1);
    EXPECT_EQ(clip_names(with_added_clips(context, read(save(edited)), {&clip, 1})),
              (std::vector<std::string>{"bend_original", "bend_original_2", "bend"}));
}

TEST_F(SkeletonFiles, EachVersionOfTheHumanoidMapGivesRoles) {
    const auto roles = [&](const char* extensions) {
        Document document = skinned_tetrahedron();
        document.json["extensions"] = Json::parse(extensions);
        const Skeleton stored = *stored_skeleton(context, read(save(document)));
        return stored.joints[0].role + " " + stored.joints[1].role;
    };
    EXPECT_EQ(roles(R"({"VRM": {"humanoid": {"humanBones": [{"bone": "leftThumbProximal", "node": 2},
        {"bone": "rightLittleDistal", "node": 3}, {"bone": "jaw", "node": -1}]}}})"),
              "thumb_1_l little_3_r");
    EXPECT_EQ(roles(R"({"VRMC_vrm": {"humanoid": {"humanBones": {"leftThumbProximal": {"node": 2},
        "upperChest": {"node": 3}}}}})"),
              "thumb_2_l spine_1");
    EXPECT_EQ(roles(R"({"VRMC_vrm_animation": {"humanoid": {"humanBones": {"hips": {"node": 2}}}}})"), "hips ");
}

TEST_F(SkeletonFiles, ATransferCarriesSocketsPropsAndMorphKeysOfTheSameName) {
    Document source = skinned_tetrahedron(), target = tetrahedron();
    Json& json = source.json;
    json["materials"][0] = {{"name", "steel"}};
    json["meshes"][1]["primitives"][0] = {{"attributes", {{"POSITION", 0}}}, {"indices", 1}, {"material", 0}};
    json["nodes"].push_back(
        {{"name", "grip"}, {"translation", {4, 0, 0}}, {"extras", {{"slot", 1}}}, {"children", {6}}});
    json["nodes"].push_back({{"name", "sword"}, {"mesh", 1}});
    json["nodes"][3]["children"].push_back(5);
    for (Document* document : {&source, &target}) {
        first_primitive(*document)["targets"][0]["POSITION"] = 0;
        document->json["meshes"][0]["extras"]["targetNames"][0] = "smile";
    }
    add_channel(source, "bend", 5, "scale");
    add_channel(source, "bend", 0, "weights");

    const Asset body = transferred(source, target);
    const Hierarchy tree = hierarchy_of(body.document->json);
    EXPECT_EQ(tree.parent[named_node(body, "grip")], named_node(body, "knee"));
    EXPECT_EQ(node_json(body, "grip")["extras"]["slot"], 1);
    const Mesh mesh = flatten(context, body);
    expect_points({mesh.points.at(7)}, {{4, 1, 3}});
    EXPECT_EQ(mesh.pieces.at(1).material_name, "steel");
    EXPECT_EQ(read_clips(context, body).at(0).channels.size(), 3U);
    EXPECT_TRUE(dropped.empty());

    target.json["nodes"][0]["scale"] = {0.2, 0.2, 0.2};
    EXPECT_FALSE(node_json(transferred(source, target), "sword").contains("mesh"));
    EXPECT_EQ(dropped.size(), 1U);
}

}  // namespace
}  // namespace sinew::test
