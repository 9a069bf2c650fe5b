#include "io/gltf/clips/clips.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

#include "core/rotation.hpp"
#include "io/gltf/skin/hierarchy_transfer.hpp"

namespace sinew {
namespace {

/// An arm along +X, with its elbow at x = 1. It is in centimetres under a scaled node, with a node between its joints.
constexpr const char* arm_text = R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0, 4]}],
 "nodes": [{"name": "Rig", "scale": [0.01, 0.01, 0.01], "children": [1]}, {"name": "shoulder", "children": [2]},
  {"name": "between", "translation": [40, 0, 0], "children": [3]},
  {"name": "elbow", "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 60,0,0,1], "children": [5]}, {"mesh": 0},
  {"name": "elbow_end", "translation": [100, 0, 0]}],
 "skins": [{"joints": [1, 3]}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}, {"POSITION": 0}]}]}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
 "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36,
  "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})";

const float root_half = std::sqrt(0.5F);
const Channel bend{3, Animated::rotation, Interpolation::linear, {0, 2}, {0, 0, 0, 1, 0, 0, -root_half, -root_half}};
const Channel rise{0, Animated::translation, Interpolation::step, {0, 2}, {0, 0, 0, 0, 0, 5}};
const Channel smile{4, Animated::morph_weights, Interpolation::linear, {0, 1}, {0, 1, 1, 0}};

class Clips : public testing::Test {
protected:
    Clips() {
        std::ofstream(file) << arm_text;
        arm = read_asset(context, file, {});
    }
    ~Clips() override {
        std::filesystem::remove(file);
        std::filesystem::remove(file + ".glb");
    }
    Asset through_a_file(const Asset& asset) {
        write_asset(context, asset, file + ".glb");
        return read_asset(context, file + ".glb", {});
    }
    /// Where the clip has the hand at 0, 1 and 2 seconds.
    void expect_wave(const Asset& asset, const Clip& clip) {
        const std::vector<Affine> poses = sample_clip(context, asset, clip, even_times(clip, 3));
        ASSERT_EQ(poses.size(), 6U);
        EXPECT_LT(distance(map_point(poses[1], {2, 0, 0}), {2, 0, 0}), 1e-5);
        EXPECT_LT(distance(map_point(poses[3], {2, 0, 0}), {1 + root_half, root_half, 0}), 1e-5);
        EXPECT_LT(distance(map_point(poses[5], {2, 0, 0}), {1, 1, 5}), 1e-5);
    }

    std::string file = testing::TempDir() + "clips-" + std::to_string(getpid()) + ".gltf";
    Context context;
    Asset arm;
    Clip wave{"wave", {bend, rise, smile}};
};

TEST(Channels, FollowTheirCurves) {
    // t³ from 1 to 3, with its true slopes.
    Channel channel{0, Animated::morph_weights, Interpolation::cubic, {1, 3}, {99, 1, 3, 27, 27, 99}};
    EXPECT_NEAR(channel_value(channel, 1.5F)[0], 3.375, 1e-9);
    EXPECT_EQ(channel_value(channel, -4)[0], 1);
    EXPECT_EQ(channel_value(channel, 9)[0], 27);
    channel = {0, Animated::morph_weights, Interpolation::linear, {1, 3}, {1, 27}};
    EXPECT_EQ(channel_value(channel, 1.5F)[0], 7.5);
    channel.interpolation = Interpolation::step;
    EXPECT_EQ(channel_value(channel, 2.9F)[0], 1);
    // At an even speed, and the short way round although the second key is negated.
    EXPECT_NEAR(channel_value(bend, 0.5F)[2], std::sin(radians(22.5F) / 2), 1e-6);
}

TEST_F(Clips, SurviveAFileAndPoseTheJointsInWorldSpace) {
    const Asset moving = through_a_file(with_clips(context, arm, {&wave, 1}));
    const std::vector<Clip> clips = read_clips(context, moving);
    ASSERT_EQ(clips.size(), 1U);
    EXPECT_EQ(clips[0].channels.at(2).values, smile.values);
    EXPECT_EQ(clips[0].channels.at(2).width(), 2U);
    EXPECT_EQ(joint_nodes(context, moving), (std::vector{1, 3}));
    expect_wave(moving, clips[0]);
}

TEST_F(Clips, OneOfTheSameNameIsReplaced) {
    const Asset first = with_clips(context, arm, std::vector{wave, Clip{"hop", {rise}}});
    const std::vector<Clip> clips = read_clips(context, with_clips(context, first, std::vector{Clip{"wave", {bend}}}));
    ASSERT_EQ(clips.size(), 2U);
    EXPECT_EQ(clips[0].channels.size(), 1U);
    EXPECT_EQ(clips[1].channels.at(0).values, rise.values);
}

TEST_F(Clips, AreMadeFromPosesWithOnlyTheChannelsThatMove) {
    const std::vector<float> times{0, 1, 2};
    const Clip made = clip_from_poses(context, arm, "again", times, sample_clip(context, arm, wave, times));
    EXPECT_EQ(made.channels.size(), 3U);
    expect_wave(arm, made);
}

TEST_F(Clips, AFullTurnNeverJumps) {
    std::vector<float> times;
    std::vector<Affine> poses;
    for (int k = 0; k <= 8; ++k) {
        times.push_back(static_cast<float>(k));
        poses.insert(poses.end(), 2, rigid_transform(rotation_about({0, 1, 0}, times.back() * pi / 4), {}));
    }
    const std::vector<float> turns = clip_from_poses(context, arm, "spin", times, poses).channels.at(0).values;
    for (int k = 0; k <= 8; ++k) EXPECT_NEAR(turns.at(4 * k + 3), std::cos(k * pi / 8), 1e-5);
}

TEST_F(Clips, DamagedKeysAreRefused) {
    std::string text = arm_text;
    text.insert(1, R"("animations": [{"samplers": [{"input": 0, "output": 0}],
                       "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}]}],)");
    std::ofstream(file) << text;
    const Asset damaged = read_asset(context, file, {});
    EXPECT_THROW(read_clips(context, damaged), Error);
    wave.channels[0].values.pop_back();
    EXPECT_THROW(with_clips(context, arm, {&wave, 1}), Error);
}

TEST_F(Clips, AGraftKeepsTheDonorsNodesAndKeys) {
    const Mesh mesh = flatten(context, arm);
    std::vector<std::string> dropped;
    const Asset rigged =
        with_skin(context, arm, mesh, *stored_skeleton(context, arm), {1, {1, 1, 1}, {1, 1, 1}}, dropped);
    dropped.clear();
    const Asset grafted = through_a_file(with_source_hierarchy(context, rigged, arm, {&wave, 1}, dropped));
    const Clip carried = read_clips(context, grafted).at(0);
    expect_wave(grafted, carried);
    EXPECT_EQ(carried.channels.at(0).values, bend.values);
    EXPECT_EQ(dropped.size(), 1U);
    EXPECT_LT(distance(flatten(context, grafted).points[1], mesh.points[1]), 1e-6);
    EXPECT_LT(distance(*stored_skeleton(context, grafted)->joints[1].tip, {2, 0, 0}), 1e-6);
}

}  // namespace
}  // namespace sinew
