// Small text FBX files whose right answers are worked out from the FBX SDK's documented formulas.
#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numbers>

#include "core/weight_rows.hpp"
#include "io/gltf/clips/clips.hpp"
#include "io/gltf/hierarchy.hpp"
#include "tests/io/model_files.hpp"

namespace sinew::test {
namespace {

class FbxReading : public ModelFiles {
protected:
    using Properties = std::vector<std::pair<std::string, std::string>>;
    static constexpr double second = 46'186'158'000;
    static constexpr int stepped = 0x2, stepped_at_once = 0x102, linear = 0x4, by_user = 0x408, weighted = 0x300'0408,
                         spline = 0x2108, no_overshoot = 0x6108, tcb = 0x208;

    static std::string properties(const Properties& all) {
        std::string text = "Properties70: {\n";
        for (const auto& [name, value] : all)
            text += fmt::format("P: \"{}\", \"Color\", \"\", \"A\", {}\n", name, value);
        return text + "}\n";
    }

    template <typename Number = double>
    static std::string array(const char* name, const std::vector<Number>& numbers) {
        return fmt::format("{}: *{} {{\na: {}\n}}\n", name, numbers.size(), fmt::join(numbers, ","));
    }

    static std::string matrix(const char* name, const NodePose& pose) {
        std::vector<double> numbers;
        for (const auto& column : matrix_of(pose).columns)
            numbers.insert(numbers.end(), {column[0], column[1], column[2], 0});
        numbers.back() = 1;
        return array(name, numbers);
    }

    void connect(int source, int destination, const std::string& property = "") {
        connections += property.empty() ? fmt::format("C: \"OO\",{},{}\n", source, destination)
                                        : fmt::format("C: \"OP\",{},{},\"{}\"\n", source, destination, property);
    }

    int add(const char* kind, const char* subclass, const std::string& name, const std::string& body, int destination,
            const std::string& property = "") {
        objects += fmt::format("{0}: {1}, \"{0}::{2}\", \"{3}\" {{\n{4}}}\n", kind, ++last_id, name, subclass, body);
        if (destination >= 0) connect(last_id, destination, property);
        return last_id;
    }

    int node(const Properties& own, int parent = 0, const std::string& name = "node") {
        return add("Model", "LimbNode", name, properties(own), parent);
    }

    /// A triangle with a corner on each axis.
    int mesh(const Properties& own = {}, int parent = 0) {
        const std::string one_material = R"(LayerElementMaterial: 0 {
            MappingInformationType: "AllSame"
            ReferenceInformationType: "IndexToDirect"
            Materials: *1 { a: 0 }
        }
        Layer: 0 { LayerElement: { Type: "LayerElementMaterial" TypedIndex: 0 } }
        )";
        const int model = add("Model", "Mesh", "body", properties(own), parent);
        geometry = add("Geometry", "Mesh", "",
                       array("Vertices", {1, 0, 0, 0, 1, 0, 0, 0, 1}) + array<int>("PolygonVertexIndex", {0, 1, -3}) +
                           one_material,
                       model);
        return model;
    }

    /// Binds the whole of the last mesh. The poses are in the world.
    void bind(int joint, const NodePose& link, const NodePose& mesh_pose,
              const std::vector<double>& weights = {1, 1, 1}) {
        const std::string body = array<int>("Indexes", {0, 1, 2}) + array("Weights", weights) +
                                 matrix("TransformLink", link) +
                                 matrix("Transform", pose_of(inverse(matrix_of(link)) * matrix_of(mesh_pose)));
        connect(joint, add("Deformer", "Cluster", "", body, add("Deformer", "Skin", "", "", geometry)));
    }

