#include "tests/commands/workbench.hpp"
#include "tests/support/peers.hpp"

namespace sinew::test {
namespace {

using TestCommand = Workbench;

TEST_F(TestCommand, RigEndsWithAVerdictAndExitsZeroWhateverItIs) {
    succeeds({"rig", input, "-o", output, "--report", report, "--threshold", "collapse=0.001:0.001"});
    const nlohmann::json said = json_in(report);
    EXPECT_EQ(said["verdict"], "fail");
    EXPECT_EQ(said["tested"], "coarse");
    EXPECT_GE(said["pose_measures"].size(), 9U);
    ASSERT_FALSE(said["repairs"].empty());
    for (const char* key : {"symptom", "joint", "description", "cause", "remedy"})
        EXPECT_NE(said["findings"][0][key], "");
    check_rig(output, input);

    succeeds({"rig", input, "-o", scratch / "raw.glb", "--report", report, "--threshold", "collapse=0.001:0.001",
              "--no-refine"});
    EXPECT_TRUE(json_in(report)["repairs"].empty());
    EXPECT_FALSE(content_of(scratch / "raw.glb") == content_of(output));
}

TEST_F(TestCommand, TheVerdictIsOfTheWeightsThatAreWritten) {
    succeeds({"rig", input, "-o", output, "--report", report});
    EXPECT_NE(json_in(report)["verdict"], "fail");
    succeeds({"rig", input, "-o", scratch / "statue.glb", "--report", report, "--rigid", "box:-9,-9,-9,9,9,9=hips"});
    EXPECT_EQ(json_in(report)["verdict"], "fail");
}

TEST_F(TestCommand, TheTipOfAMittenLosesLittleVolume) {
    succeeds({"rig", in_source("datasets/samples/wizard.glb"), "-o", output});
    const auto said = nlohmann::json::parse(run_sinew({"test", output, "--json"}).out);
    const auto tip =
        std::ranges::find_if(said["joint_measures"], [](const auto& row) { return row["joint"] == "middle_3_l"; });
    ASSERT_NE(tip, said["joint_measures"].end());
    EXPECT_LT((*tip)["volume_lost"].get<float>(), 0.3F);
}

TEST_F(TestCommand, TestExitsFourOnlyOnAFailure) {
    const std::string rigged = make("rigged.glb", small, datasets::Skin::known);
    const Outcome fine = run_sinew({"test", rigged, "--json", "--preview", scratch / "sheet.png"});
    ASSERT_EQ(fine.status, 0) << fine.err;
    EXPECT_EQ(nlohmann::json::parse(fine.out)["plan"], "biped");
    EXPECT_EQ(nlohmann::json::parse(fine.out)["tested"], "full");
    EXPECT_TRUE(content_of(scratch / "sheet.png").starts_with("\x89PNG"));

    const Outcome strict = run_sinew({"test", rigged, "--threshold", "collapse=0.01:0.02"});
    EXPECT_EQ(strict.status, 4);
    EXPECT_EQ(strict.out, "");
    EXPECT_NE(strict.err.find("collapse at forearm_l: The left elbow"), std::string::npos) << strict.err;
}

TEST_F(TestCommand, RepairsAndTheTestClipMakeValidFiles) {
    const std::string again = scratch / "again.glb";
    succeeds({"rig", input, "-o", output, "--repair", "twist,helpers", "--test-clip", "--report", report});
    EXPECT_EQ(json_in(report)["joints"].size(), check_rig(output, input).skeleton.joints.size());
    succeeds({"test", output, "-o", again, "--repair", "correctives", "--test-clip", "--report", report});
    for (const nlohmann::json& repair : json_in(report).at("repairs").get<std::vector<nlohmann::json>>()) {
        EXPECT_LE(repair["after"], repair["before"].get<double>() + 0.02) << repair;
    }
    EXPECT_NE(content_of(again).find("range_of_motion"), std::string::npos);
    check_valid_gltf({output, again});
}

TEST_F(TestCommand, HelpersAndCorrectivesFollowTheirRig) {
    const std::string bound = scratch / "bound.glb", given = scratch / "given.glb", moved = scratch / "moved.glb",
                      local = scratch / "local.glb", anew = scratch / "anew.glb";
    succeeds({"rig", input, "-o", output, "--repair", "twist,helpers,correctives", "--test-clip"});
    succeeds({"bind", output, "-o", bound, "--report", report});
    EXPECT_EQ(json_in(report)["plan"], "biped");
    succeeds({"bind", output, "-o", local, "--only", "forearm_l"});
    succeeds({"bind", input, "--skeleton", output, "-o", given});
    succeeds({"transfer", output, input, "-o", moved});
    for (const std::string& file : {bound, local, given, moved}) {
        SCOPED_TRACE(file);
        const nlohmann::json said = nlohmann::json::parse(run_sinew({"test", file, "--json"}).out);
        EXPECT_NE(said["verdict"], "fail");
        EXPECT_EQ(said["joints"].size() - said["joint_measures"].size(), 28U);  // The helpers.
        for (const nlohmann::json& joint : said["joint_measures"]) {
            if (joint["joint"] != "forearm_l") continue;
            EXPECT_LT(joint["volume_lost"], 0.15);
        }
        EXPECT_NE(content_of(file).find("corrective_forearm_l"), std::string::npos);
    }

    succeeds({"rig", output, "--replace", "-o", anew});
    EXPECT_EQ(content_of(anew).find("corrective_"), std::string::npos);
    EXPECT_EQ(content_of(anew).find("range_of_motion"), std::string::npos);
    check_valid_gltf({bound, local, given, moved, anew});
}

TEST_F(TestCommand, ReadsTheNotesOfFormatOne) {
    const Outcome outcome = run_sinew({"test", in_source("tests/commands/samples/rig-notes-1.glb"), "--json"});
    const nlohmann::json said = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(said["plan"], "biped");
    EXPECT_EQ(said["joints"].size() - said["joint_measures"].size(), 20U);  // The twist joints.
    for (const nlohmann::json& joint : said["joint_measures"]) {
        if (joint["joint"] != "forearm_l") continue;
        EXPECT_LT(joint["volume_lost"], 0.18);  // It is 0.25 without the correctives.
    }
}

TEST_F(TestCommand, RefusesWhatItCannotDo) {
    refuses({"test", input}, {"in.glb", "no skin"});
    refuses({"test", input, "--repair", "twist"}, {"-o"});
    refuses({"test", input, "-o", output}, {"--repair"});
    refuses({"rig", input, "-o", output, "--repair", "twists"}, {"\"twist\""});
    refuses({"test", input, "--threshold", "colapse=1:2"}, {"\"collapse\""});
    refuses({"test", input, "--threshold", "collapse=2:1"}, {"out of order"});
    refuses({"test", input, "--threshold", "collapse"}, {"SYMPTOM=WARN:FAIL"});
    refuses({"test", input, "--preview", scratch / "sheet.jpg"}, {".png"});
}

}  // namespace
}  // namespace sinew::test
