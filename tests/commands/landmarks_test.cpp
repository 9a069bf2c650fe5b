#include "core/rotation.hpp"
#include "rig/joint_edits.hpp"
#include "rig/role.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {
namespace {

using Places = std::map<std::string, Vec3>;

class Landmarking : public Workbench {
protected:
    std::string landmarks(const Places& places, nlohmann::json file = nlohmann::json::object()) const {
        file["format"] = "sinew-landmarks/1";
        for (const auto& [name, at] : places) file["joints"][name] = {at.x, at.y, at.z};
        return scratch.write("landmarks.json", file.dump());
    }

    void rig_with(const datasets::Creature& creature, std::vector<std::string> words) {
        write_glb(creature, scratch / "body.glb");
        words.insert(words.begin(), {"rig", scratch / "body.glb", "-o", output, "--report", report});
        succeeds(words);
        rig = check_rig(output, scratch / "body.glb");
    }

    static Vec3 place(const Skeleton& skeleton, const std::string& role) {
        return skeleton.joints.at(joint_with_role(skeleton, role)).position;
    }
    [[nodiscard]] bool has(const std::string& role) const { return joint_with_role(rig.skeleton, role) >= 0; }
    [[nodiscard]] std::string parent_of(const std::string& role) const {
        return rig.skeleton.joints.at(rig.skeleton.joints.at(joint_with_role(rig.skeleton, role)).parent).role;
    }

    /// The vertex nearest to `point`: where a click would land.
    static Vec3 on_skin(const datasets::Creature& creature, Vec3 point) {
        return std::ranges::min(creature.mesh.points, {}, [&](Vec3 vertex) { return distance(vertex, point); });
    }

