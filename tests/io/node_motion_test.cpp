#include "tests/io/scene_files.hpp"

namespace sinew::test {
namespace {

class NodeClips : public ModelFiles {
protected:
    Asset animated(const char* nodes, std::vector<Channel> channels) {
        return with_clips(context, read(save(scene_of(nodes))), std::vector{Clip{"float", std::move(channels)}});
    }

    /// The clip takes a point where it did before, when it was on the node `old`.
    void expect_same_path(const Asset& before, const char* old, const Asset& after, const char* node) {
        const auto path = [&](const Asset& asset, const char* name) {
            const std::vector times{0.0F, 0.31F, 0.49F, 0.51F, 1.0F};
            std::vector<Vec3> points;
            for (const NodeMatrix& pose : sample_nodes(asset.document->json, std::vector{named_node(asset, name)},
                                                       read_clips(context, asset).at(0), times)) {
                points.push_back(pose.point({1, 2, 3}));
            }
            return points;
        };
        expect_points(path(after, node), path(before, old), 2e-3F);
        EXPECT_TRUE(dropped.empty());
    }

    static Channel spin(int node) {
        return {node, Animated::rotation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, 0.6F, 0, 0.8F}};
    }
    static Channel hop(int node) {
        return {node, Animated::translation, Interpolation::step, {0, 0.5F}, {0, 0, 0, 0, 2, 0}};
    }
};

TEST_F(NodeClips, TheSkeletonTakesOverTheMotionOfTheMeshAndItsGroup) {
    const Asset before = animated(R"([{"children": [1], "scale": [2, 2, 2]}, 
        {"name": "body", "mesh": 0, "translation": [1, 0, 0], "children": [2]}, {"name": "socket", "translation": [0, 1, 0]}])",
                                  {hop(0), spin(1)});
    const Asset after = rigged(before);
    for (const char* node : {"base", "top"}) expect_same_path(before, "body", after, node);
    expect_same_path(before, "socket", after, "socket");
}

TEST_F(NodeClips, APartThatMovesOnItsOwnHangsOnAJoint) {
    const Asset before = animated(
        R"([{"name": "body", "mesh": 0}, {"name": "hat", "mesh": 1, "translation": [0, 2, 0]}])", {hop(0), spin(1)});
    const Mesh mesh = flatten(context, before);
    const Asset after = written(with_skin(context, before, mesh, skeleton, ramp(mesh), dropped));
    expect_same_path(before, "body", after, "top");
    expect_same_path(before, "hat", after, "hat");
    EXPECT_EQ(hierarchy_of(after.document->json).parent[named_node(after, "hat")], named_node(after, "base"));

    const Weights apart{1, {0, 0, 0, 0, 1, 1, 1, 1}, std::vector<float>(8, 1)};
    const Asset jointed = written(with_skin(context, before, mesh, skeleton, apart, dropped));
    expect_same_path(before, "body", jointed, "base");
    expect_same_path(before, "hat", jointed, "top");
    EXPECT_TRUE(node_json(jointed, "hat").contains("skin"));
}

}  // namespace
}  // namespace sinew::test
