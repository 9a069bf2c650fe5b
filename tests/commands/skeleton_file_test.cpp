#include "core/rotation.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {

class SkeletonFiles : public Workbench {
protected:
    void refuses_text(const std::string& text, const std::string& mention) const {
        SCOPED_TRACE(text.substr(0, 200));
        const std::string file = scratch.write("skeleton.json", text);
        refuses({"bind", input, "-o", output, "--skeleton", file}, {file, mention});
    }

    static std::string with_joints(const std::string& joints) {
        return R"({"format": "sinew-skeleton/1", "joints": [)" + joints + "]}";
    }
};

TEST_F(SkeletonFiles, ASavedSkeletonBindsToTheSameRig) {
    const std::string saved = scratch / "saved.json", again = scratch / "again.glb";
    succeeds({"rig", input, "-o", output, "--save-skeleton", saved});
    succeeds({"bind", input, "-o", again, "--skeleton", saved});
    const StoredRig first = check_rig(output, input), second = check_rig(again, input);
    EXPECT_TRUE(first.weights.joints == second.weights.joints && first.weights.values == second.weights.values);
    ASSERT_EQ(first.skeleton.joints.size(), second.skeleton.joints.size());
    for (std::size_t k = 0; k < first.skeleton.joints.size(); ++k) {
        const Joint &a = first.skeleton.joints[k], &b = second.skeleton.joints[k];
        EXPECT_TRUE(a.name == b.name && a.role == b.role && a.position == b.position && a.tip == b.tip) << a.name;
        EXPECT_TRUE(rotate(a.orientation, {1, 2, 3}) == rotate(b.orientation, {1, 2, 3})) << a.name;
    }
}

TEST_F(SkeletonFiles, TheFirstFormatIsRead) {
    succeeds({"bind", input, "-o", output, "--report", report, "--skeleton",
              in_source("tests/commands/samples/skeleton-1.json")});
    const std::vector<Joint> joints = check_rig(output, input).skeleton.joints;
    EXPECT_TRUE(json_in(report)["plan"] == "biped");
    ASSERT_EQ(joints.size(), 4U);
    EXPECT_TRUE(joints[0].name == "floor" && !joints[0].deforms);
    const auto arm = std::ranges::find(joints, "bras gauche é", &Joint::name);
    ASSERT_TRUE(arm != joints.end());
    EXPECT_EQ(joints[arm->parent].role, "hips");
    EXPECT_LT(distance(rotate(arm->orientation, {0, 1, 0}), {1, 0, 0}), 1e-5F);
    EXPECT_LT(distance(arm->tip.value(), {0.45F, 0.78F, 0}), 1e-5F);
}

TEST_F(SkeletonFiles, AMistakeIsNamed) {
    refuses_text("", "the file is empty");
    refuses_text("joints", "not valid JSON");
    refuses_text("{\n\n\"joints\": [,]}", "line 3");
    refuses_text(std::string(100'000, '['), "nested too deeply");
    refuses_text("[1, 2]", "not a sinew-skeleton/1 file");
    refuses_text(R"({"format": "sinew-skeleton/2"})", "newer sinew");
    refuses_text(R"({"format": "sinew-skeleton/1", "plan": "bipd"})", R"(Did you mean "biped"?)");
    const std::string hips = R"({"name": "hips", "position": [0, 0.5, 0]},)";
    const std::vector<std::pair<std::string, std::string>> mistakes = {
        {"", "no joints"},
        {"3", "is not an object"},
        {R"({"position": [0, 0, 0]})", "joint 1 of the list has no name"},
        {R"({"name": "a"})", "no position"},
        {R"({"name": "a", "postion": [0, 0, 0]})", R"(Did you mean "position"?)"},
        {R"({"name": "a", "position": [0, 0]})", "3 numbers"},
        {R"({"name": "a", "position": [0, 0, 1e99]})", "3 numbers"},
        {R"({"name": "a", "position": [0, 0, 1e999]})", "too large"},
        {R"({"name": "a", "position": [0, 0, 1e30]})", "far from the model"},
        {R"({"name": "a", "position": [0, 0, 0], "orientation": [0, 0, 0, 0]})", "no rotation"},
        {R"({"name": "a", "position": [0, 0, 0], "deforms": false})", "no joint that deforms"},
        {R"({"name": "a", "position": [0, 0, 0], "parent": "a"})", "its own ancestor"},
        {hips + R"({"name": "hips", "position": [0, 0, 0]})", "listed twice"},
        {hips + R"({"name": "a", "position": [0, 0, 0], "parent": "hip"})", R"(Did you mean "hips"?)"},
    };
    for (const auto& [joints, mention] : mistakes) refuses_text(with_joints(joints), mention);
}

TEST_F(SkeletonFiles, ASkeletonInOtherUnitsGetsAWarning) {
    const std::string file = scratch.write("cm.json", with_joints(R"({"name": "hips", "position": [0, 50, 0]})"));
    const Outcome outcome = run_sinew({"bind", input, "-o", output, "--skeleton", file});
    check_rig(output, input);
    EXPECT_NE(outcome.err.find("units"), std::string::npos) << outcome.err;
}

}  // namespace sinew::test