    /// Shapes that raise the second corner of the last mesh, and have no normals.
    int channel(const std::string& name, double percent, const std::vector<double>& full,
                const std::vector<double>& rises) {
        const int id = add("Deformer", "BlendShapeChannel", name,
                           fmt::format("DeformPercent: {}\n", percent) + array("FullWeights", full),
                           add("Deformer", "BlendShape", "", "", geometry));
        for (const double rise : rises) {
            add("Geometry", "Shape", fmt::format("up{}", rise),
                array<int>("Indexes", {1}) + array("Vertices", {0, rise, 0}), id);
        }
        return id;
    }

    void take(double start = 0, double stop = 10) {
        stack = add("AnimationStack", "", "take",
                    properties({{"LocalStart", fmt::format("{:.0f}", start * second)},
                                {"LocalStop", fmt::format("{:.0f}", stop * second)}}),
                    -1);
        add_layer({});
    }
    void add_layer(const Properties& own) { layer = add("AnimationLayer", "", "", properties(own), stack); }

    struct Keys {
        std::vector<double> values;  ///< A second apart.
        int flags = linear;
        std::vector<int> data{0, 0, 0, 0};
        std::string more;
    };

    static int bits(float value) { return std::bit_cast<int>(value); }

    void animate(int target, const std::string& property, const std::string& component, const Keys& keys) {
        if (stack == 0) take();
        std::vector<std::int64_t> times;
        while (times.size() < keys.values.size()) times.push_back(std::llround(times.size() * second));
        const int group = add("AnimationCurveNode", "", "", "", target, property);
        connect(group, layer);
        add("AnimationCurve", "", "",
            array("KeyTime", times) + array("KeyValueFloat", keys.values) + array<int>("KeyAttrFlags", {keys.flags}) +
                array("KeyAttrDataFloat", keys.data) + array<std::size_t>("KeyAttrRefCount", {times.size()}) +
                keys.more,
            group, "d|" + component);
    }

    /// Reads the file, and begins another.
    void load(const Properties& settings = {{"UnitScaleFactor", "100"}}) {
        asset = written(read(scratch.write(
            "a.fbx", fmt::format("; FBX 7.4.0 project file\nFBXHeaderExtension: {{\nFBXVersion: 7400\n}}\n"
                                 "GlobalSettings: {{\n{}}}\nObjects: {{\n{}}}\nConnections: {{\n{}}}\n",
                                 properties(settings), std::exchange(objects, ""), std::exchange(connections, "")))));
        stack = 0;
    }

    std::vector<Vec3> at_rest() { return flatten(context, asset).points; }

    std::vector<Vec3> at(float time) {
        Document document = *asset.document;
        const Clip clip = read_clips(context, asset).at(0);
        for (const Channel& keys : clip.channels) {
            const char* path =
                std::array{"translation", "rotation", "scale", "weights"}[static_cast<int>(keys.property)];
            document.json["nodes"][keys.node][path] = channel_value(keys, time);
        }
        return mesh_of(save(document)).points;
    }

    /// Slides a mesh along X, and checks where it is at some times.
    void expect_slide(const Keys& keys, const std::vector<std::pair<float, float>>& places) {
        animate(mesh(), "Lcl Translation", "X", keys);
        load();
        for (const auto& [time, x] : places) EXPECT_NEAR(at(time)[1].x, x, 0.02) << "at " << time;
    }

    [[nodiscard]] const Json& json() const { return asset.document->json; }

    std::string objects, connections;
    int last_id = 0, geometry = 0, stack = 0, layer = 0;
    Asset asset;
    const double root_half = std::sqrt(0.5);
};

TEST_F(FbxReading, PostRotationIsUndoneAndTheOrderOfAnglesCounts) {
    mesh({{"PreRotation", "90,0,0"}, {"PostRotation", "0,0,90"}});
    mesh({{"Lcl Rotation", "90,0,90"}, {"RotationOrder", "5"}});
    mesh({{"Lcl Rotation", "90,0,90"}, {"RotationOrder", "5"}, {"PreRotation", "0,30,0"}, {"RotationActive", "0"}});
    load();
    expect_points(
        at_rest(),
        {{0, 0, -1}, {1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 0}});
}

