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

}  // namespace sinew::test
