#include "tests/commands/rigged_bodies.hpp"

namespace sinew::test {

using BestQualityRig = RiggedBodies;

TEST_F(BestQualityRig, KeepsAStandardsMarkersOnTheirJointsWhateverTheThreads) {
    const std::string other = scratch / "other.glb";
    succeeds({"rig", input, "-o", output, "--quality", "best", "--names", "unreal5", "--threads", "1"});
    succeeds({"rig", input, "-o", other, "--quality", "best", "--names", "unreal5", "--threads", "3"});
    EXPECT_TRUE(content_of(output) == content_of(other));
    const Skeleton skeleton = check_rig(output, input).skeleton;
    const auto at = [&](const char* name) { return joint_named(skeleton, name).position; };
    EXPECT_LT(distance(at("ik_hand_l"), at("hand_l")), 1e-4F);
    EXPECT_LT(distance(at("ik_foot_r"), at("foot_r")), 1e-4F);
    EXPECT_NEAR(at("lowerarm_l").x, -at("lowerarm_r").x, 1e-4F);
}

TEST_F(BestQualityRig, NeverHasMoreFindingsThanTheDefault) {
    const Mesh mesh = make_creature(small).mesh;
    RigOptions options;
    // With a limit of 0, a doubt about a limb's course is a finding, and its value is known.
    options.proof.thresholds["misplaced_limb"] = {0, 1};
    options.weights.quality = "best";
    rigged(mesh, options);
    ASSERT_TRUE(last.diagnosis.has_value());
    EXPECT_TRUE(last.warnings.empty());
    const float best = last.diagnosis->anatomy.at("misplaced_limb");
    options.weights.quality = "default";
    rigged(mesh, options);
    const float usual = last.diagnosis->anatomy.at("misplaced_limb");
    ASSERT_NE(best, usual);

    options.proof.thresholds["misplaced_limb"].warn = (best + usual) / 2;
    options.weights.quality = "best";
    rigged(mesh, options);
    EXPECT_EQ(last.diagnosis->verdict, Verdict::pass);
    EXPECT_EQ(last.warnings.size(), usual < best ? 1 : 0);
}

}  // namespace sinew::test