TEST_F(FbxReading, ANodeTurnsAndScalesAboutItsPivots) {
    const int lid = mesh({{"RotationPivot", "1,0,0"}, {"ScalingPivot", "1,0,0"}, {"Lcl Scaling", "2,2,2"}});
    animate(lid, "Lcl Rotation", "Z", {{0, 720}});
    load();
    for (const float time : {0.0F, 0.11F, 0.5F, 0.83F}) {
        const float c = 2 * std::cos(time * 4 * std::numbers::pi_v<float>),
                    s = 2 * std::sin(time * 4 * std::numbers::pi_v<float>);
        expect_points(at(time), {{1, 0, 0}, {1 - c - s, c - s, 0}, {1 - c, -s, 2}}, 0.02F);
    }
}

TEST_F(FbxReading, AGeometricTransformMovesTheMeshAndNotTheChildren) {
    const int lid = mesh({{"GeometricTranslation", "0,5,0"}, {"GeometricScaling", "-1,1,1"}});
    mesh({}, lid);
    animate(lid, "Lcl Translation", "Z", {{0, 2}});
    load();
    expect_points(at(0.5F), {{-1, 5, 1}, {0, 6, 1}, {0, 5, 2}, {1, 0, 1}, {0, 1, 1}, {0, 0, 2}});
    const Mesh rest = flatten(context, asset);
    const Triangle face = rest.triangles[0];
    EXPECT_GT(cross(rest.points[face.b] - rest.points[face.a], rest.points[face.c] - rest.points[face.a]).z, 0);
}

TEST_F(FbxReading, ACompensatedNodeIsMovedByItsParentsScaleAndNotStretched) {
    const Properties hand{{"Lcl Translation", "1,0,0"}, {"Lcl Rotation", "0,0,45"}, {"InheritType", "2"}};
    const auto turned = [&](float x) {
        const auto r = static_cast<float>(root_half);
        return std::vector<Vec3>{{x + r, r, 0}, {x - r, r, 0}, {x, 0, 1}};
    };
    mesh(hand, node({{"Lcl Scaling", "3,3,3"}}));
    load();
    expect_points(at_rest(), turned(3));
    EXPECT_EQ(json()["nodes"].size(), 3U);

    const int arm = node({});
    mesh(hand, arm);
    animate(arm, "Lcl Scaling", "X", {{1, 3}});
    load();
    expect_points(at_rest(), turned(1));
    expect_points(at(0.45F), turned(1.9F), 0.005F);
}

TEST_F(FbxReading, AParentsScaleMayActAlongTheChildsOwnAxes) {
    mesh({{"Lcl Rotation", "0,0,90"}, {"InheritType", "0"}}, node({{"Lcl Scaling", "2,1,1"}}));
    mesh({{"Lcl Rotation", "0,0,90"}, {"InheritType", "0"}}, node({{"Lcl Scaling", "-1,1,1"}}));
    load();
    const std::vector<Vec3> points = at_rest();
    expect_points({points[0], points[1], points[3], points[4]}, {{0, 2, 0}, {-1, 0, 0}, {0, -1, 0}, {-1, 0, 0}});
}

TEST_F(FbxReading, SteppedKeysHold) {
    expect_slide({{0, 10, 4}, stepped}, {{0.99F, 0}, {1, 10}, {1.99F, 10}, {2, 4}});
    EXPECT_EQ(json()["animations"][0]["samplers"][0]["interpolation"], "STEP");
    expect_slide({{0, 10, 4}, stepped_at_once}, {{0, 0}, {0.01F, 10}, {1, 10}, {1.01F, 4}});
}

TEST_F(FbxReading, EasedKeysFollowTheirTangents) {
    expect_slide({{0, 10}, by_user}, {{0.2F, 1.04F}, {0.5F, 5}});
    expect_slide({{0, 0}, by_user, {bits(8), bits(-8), 0, 0}}, {{0.5F, 2}});
    // Handles at 0.8 and 0.9 of the time: halfway along the curve, time is at 0.7625.
    expect_slide({{0, 10}, weighted, {0, 0, 8000 | 1000 << 16, 0}}, {{0.7625F, 5}});
}

