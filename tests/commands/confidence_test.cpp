#include "tests/commands/workbench.hpp"

namespace sinew::test {
namespace {

using Confidence = Workbench;

TEST_F(Confidence, RigAndTestAgreeOnIt) {
    const Outcome rigged = run_sinew({"rig", input, "-o", output, "--report", report});
    EXPECT_NE(rigged.err.find("; confidence "), std::string::npos) << rigged.err;
    const nlohmann::json said = json_in(report);
    EXPECT_GT(said["confidence"].get<float>(), 0.9F);
    EXPECT_EQ(said["up"], "+y");
    EXPECT_EQ(said["forward"], "+z");
    ASSERT_FALSE(said["alternatives"].empty());
    EXPECT_LT(said["alternatives"][0]["score"].get<float>(), 0.1F);

    const auto tested = nlohmann::json::parse(run_sinew({"test", output, "--json"}).out);
    EXPECT_NEAR(tested["confidence"].get<float>(), said["confidence"].get<float>(), 0.02F);
}

TEST_F(Confidence, AStatedPlanThatDoesNotFitFails) {
    for (const char* plan : {"aquatic", "avian", "quadruped"}) {
        const std::string forced = scratch / (std::string(plan) + ".glb");
        succeeds({"rig", input, "-o", forced, "--report", report, "--plan", plan});
        const nlohmann::json said = json_in(report);
        EXPECT_EQ(said["plan"], plan);
        EXPECT_EQ(said["verdict"], "fail") << plan;
        EXPECT_EQ(said["findings"][0]["symptom"], "wrong_plan") << plan;
        EXPECT_EQ(said["alternatives"][0]["plan"], "biped");
    }
}

TEST_F(Confidence, AForcedObjectDoesNotPassAndALimbLeftOutDoes) {
    succeeds({"rig", make("thing.glb", {"none", 1, 3'000}), "-o", output, "--report", report, "--force"});
    EXPECT_NE(json_in(report)["verdict"], "pass");

    succeeds({"rig", input, "-o", scratch / "one_arm.glb", "--report", report, "--leave-out", "arm_l"});
    EXPECT_GT(json_in(report)["confidence"].get<float>(), 0.9F);
    const auto tested = nlohmann::json::parse(run_sinew({"test", scratch / "one_arm.glb", "--json"}).out);
    EXPECT_EQ(tested["anatomy"]["missing_limb"], 0);
}

}  // namespace
}  // namespace sinew::test
