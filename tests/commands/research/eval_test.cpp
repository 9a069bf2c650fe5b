#include <cmath>

#include "io/gltf/clips/clips.hpp"
#include "quality/compare/measures.hpp"
#include "tests/commands/research/study.hpp"

namespace sinew::test {
namespace {

using Eval = Study;

TEST_F(Eval, ARigIsPerfectAgainstItself) {
    const std::string file = saved(person(), "person.glb");
    const Evaluation result = evaluate(file, file);
    for (const char* name : {"j2j", "j2b", "b2b", "l1", "vertex_l1", "deform", "deform99", "deform_max", "seams"}) {
        EXPECT_EQ(result.measures.at(name), 0) << name;
    }
    EXPECT_EQ(result.measures.at("precision"), 1);
    EXPECT_EQ(result.measures.at("recall"), 1);
    EXPECT_GT(result.measures.at("stretch"), 1);
    EXPECT_TRUE(result.random_poses);
}

TEST_F(Eval, WeightMeasuresHaveTheirWorkedValues) {
    // The two middle vertices hold half of the area. They go wholly to the elbow, which then slides by 1 of 4.
    const MeasuredModel artist = loaded(strip);
    WeightRows weights = artist.weights;
    weights[2] = weights[3] = {{1, 1}};
    const MeasuredPoses poses{{Affine{}, Affine{}, Affine{}, Affine{.origin = {1, 0, 0}}}, 2};
    const Measures found = measure_weights(artist, weights, poses).measures;
    EXPECT_NEAR(found.at("l1"), 0.5, 1e-6);
    EXPECT_NEAR(found.at("vertex_l1"), 1.0 / 3, 1e-6);
    EXPECT_NEAR(found.at("precision"), 1, 1e-6);
    EXPECT_NEAR(found.at("recall"), 5.0 / 6, 1e-6);
    EXPECT_NEAR(found.at("deform"), 12.5 / 4, 1e-5);
    EXPECT_NEAR(found.at("deform99"), 12.5, 1e-5);
    // In one pose of two, in two triangles of four, a side goes from 2 to 3 and the diagonal from √8 to √13.
    EXPECT_NEAR(found.at("stretch"), 100 * std::hypot(std::log(1.5), std::log(13.0 / 8) / 2) / std::sqrt(12), 0.01);
}

TEST_F(Eval, SkeletonMeasuresHaveTheirWorkedValues) {
    // The elbow moves along its bone by a quarter of the model, and a joint that moves no skin does not count.
    const std::string rig = strip_with(replaced(strip_text, "elbow 2 1 0", "elbow 3 1 0") + "joints pole 9 9 9\n");
    const Measures found = evaluate(rig, strip).measures;
    EXPECT_NEAR(found.at("j2j"), 12.5, 1e-4);
    EXPECT_NEAR(found.at("j2b"), 6.25, 0.1);
    EXPECT_NEAR(found.at("b2b"), 12.5 / 6, 0.2);  // Bones are sampled every 0.5%.
}

TEST_F(Eval, JointsArePairedByNameOrPlaceAndOtherwiseWeightsAreNotCompared) {
    const std::string renamed = replaced(strip_text, "elbow", "j1");
    EXPECT_EQ(evaluate(strip_with(renamed), strip).measures.at("l1"), 0);
    const Outcome outcome =
        run_sinew({"eval", strip_with(replaced(renamed, "2 1 0", "3 1 0")), "--against", strip, "--json"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, HasSubstr("\"j2j\": 12.5,"));
    EXPECT_THAT(outcome.out, HasSubstr("\"l1\": null,"));
    EXPECT_THAT(outcome.out, HasSubstr("the artist has no joint \\\"j1\\\""));
}

TEST_F(Eval, MotionComparesRigsWithDifferentSkeletons) {
    const MeasuredModel artist = loaded(saved(person(), "person.glb"));
    Context context;
    const MeasuredPoses poses = measured_poses(context, artist, {.count = 2});
    const auto motion = [&](const MeasuredModel& rig) {
        return measure_motion(context, artist, rig, poses).value_or(-1);
    };
    EXPECT_NEAR(motion(artist), 0, 1);
    MeasuredModel statue = artist, armless = artist;
    statue.skeleton.joints.resize(1);
    for (WeightRow& row : statue.weights) row = {{0, 1}};
    EXPECT_NEAR(motion(statue), 100, 3);
    for (std::size_t point = 0; point < artist.mesh.points.size(); ++point) {
        if (std::abs(artist.mesh.points[point].x) > 0.15F) armless.weights[point] = {{0, 1}};
    }
    EXPECT_GT(motion(armless), 10);
    EXPECT_LT(motion(armless), 95);
}

TEST_F(Eval, PosesAreTheArtistsKeys) {
    Context context;
    const Asset asset = read_asset(context, saved(person(), "person.glb"), {});
    const Channel slide{joint_nodes(context, asset)[2],
                        Animated::translation,
                        Interpolation::linear,
                        {0, 1, 5},
                        std::vector<float>(9, 0.3F)};
    const std::string file = scratch / "moving.glb";
    write_asset(context, with_clips(context, asset, std::vector{Clip{"a", {slide}}, Clip{"b", {slide}}}), file);
    EXPECT_EQ(evaluate(file, file).poses, 6U);
    EXPECT_EQ(evaluate(file, file, {.poses = {"b", 2}}).poses, 2U);
    EXPECT_THAT(refusal([&] { evaluate(file, file, {.poses = {"c"}}); }), HasSubstr("Its clips are: a, b."));
}

TEST_F(Eval, SeamsCountTwinsThatDiffer) {
    const std::vector<Vec3> points{{1, 0, 0}, {0, 0, 0}, {1, 0, 0}, {0, 0, 0}};
    EXPECT_EQ(open_seams(points, {{{0, 1}}, {{0, 1}}, {{1, 1}}, {{0, 1}}}), 25);
}

TEST_F(Eval, RigNetTextMayComeInAnyOrderAndFromWindows) {
    const std::string reordered = "\xEF\xBB\xBFhier shoulder elbow\n\n" +
                                  replaced(strip_text, "joints shoulder 0 1 0\n", "") + "joints\tshoulder 0 1e0 +0";
    const MeasuredModel model = loaded(strip_with(replaced(reordered, "\n", " \r\n")));
    ASSERT_EQ(model.skeleton.joints.size(), 2U);
    EXPECT_EQ(model.skeleton.joints[1].name, "elbow");
    EXPECT_EQ(model.skeleton.joints[1].parent, 0);
    EXPECT_EQ(row_distance(model.weights[5], {{1, 1}}), 0);
}

TEST_F(Eval, DamagedRigNetTextIsRefusedByLine) {
    for (const auto& [extra, words] : {std::pair("hier elbow shoulder", "line 11 gives \"shoulder\" a second parent"),
                                       {"skin 6 elbow 1", "line 11 names the vertex \"6\""},
                                       {"skin 1 wrist 1", "line 11 names the joint \"wrist\""},
                                       {"skin 1 elbow", "line 11 is cut short"},
                                       {"skin 1 elbow nan", "line 11 has \"nan\""},
                                       {"skin 1 elbow -1", "vertex 1 has a negative weight"},
                                       {"joints elbow 0 0 0", "line 11 gives the joint \"elbow\" again"},
                                       {"joints", "line 11 has too few coordinates"}}) {
        const std::string file = strip_with(strip_text + extra);
        EXPECT_THAT(refusal([&] { loaded(file); }), HasSubstr(file + ": " + words));
    }
    EXPECT_THAT(refusal([&] { loaded(scratch.write("alone.txt", strip_text)); }), HasSubstr("no OBJ file"));
}

}  // namespace
}  // namespace sinew::test
