#include "tests/commands/workbench.hpp"

namespace sinew::test {

class WeightFlags : public Workbench {
protected:
    static float weight_of(const StoredRig& rig, std::size_t point, const std::string& joint) {
        for (std::size_t slot = point * 4; slot < point * 4 + 4; ++slot) {
            if (rig.skeleton.joints[rig.weights.joints[slot]].name == joint) return rig.weights.values[slot];
        }
        return 0;
    }

    std::string skinned = make("skinned.glb", small, datasets::Skin::known);
};

TEST_F(WeightFlags, ParametersReachTheMethod) {
    const std::string other = scratch / "other.glb";
    succeeds({"bind", skinned, "-o", output, "--method", "envelope"});
    succeeds({"bind", skinned, "-o", other, "--method", "envelope", "--param", "falloff=2"});
    EXPECT_NE(check_rig(output).weights.values, check_rig(other).weights.values);
}

TEST_F(WeightFlags, RigidPutsAPartOnTheNamedJoint) {
    succeeds({"rig", input, "-o", output, "--rigid", "box:-1,0.6,-1,1,2,1=head"});
    const StoredRig rig = check_rig(output, input);
    for (std::size_t point = 0; point < rig.mesh.points.size(); ++point) {
        const float y = rig.mesh.points[point].y;
        if (y > 0.6F || y < 0.5F) {
            ASSERT_EQ(weight_of(rig, point, "head"), y > 0.6F ? 1 : 0);
        }
    }
}

TEST_F(WeightFlags, RepairChangesOneArmAndKeepsWhatIsLocked) {
    succeeds({"bind", skinned, "--only", "forearm_l", "upper*_l", "--lock", "hand_l", "--lock-part", "box:0,0,0,1,2,1",
              "-o", output});
    const StoredRig before = check_rig(skinned), after = check_rig(output, skinned);
    int changed = 0;
    for (std::size_t point = 0; point < after.mesh.points.size(); ++point) {
        float change = 0;
        for (const Joint& joint : after.skeleton.joints) {
            change += std::abs(weight_of(after, point, joint.name) - weight_of(before, point, joint.name));
        }
        const Vec3 at = after.mesh.points[point];
        ASSERT_TRUE(change < 1e-6F || (at.x > 0 && at.y > 0.5F && at.z < 0));
        ASSERT_NEAR(weight_of(after, point, "hand_l"), weight_of(before, point, "hand_l"), 1e-6F);
        changed += change > 0.05F ? 1 : 0;
    }
    EXPECT_GT(changed, 5);
}

TEST_F(WeightFlags, BindKeepsThePlanOfOurOwnRig) {
    succeeds({"rig", input, "-o", output});
    succeeds({"bind", output, "-o", scratch / "again.glb", "--report", report});
    EXPECT_EQ(json_in(report)["plan"], "biped");
}

TEST_F(WeightFlags, MistakesAreNamed) {
    const auto refuses_flags = [&](std::vector<std::string> words, const std::vector<std::string>& mentions) {
        words.insert(words.begin(), {"bind", skinned, "-o", output});
        refuses(words, mentions);
    };
    refuses_flags({"--param", "blend"}, {"\"blend\" lacks a number", "blend=1.5"});
    refuses_flags({"--param", "alpha=1"}, {"alpha", "blend"});
    refuses_flags({"--param", "blend=0"}, {"blend", "0.1 to 10"});
    refuses_flags({"--rigid", "Helmet"}, {"Helmet"});
    refuses_flags({"--rigid", "shell:1=haed"}, {"haed", "\"head\""});
    refuses_flags({"--rigid", "shell:1=hand*"}, {"several"});
    refuses_flags({"--only", "hand_l", "--lock", "hand_*"}, {"locked"});
    refuses_flags({"--only", "wing"}, {"wing"});
    refuses_flags({"--only", "head", "--skeleton", skinned, "--replace"}, {"--skeleton", "--only"});
}

}  // namespace sinew::test