TEST_F(FbxReading, AutomaticTangentsAreWorkedOut) {
    // Halfway between two keys, a cubic is at their mean plus an eighth of the difference of their slopes.
    expect_slide({{0, 8, 8}, spline}, {{0.5F, 4.5F}, {1.5F, 8.5F}});
    expect_slide({{0, 8, 8}, no_overshoot}, {{0.5F, 4}, {1.5F, 8}});
    expect_slide({{0, 8, 8}, tcb, {bits(0.5F), 0, 0, 0}}, {{0.5F, 4.25F}, {1.5F, 8.25F}});
}

TEST_F(FbxReading, ACurveGoesOnAfterItsKeysAsItSays) {
    for (const auto& [type, x] : {std::pair{'R', 1}, {'M', 3}, {'A', 13}, {'K', 13}}) {
        const std::string more = fmt::format("Post-Extrapolation: {{\nType: {}\nRepetition: -1\n}}\n", type);
        expect_slide({.values = {0, 4}, .more = more}, {{3.25F, x}});
    }
}

TEST_F(FbxReading, ATakeIsCutToItsSpanAndBeginsAtZero) {
    take(1, 2.5);
    expect_slide({{0, 2, 4, 8}}, {{0, 2}, {1, 4}, {9, 6}});
}

TEST_F(FbxReading, LayersAreBlended) {
    const int box = mesh();
    animate(box, "Lcl Translation", "X", {{0, 4}});
    animate(box, "Lcl Rotation", "X", {{90, 90}});
    add_layer({{"Weight", "50"}});
    animate(box, "Lcl Translation", "X", {{0, 2}});
    animate(box, "Lcl Rotation", "Z", {{0, 180}});
    add_layer({{"Mute", "1"}});
    animate(box, "Lcl Translation", "X", {{9, 9}});
    load();
    expect_points(at(1), {{5, 0, 1}, {4, 0, 0}, {5, -1, 0}});
}

TEST_F(FbxReading, ShapesHaveTheirWeightsAndInBetweens) {
    mesh();
    channel("face.up2", 50, {100}, {2});
    animate(channel("tall", 0, {25, 100}, {3, 6}), "DeformPercent", "DeformPercent", {{0, 100}});
    load();
    EXPECT_EQ(json()["meshes"][0]["extras"]["targetNames"], Json::array({"up2", "up3", "tall"}));
    EXPECT_FLOAT_EQ(at_rest()[1].y, 2);
    for (const auto& [time, y] : {std::pair{0.125F, 3.5}, {0.25F, 5}, {0.5F, 6}}) EXPECT_NEAR(at(time)[1].y, y, 0.01);
}

TEST_F(FbxReading, InstancesKeepTheirOwnMaterialsAndAudioIsPassedOver) {
    const int first = mesh(), other = add("Model", "Mesh", "copy", "", 0);
    connect(geometry, other);
    add("Material", "", "red", properties({{"DiffuseColor", "1,0,0"}}), first);
    add("Material", "", "blue", properties({{"DiffuseColor", "0,0,1"}}), other);
    add("Audio", "Clip", "song", "Content: ,\n\"UklGRg==\"\n", -1);
    load();
    const std::vector<Piece> pieces = flatten(context, asset).pieces;
    EXPECT_EQ(pieces.at(0).material_name + " " + pieces.at(1).material_name, "red blue");
}

TEST_F(FbxReading, WhatIsLeftOutIsNamed) {
    mesh();
    add("Model", "Camera", "view", "", 0);
    add("Constraint", "Aim", "aim", "", -1);
    load();
    EXPECT_EQ(context.warnings,
              (std::vector<std::string>{"Its cameras were left out.", "Its constraints were left out."}));
}