    StoredRig rig;
};

TEST_F(Landmarking, FiveMarkersOnTheSkinGiveThePlanTheFacingAndEveryLimb) {
    datasets::Creature person = datasets::make_creature({.triangles = 3'000, .traits = {{"pose", "a"}}});
    const auto front = [&](const std::string& role, float lift = 0) {
        return on_skin(person, place(person.skeleton, role) + Vec3{0, lift, 0.08F});
    };
    Places markers{{"chin", front("head")},
                   {"groin", front("hips", -0.05F)},
                   {"wrist_l", front("hand_l")},
                   {"elbow_l", front("forearm_l")},
                   {"knee_l", front("shin_l")}};
    // It hangs head down, along an axis that no file stands on.
    const Quat turn = rotation_about({0, 0, 1}, pi / 2) * rotation_about({0, 1, 0}, pi);
    for (Vec3& point : person.mesh.points) point = rotate(turn, point);
    for (auto& [name, at] : markers) at = rotate(turn, at);
    rig_with(person, {"--landmarks", landmarks(markers)});
    EXPECT_EQ(json_in(report)["plan"], "biped");
    for (const char* role : {"head", "upper_arm_r", "forearm_r", "hand_l", "thigh_l", "shin_r", "foot_r"})
        EXPECT_LT(distance(place(rig.skeleton, role), rotate(turn, place(person.skeleton, role))), 0.05F) << role;
}

TEST_F(Landmarking, MarkersOverruleTheNetwork) {
    // A beast that is said to be a person lying face down: its forelegs are then arms.
    const datasets::Creature beast = datasets::make_creature({"quadruped", 0, 3'000});
    const auto at = [&](const char* role) { return place(beast.skeleton, role); };
    rig_with(beast, {"--up", "+z", "--landmarks",
                     landmarks({{"chin", at("head")},
                                {"groin", at("hips")},
                                {"wrist_l", at("hand_l")},
                                {"elbow_l", at("forearm_l")},
                                {"knee_l", at("shin_l")}})});
    EXPECT_EQ(json_in(report)["plan"], "biped");
    for (const char* role : {"hand_r", "forearm_l", "shin_r"})
        EXPECT_LT(distance(place(rig.skeleton, role), at(role)), 0.03F) << role;
    for (const char* role : {"head", "upper_arm_r", "thigh_l"})
        EXPECT_LT(distance(place(rig.skeleton, role), at(role)), 0.16F) << role;
}

TEST_F(Landmarking, AnAnimalsMarkersCanTurnItAround) {
    const datasets::Creature beast = datasets::make_creature({"quadruped", 0, 3'000});
    const auto at = [&](const char* role) { return place(beast.skeleton, role); };
    rig_with(beast, {"--landmarks", landmarks({{"snout", at("tail_2")},
                                               {"rump", at("head")},
                                               {"front_foot_l", at("foot_r")},
                                               {"hind_foot_l", at("hand_r")}})});
    EXPECT_EQ(json_in(report)["forward"], "-z");
    EXPECT_LT(distance(place(rig.skeleton, "paw_r"), at("foot_l")), 0.12F);
    EXPECT_LT(distance(place(rig.skeleton, "toe_l"), at("hand_r")), 0.12F);
    EXPECT_LT(place(rig.skeleton, "head").z, place(rig.skeleton, "hips").z);
}

TEST_F(Landmarking, AFlatLizardStaysOnItsFeetAndItsLegsEndAtTheMarkers) {
    datasets::Creature lizard = datasets::make_creature({"quadruped", 0, 3'000, {{"build", "lizard"}}});
    const auto flat = [](Vec3 point) { return Vec3{2 * point.x, 0.4F * point.y, point.z}; };
    for (Vec3& point : lizard.mesh.points) point = flat(point);
    const auto at = [&](const char* role) { return flat(place(lizard.skeleton, role)); };
    rig_with(lizard, {"--landmarks", landmarks({{"snout", std::ranges::max(lizard.mesh.points, {}, &Vec3::z)},
                                                {"rump", at("tail_1")},
                                                {"front_foot_l", at("hand_l")},
                                                {"hind_foot_l", at("foot_l")}})});
    EXPECT_EQ(json_in(report)["up"], "+y");
    EXPECT_EQ(json_in(report)["forward"], "+z");
    for (const BodyPart part : {BodyPart::paw, BodyPart::toe}) {
        const Vec3 tip = bone_end(rig.skeleton, find_joint(rig.skeleton, part, right_side));
        EXPECT_LT(distance(tip, on_skin(lizard, tip)), 0.03F) << name_of(part);
    }
}

TEST_F(Landmarking, ABeakFarAheadOfTheFeetDoesNotTipABirdOver) {
    const datasets::Creature bird = datasets::make_creature({"avian", 0, 3'000, {{"wings", "spread"}}});
    const Vec3 foot = place(bird.skeleton, "foot_l"), tip = std::ranges::max(bird.mesh.points, {}, &Vec3::x);
    const Vec3 beak{0, foot.y + 0.05F, std::ranges::max(bird.mesh.points, {}, &Vec3::z).z};
    rig_with(bird, {"--landmarks", landmarks({{"snout", beak}, {"hind_foot_l", foot}, {"wing_tip_l", tip}})});
    EXPECT_EQ(json_in(report)["plan"], "avian");
    EXPECT_EQ(json_in(report)["up"], "+y");
    EXPECT_LT(distance(place(rig.skeleton, "wing_2_r"), place(bird.skeleton, "wing_2_r")), 0.1F);
}

TEST_F(Landmarking, PinsAddAChainWithItsMirrorImageAndEndAnother) {
    const datasets::Creature beast = datasets::make_creature({"quadruped", 0, 3'000});
    const Vec3 hips = place(beast.skeleton, "hips"), root = hips + Vec3{0.02F, 0, 0.1F}, step{0.01F, 0.01F, 0};
    const Vec3 tail_end = place(beast.skeleton, "tail_3");
    const std::string file = landmarks({{"limb_3_1_l", root},
                                        {"limb_3_3_l", root + step * 2},
                                        {"limb_3_3_l_end", root + step * 3},
                                        {"neck_7", place(beast.skeleton, "head") - Vec3{0, 0, 0.01F}},
                                        {"tail_2_end", tail_end}},
                                       {{"parents", {{"limb_3_1_l", "hips"}}}});
    rig_with(beast, {"--landmarks", file});
    EXPECT_LT(distance(place(rig.skeleton, "limb_3_2_l"), root + step), 1e-3F);
    EXPECT_NEAR(place(rig.skeleton, "limb_3_3_r").x, -0.04F, 5e-3F);
    EXPECT_EQ(parent_of("limb_3_1_r"), "hips");
    EXPECT_EQ(parent_of("head"), "neck_7");
    EXPECT_FALSE(has("tail_3"));
    EXPECT_LT(distance(bone_end(rig.skeleton, find_joint(rig.skeleton, BodyPart::tail, 0, 2)), tail_end), 1e-4F);

    rig_with(beast, {"--landmarks", file, "--leave-out", "limb_3_l"});
    EXPECT_TRUE(has("limb_3_1_r") && !has("limb_3_1_l"));
}

TEST_F(Landmarking, OnePinOrAStatedPlanMakesAMissingArm) {
    const datasets::Creature person = datasets::make_creature({.triangles = 3'000, .traits = {{"arms", "missing"}}});
    const Vec3 wrist = place(person.skeleton, "hips") + Vec3{-0.05F, 0, 0};
    rig_with(person, {"--landmarks", landmarks({{"hand_r", wrist}}, {{"mirror", false}})});
    EXPECT_LT(distance(place(rig.skeleton, "hand_r"), wrist), 1e-5F);
    EXPECT_EQ(parent_of("upper_arm_r"), "clavicle_r");
    EXPECT_LT(distance(place(rig.skeleton, "hand_l"), place(person.skeleton, "hand_l")), 0.05F);
    rig_with(person, {"--plan", "biped"});
    EXPECT_TRUE(has("hand_r"));
}

TEST_F(Landmarking, RefusesALoopAnEndOfNoBoneAndAMisspeltMarker) {
    const auto refused = [&](const std::string& file, const std::string& mention) {
        refuses({"rig", input, "-o", output, "--landmarks", file}, {"landmarks.json", mention});
    };
    const Vec3 middle{0, 0.5F, 0};
    refused(landmarks({{"hips", middle}}, {{"parents", {{"spine_1", "head"}}}}), "hang from itself");
    refused(landmarks({{"wing_2_l_end", middle}}), "wing_2_l");
    refused(landmarks({{"grion", middle}}), "\"groin\"");
    refused(landmarks({{"tail_900", middle}}), "at most 64");
}

}  // namespace
}  // namespace sinew::test
