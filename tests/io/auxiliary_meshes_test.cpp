#include "io/gltf/scene/geometry_edit.hpp"
#include "io/gltf/scene/scene.hpp"
#include "tests/io/scene_files.hpp"

namespace sinew::test {
namespace {

class AuxiliaryMeshes : public ModelFiles {
protected:
    /// The body, and a second node with these members.
    static Document beside_body(const std::string& members, const char* patch = "{}") {
        return scene_of(R"([{"name": "Body", "mesh": 0}, {"mesh": 1, )" + members + "}]", patch);
    }
    std::size_t body_pieces(const Document& document) { return mesh_of(save(document)).pieces.size(); }

    /// The weight of each of the followers' points on "top".
    static std::vector<float> follower_weights(const Asset& asset) {
        Scene scene(*asset.document);
        scene.placements = scene.followers;
        const Weights weights = stored_weights(scene, flatten(scene));
        std::vector<float> on_top(weights.values.size() / 4);
        for (std::size_t slot = 0; slot < weights.values.size(); ++slot) {
            on_top[slot / 4] += weights.joints[slot] == 1 ? weights.values[slot] : 0;
        }
        return on_top;
    }
    const std::vector<float> ramp_weights{0.0625F, 0.125F, 0.1875F, 0.25F};
};

TEST_F(AuxiliaryMeshes, CollidersAreNoPartOfTheBody) {
    for (const std::string name : {"UCX_Body_01", "UBX_Body", "Body-colonly", "Body_convcolonly", "BodyCollider",
                                   "collision mesh", "Body_COL"}) {
        EXPECT_EQ(body_pieces(beside_body(R"("name": ")" + name + '"')), 1U) << name;
    }
    for (const std::string name : {"Collar", "Hat-col", "Explode1", "Colossus"}) {
        EXPECT_EQ(body_pieces(beside_body(R"("name": ")" + name + '"')), 2U) << name;
    }
    EXPECT_EQ(body_pieces(beside_body(
                  R"("name": "a")", R"({"extensions": {"OMI_physics_shape": {"shapes": [{"convex": {"mesh": 1}}]}}})")),
              1U);
    EXPECT_EQ(body_pieces(beside_body(R"("extensions": {"KHR_physics_rigid_bodies": {"collider": {}}})")), 1U);
    EXPECT_EQ(body_pieces(scene_of(R"([{"name": "UCX_alone", "mesh": 0}])")), 1U);
    EXPECT_EQ(body_pieces(scene_of(R"([{"name": "Collision Bot", "mesh": 0}, {"mesh": 1, "scale": [0.1, 0.1, 0.1]}])")),
              2U);
}

TEST_F(AuxiliaryMeshes, AWeakNameNeverCostsAMeshItsSkin) {
    EXPECT_EQ(body_pieces(scene_of(R"([{"name": "Player_Collider", "children": [1]}, {"mesh": 0}, {"mesh": 1}])")), 2U);
    const Json json = rigged(read(save(beside_body(R"("name": "Hair_Proxy")")))).document->json;
    EXPECT_TRUE(json["nodes"][1].contains("skin"));
}

TEST_F(AuxiliaryMeshes, ACollisionMeshAndAHiddenFigureAreLeftAsTheyWere) {
    for (const char* members : {R"("name": "UCX_Body", "scale": [2, 2, 2])", R"("name": "shrunk", "scale": [0, 0, 0])",
                                R"("extras": {"visible": false}, "translation": [9, 0, 0])"}) {
        const Document document = beside_body(members);
        const Json json = rigged(read(save(document))).document->json;
        EXPECT_EQ(json["nodes"][1], document.json["nodes"][1]);
        EXPECT_FALSE(has_skin_data(json["meshes"][1]["primitives"][0]));
    }
}

TEST_F(AuxiliaryMeshes, LowerLevelsAndHiddenPartsTakeTheBodysWeights) {
    Document linked = beside_body(R"("name": "coarse")", R"({"extensionsUsed": ["MSFT_lod"]})");
    linked.json["nodes"][0]["extensions"]["MSFT_lod"]["ids"] = Json::array({1});
    linked.json["scenes"][0]["nodes"].erase(1);
    const Document grouped = scene_of(
        R"([{"mesh": 0}, {"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}}, {"mesh": 1}])",
        R"({"extensionsUsed": ["KHR_node_visibility"]})");
    for (const Document& document : {linked, grouped, beside_body(R"("name": "Body_LOD1")")}) {
        const Asset asset = rigged(read(save(document)));
        EXPECT_EQ(flatten(context, asset).pieces.size(), 1U);
        EXPECT_EQ(follower_weights(asset), ramp_weights);
        EXPECT_EQ(follower_weights(rigged(asset)), ramp_weights);
        const Mesh mesh = flatten(context, asset);
        const Weights rigid{1, {1, 1, 1, 1}, {1, 1, 1, 1}};
        EXPECT_EQ(follower_weights(written(with_weights(context, asset, mesh, rigid))), std::vector<float>(4, 1));
    }
    EXPECT_EQ(body_pieces(beside_body(R"("name": "Body_LOD1", "translation": [5, 0, 0])")), 2U);
}

TEST_F(AuxiliaryMeshes, ALowerLevelFollowsAChangeOfTheRestPose) {
    const Asset asset = read(save(beside_body(R"("name": "Body_LOD1")")));
    PieceEdit edit{.moves = std::vector<Affine>(4)};
    edit.moves[2].origin = {0, 1, 0};
    const Asset moved = with_geometry(context, asset, flatten(context, asset), {&edit, 1});
    Scene scene(*moved.document);
    scene.placements = scene.followers;
    expect_points(flatten(scene).points, {{0, 0, 0}, {1, 0, 0}, {0, 3, 0}, {0, 0, 3}});
}

}  // namespace
}  // namespace sinew::test