TEST_F(FbxReading, AHiddenGroupHidesTheMeshesThatInheritFromIt) {
    const int group = node({{"Visibility", "0"}});
    mesh({}, group);
    mesh({{"Visibility Inheritance", "0"}}, group);
    load();
    EXPECT_EQ(json()["nodes"][2].at("extras").at("visible"), false);
    EXPECT_FALSE(json()["nodes"][3].contains("extras"));
}

TEST_F(FbxReading, ABinaryFileMayHaveTheOneByteNumbersOfAudio) {
    // In the templates and elsewhere, each string of twelve bytes becomes six numbers.
    const std::string file = replaced(sample("tetrahedron.fbx"), std::string("S\7\0\0\0KString", 12), "Z1Z2Z3Z4Z5Z6");
    expect_tetrahedron(mesh_of(scratch.write("a.fbx", file)));
}

TEST_F(FbxReading, ASkinRestsInItsBindPoseWhereTheSavedPoseHasIt) {
    const std::vector<Vec3> upright{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const NodePose joint{.translation = {0, 1, 0}};
    const NodePose lying{.rotation = {root_half, 0, 0, root_half}, .scale = {100, 100, 100}};
    const NodePose lying_joint = pose_of(matrix_of(lying) * matrix_of(joint));
    const Properties posed{{"Lcl Translation", "0,1,0"}, {"Lcl Rotation", "0,20,0"}};
    const Properties turned{{"Lcl Rotation", "90,0,0"}, {"Lcl Scaling", "100,100,100"}};

    mesh(turned);  // The mesh's node is in other units and axes than its skeleton.
    bind(node(posed), joint, {});
    load();
    expect_points(at_rest(), upright);

    mesh();  // The clusters are.
    bind(node(posed), lying_joint, lying);
    load();
    expect_points(at_rest(), upright);

    mesh(turned);  // Both are.
    bind(node({posed[0]}), lying_joint, lying);
    load();
    expect_points(at_rest(), upright);

    mesh();  // The skeleton's group was moved after binding.
    const int group = add("Model", "Null", "group", properties({{"Lcl Translation", "5,0,0"}}), 0);
    bind(node(posed, group), joint, {});
    add("Pose", "BindPose", "", fmt::format("PoseNode: {{\nNode: {}\n{}}}\n", group, matrix("Matrix", {})), -1);
    load();
    expect_points(at_rest(), {{6, 0, 0}, {5, 1, 0}, {5, 0, 1}});
}

TEST_F(FbxReading, AnEighthInfluenceFadesAsANinthOvertakesIt) {
    mesh();
    const int root = node({});
    for (int joint = 0; joint < 7; ++joint) bind(node({}, root), {}, {}, {0.12, 0.12, 0.12});
    bind(node({}, root), {}, {}, {0.0801, 0.08, 0.0799});
    bind(node({}, root), {}, {}, {0.0799, 0.08, 0.0801});
    load();
    const WeightRows rows = unpack_rows(stored_weights(context, asset, flatten(context, asset)));
    EXPECT_EQ(rows.at(0).size(), 8U);
    EXPECT_LT(row_distance(rows.at(0), rows.at(2)), 0.01F);
}

TEST_F(FbxReading, AJointThatATakeLeavesAloneKeepsItsSavedPose) {
    mesh();
    const int root = node({});
    bind(node({{"Lcl Rotation", "0,0,90"}}, root), {}, {});
    animate(root, "Lcl Translation", "Z", {{0, 1}});
    load({{"UpAxis", "2"}, {"FrontAxis", "1"}, {"FrontAxisSign", "-1"}, {"UnitScaleFactor", "200"}});
    expect_points(at_rest(), {{2, 0, 0}, {0, 0, -2}, {0, 2, 0}});
    expect_points(at(1), {{0, 2, -2}, {-2, 2, 0}, {0, 4, 0}});
}

}  // namespace
}  // namespace sinew::test
