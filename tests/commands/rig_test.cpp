#include <csignal>

#include "kernels/vec_math.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {

using RigCommand = Workbench;
using LongRigCommand = Workbench;

TEST_F(RigCommand, SaysWhatItDidInAFewLinesOnStderr) {
    const Outcome outcome = run_sinew({"rig", input, "-o", output});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::size_t joints = check_rig(output, input).skeleton.joints.size();
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err.find(std::to_string(joints) + " joints"), std::string::npos) << outcome.err;
    EXPECT_NE(outcome.err.find(output), std::string::npos) << outcome.err;
    EXPECT_LE(std::ranges::count(outcome.err, '\n'), 8) << outcome.err;
    EXPECT_EQ(outcome.err.find_first_of("\r\x1b"), std::string::npos) << "A bar was drawn, though not on a terminal";
    EXPECT_EQ(scratch.names(), (std::vector<std::string>{"in.glb", "out.glb"}));
}

TEST_F(RigCommand, ReportsTheJointsThatAreInTheFile) {
    succeeds({"rig", input, "-o", output, "--report", report, "--backend", "cpu", "--threads", "1"});
    const StoredRig rig = check_rig(output, input);
    const nlohmann::json json = json_in(report);
    EXPECT_TRUE(json["backend"] == "cpu" && json["threads"] == 1 && json["triangles"] == rig.mesh.triangles.size());
    ASSERT_EQ(json["joints"].size(), rig.skeleton.joints.size());
    for (const nlohmann::json& listed : json["joints"]) {
        const auto joint = std::ranges::find(rig.skeleton.joints, listed["name"].get<std::string>(), &Joint::name);
        ASSERT_TRUE(joint != rig.skeleton.joints.end());
        const nlohmann::json& at = listed["position"];
        EXPECT_LT(distance(joint->position, {at[0], at[1], at[2]}), 1e-5F);
        ASSERT_EQ(listed["parent"].is_null(), joint->parent < 0);
        if (joint->parent < 0) continue;
        EXPECT_TRUE(json["joints"][listed["parent"].get<int>()]["name"] == rig.skeleton.joints[joint->parent].name);
    }
    double staged = 0;
    for (const nlohmann::json& stage : json["stages"]) staged += stage["seconds"].get<double>();
    EXPECT_GT(staged, 0);
    EXPECT_GT(json["seconds"].get<double>(), 0);
}

TEST_F(RigCommand, KeepsEveryFieldOfTheFirstReportFormat) {
    succeeds({"rig", input, "-o", output, "--report", report});
    check_rig(output, input);
    const nlohmann::json now = json_in(report).flatten();
    const nlohmann::json first = json_in(in_source("tests/commands/samples/report-1.json")).flatten();
    EXPECT_TRUE(now["/format"] == first["/format"]);
    for (auto field = first.begin(); field != first.end(); ++field) {
        ASSERT_TRUE(now.contains(field.key())) << field.key();
        EXPECT_STREQ(now[field.key()].type_name(), field->type_name()) << field.key();
    }
}

TEST_F(RigCommand, GivesTheSameBytesOnAnyNumberOfThreads) {
    input = make("in.glb", {.plan = "quadruped", .seed = 2, .triangles = 40'000});
    succeeds({"rig", input, "-o", output, "--threads", "1"});
    succeeds({"rig", input, "-o", scratch / "many.glb"});
    check_rig(output, input);
    EXPECT_TRUE(content_of(output) == content_of(scratch / "many.glb"));
}

TEST_F(RigCommand, KeepsToTheInfluencesAskedFor) {
    for (const int influences : {1, 2, 8}) {
        succeeds({"rig", input, "-o", output, "--influences", std::to_string(influences)});
        EXPECT_EQ(check_rig(output, input, influences).weights.influences, influences > 4 ? 8 : 4);
    }
}

TEST_F(RigCommand, SurvivesEachKindOfDamage) {
    for (const char* damage : {"holes", "flipped", "doubled", "soup", "specks", "noise"}) {
        SCOPED_TRACE(damage);
        input = make("in.glb", {.plan = "quadruped", .triangles = 3'000, .traits = {{"damage", damage}}});
        succeeds({"rig", input, "-o", output});
        EXPECT_GE(check_rig(output, input).skeleton.joints.size(), 12U);
    }
}

TEST_F(RigCommand, DiscardsASkinOnlyWhenToldTo) {
    input = make("in.glb", small, datasets::Skin::known);
    refuses({"rig", input, "-o", output, "--report", report}, {input, "--replace"});
    succeeds({"rig", input, "-o", output, "--report", report, "--replace"});
    check_rig(output, input);
    EXPECT_FALSE(json_in(report)["dropped"].empty());
}

TEST_F(RigCommand, KeepsAStrangeFileNameAsText) {
    input = make("a \"b\"\n\x1b[31m\xff é.glb", small);
    const Outcome outcome = run_sinew({"rig", input, "-o", output, "--report", report});
    check_rig(output, input);
    EXPECT_NE(outcome.err.find(R"(a "b"\x0a\x1b[31m\xff é.glb)"), std::string::npos) << outcome.err;
    EXPECT_TRUE(json_in(report)["input"] == scratch / "a \"b\"\n\x1b[31m\uFFFD é.glb");
}

TEST_F(LongRigCommand, RigsHundredsOfSeededBodies) {
    for (const char* plan : datasets::body_plans) {
        for (std::uint32_t seed = 1; seed <= 30; ++seed) {
            SCOPED_TRACE(plan + (" " + std::to_string(seed)));
            input = make("in.glb", {.plan = plan, .seed = seed, .triangles = 6'000});
            succeeds({"rig", input, "-o", output, "--force"});
            check_rig(output, input);
        }
    }
}

TEST_F(LongRigCommand, TwoMillionTrianglesCanBeStoppedAndShowABar) {
    input = make("in.glb", {.triangles = 2'000'000});
    const std::string program = in_build("sinew");
    const Outcome stopped = run_program({"timeout", "--preserve-status", "0.1", program, "rig", input, "-o", output,
                                         "--report", report, "--threads=1"});
    EXPECT_EQ(stopped.status, 128 + SIGTERM) << stopped.err;
    EXPECT_EQ(scratch.names(), std::vector<std::string>{"in.glb"});

    // script gives the program a terminal.
    const Outcome watched = run_program({"env", "TERM=xterm", "P=" + program, "I=" + input, "O=" + output, "script",
                                         "-qec", R"("$P" rig "$I" -o "$O" --threads 1)", "/dev/null"});
    EXPECT_EQ(watched.status, 0) << watched.out;
    EXPECT_NE(watched.out.find("\r[#"), std::string::npos) << watched.out;
    check_rig(output, input);
}

TEST_F(RigCommand, AProfileAddsNoJointsBeyondAStatedLimit) {
    succeeds({"rig", input, "-o", output, "--report", report, "--profile", "film", "--max-joints", "24"});
    EXPECT_LE(json_in(report)["joints"].size(), 24U);
}

TEST_F(RigCommand, RiggingAgainReplacesTheClipsThatItGenerated) {
    succeeds({"rig", input, "-o", output, "--repair", "correctives", "--clips", "walk"});
    succeeds({"rig", output, "-o", scratch / "again.glb", "--replace", "--clips", "walk", "--report", report});
    EXPECT_EQ(content_of(scratch / "again.glb").find("walk_original"), std::string::npos);
    EXPECT_TRUE(json_in(report)["warnings"].empty());
}

}  // namespace sinew::test
