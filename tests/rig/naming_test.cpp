#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "datasets/creature.hpp"
#include "rig/joint_edits.hpp"
#include "rig/naming/bone_names.hpp"
#include "rig/naming/standard.hpp"
#include "rig/role.hpp"

namespace sinew {
namespace {

const Standard& standard_named(const std::string& name) {
    return *std::ranges::find(built_in_standards(), name, &Standard::name);
}

/// It has two spine joints, so standards that require three must add one.
Skeleton person(const std::string& pose, const std::string& arms = "even") {
    Skeleton skeleton =
        datasets::make_creature({.triangles = 1000, .traits = {{"pose", pose}, {"fingers", "5"}, {"arms", arms}}})
            .skeleton;
    for (Joint& joint : skeleton.joints) joint.role = joint.name == "neck" ? "neck_1" : joint.name;
    return skeleton;
}

Skeleton conformed(const std::string& standard, const Skeleton& skeleton, const Stance& stance = {}) {
    Context context;
    return conform(context, skeleton, Plan::biped, stance, standard_named(standard));
}

const Joint& joint_named(const Skeleton& skeleton, const std::string& name) {
    return skeleton.joints.at(std::ranges::find(skeleton.joints, name, &Joint::name) - skeleton.joints.begin());
}

std::string parent_name(const Skeleton& skeleton, const std::string& name) {
    const int parent = joint_named(skeleton, name).parent;
    return parent < 0 ? "" : skeleton.joints[parent].name;
}

TEST(Roles, SplitAndJoin) {
    const Role parsed = parse_role("leg_2_13_r");
    EXPECT_EQ(parsed, (Role{BodyPart::leg, right_side, 13, 2}));
    EXPECT_EQ(parsed.chain().text(), "leg_2_r");
    EXPECT_EQ(parse_role("upper_arm_l").mirrored().text(), "upper_arm_r");
    EXPECT_EQ(parse_role("wheel").part, BodyPart::other);
    for (const std::string& role : sample_roles()) EXPECT_TRUE(is_role(role)) << role;
    for (const char* wrong : {"", "_l", "hand", "head_l", "spine_01", "spine_0", "tail", "tail_99999999999"}) {
        EXPECT_FALSE(is_role(wrong)) << wrong;
    }
}

TEST(BoneNames, OneNameWithAnyPrefix) {
    const std::map<std::string, std::string> expected = {{"mixamorig1:LeftForeArm", "forearm_l"},
                                                         {"mixamorigRightUpLeg", "thigh_r"},
                                                         {"Armature|Hero:Spine2", "spine_3"},
                                                         {"calf_r", "shin_r"},
                                                         {"leftThumbMetacarpal", "thumb_1_l"},
                                                         {"tail_3", "tail_3"},
                                                         {"ik_foot_l", ""},
                                                         {"Forehead", ""},
                                                         {"", ""}};
    for (const auto& [name, role] : expected) EXPECT_EQ(roles_of_names({&name, 1}).front().text(), role) << name;
}

TEST(BoneNames, EveryStandardReadsBackAsItWasWritten) {
    for (const Standard& standard : built_in_standards()) {
        for (const bool serial : {false, true}) {
            std::vector<std::string> names{"SpearHead"}, roles{""};
            for (const StandardBone& bone : standard.bones) {
                names.push_back("Hero_" + bone.name + (serial ? "_0" + std::to_string(names.size()) : ""));
                roles.push_back(bone.role);
            }
            if (standard.name == "unreal5") {
                // The bones that sinew adds without a role have one in another's rig.
                std::ranges::copy(std::array{"spine_1", "spine_2", "spine_3", "spine_4", "spine_5"}, roles.begin() + 3);
                *(std::ranges::find(roles, "neck_1") + 1) = "neck_2";
            }
            EXPECT_TRUE(std::ranges::equal(roles_of_names(names), roles, {}, &Role::text)) << standard.name;
        }
    }
}

TEST(Standards, GiveEveryRequiredBoneItsParentAndOneRoot) {
    for (const Standard& standard : built_in_standards()) {
        const Skeleton skeleton = conformed(standard.name, person("a"));
        EXPECT_EQ(std::ranges::count(skeleton.joints, -1, &Joint::parent), 1) << standard.name;
        for (const StandardBone& bone : standard.bones) {
            if (!bone.required) continue;
            EXPECT_EQ(joint_named(skeleton, bone.name).role, bone.role);
            EXPECT_TRUE(joint_named(skeleton, bone.name).deforms);
            if (bone.parent < 0 || !standard.bones[bone.parent].required) continue;
            EXPECT_EQ(parent_name(skeleton, bone.name), standard.bones[bone.parent].name);
        }
    }
    const Skeleton unreal = conformed("unreal", person("a"));
    EXPECT_EQ(parent_name(unreal, "pelvis"), "root");
    EXPECT_EQ(joint_named(unreal, "root").position, Vec3{});
    EXPECT_EQ(joint_named(unreal, "ik_hand_gun").position, joint_named(unreal, "hand_r").position);
    EXPECT_FALSE(joint_named(unreal, "ik_foot_l").deforms);
    const Skeleton manny = conformed("unreal5", person("a"));
    for (const auto& [child, parent] : {std::pair("spine_01", "pelvis"),
                                        {"spine_02", "spine_01"},
                                        {"spine_04", "spine_03"},
                                        {"clavicle_r", "spine_05"},
                                        {"head", "neck_02"},
                                        {"index_01_l", "index_metacarpal_l"}}) {
        EXPECT_EQ(parent_name(manny, child), parent);
        EXPECT_TRUE(joint_named(manny, parent).deforms);
    }
    EXPECT_EQ(parent_name(conformed("vrm", person("a")), "neck"), "chest");
}

/// Where a child lies in its parent's own axes, which the engines' reference skeletons fix.
TEST(Standards, RunEachBoneAlongTheAxisThatTheEngineExpects) {
    struct Case {
        const char *standard, *child;
        Vec3 axis;
    };
    const Case cases[] = {{"mixamo", "mixamorig:RightHand", {0, 1, 0}},
                          {"mixamo", "mixamorig:LeftFoot", {0, 1, 0}},
                          {"unreal", "hand_l", {1, 0, 0}},
                          {"unreal", "hand_r", {-1, 0, 0}},
                          {"unreal", "calf_l", {-1, 0, 0}},
                          {"unreal", "calf_r", {1, 0, 0}},
                          {"unreal", "thumb_03_r", {-1, 0, 0}},
                          {"unreal5", "pinky_01_r", {-1, 0, 0}},
                          {"godot", "RightThumbDistal", {0, 1, 0}},
                          {"vrm", "rightHand", {-1, 0, 0}},
                          {"unity", "LeftFoot", {0, -1, 0}}};
    for (const Case& expected : cases) {
        const Skeleton skeleton = conformed(expected.standard, person("down"));
        const Joint &child = joint_named(skeleton, expected.child), &parent = skeleton.joints[child.parent];
        const Vec3 local = rotate(inverse(parent.orientation), normalized(child.position - parent.position));
        EXPECT_GT(dot(local, expected.axis), 0.999F) << expected.child;
    }
}

/// A clip holds local rotations. Those of a T-posed body must put any other body in the T pose, however it stood.
TEST(Standards, PlayOneBodysRotationsOnAnother) {
    const Stance lying{{0, 0, 1}, {0, -1, 0}};
    Skeleton other = person("down", "raised");
    for (Joint& joint : other.joints) {
        joint.position = rotate(lying.turn(), joint.position);
        if (joint.tip) joint.tip = rotate(lying.turn(), *joint.tip);
    }
    for (const Standard& standard : built_in_standards()) {
        const Skeleton clip = conformed(standard.name, person("t")), body = conformed(standard.name, other, lying);
        for (const Joint& joint : body.joints) {
            if (joint.role.empty() || joint.role == "hips" || joint.role.starts_with("eye")) continue;
            const Joint &parent = body.joints[joint.parent], &posed = joint_named(clip, parent.name);
            const Vec3 local = rotate(inverse(parent.orientation), joint.position - parent.position);
            const Vec3 wanted = joint_named(clip, joint.name).position - posed.position;
            EXPECT_LT(distance(rotate(posed.orientation, local), wanted), 0.01F) << standard.name << joint.name;
        }
    }
}

TEST(Standards, MirrorAMissingLimbWithoutSkinAndSaySo) {
    Context context;
    const Skeleton skeleton = conform(context, person("t", "missing"), Plan::biped, {}, standard_named("unity"));
    EXPECT_FALSE(joint_named(skeleton, "RightHand").deforms);
    EXPECT_NEAR(joint_named(skeleton, "RightHand").position.x, -joint_named(skeleton, "LeftHand").position.x, 1e-5);
    EXPECT_EQ(context.warnings.size(), 1);
}

TEST(Standards, AddAToeAlongTheFoot) {
    const Skeleton whole = person("t");
    const Skeleton skeleton =
        conformed("unreal", without_joints(whole, joints_below(whole, find_joint(whole, BodyPart::toe, left_side))));
    EXPECT_TRUE(joint_named(skeleton, "ball_l").deforms);
    EXPECT_LT(distance(joint_named(skeleton, "ball_l").position, joint_named(skeleton, "ball_r").position), 0.2F);
    EXPECT_GT(joint_named(skeleton, "ball_l").position.z, joint_named(skeleton, "foot_l").position.z + 0.03F);
}

TEST(Standards, GiveAnotherPlanOnlyNamesAndTheRoot) {
    Skeleton beast = datasets::make_creature({.plan = "quadruped", .triangles = 1000}).skeleton;
    for (Joint& joint : beast.joints) joint.role = joint.name;
    Context context;
    const Skeleton skeleton = conform(context, beast, Plan::quadruped, {}, standard_named("unreal"));
    EXPECT_EQ(skeleton.joints.size(), beast.joints.size() + 1);
    EXPECT_EQ(parent_name(skeleton, "calf_l"), "thigh_l");
    EXPECT_EQ(context.warnings.size(), 1);
}

TEST(Standards, GiveSkinToARequiredBoneThatHasNone) {
    const Skeleton skeleton{{{.role = "hips"}, {.role = "spine_1", .parent = 0, .position = {0, 1, 0}}}};
    const std::vector<Vec3> points = {{1, -2, 0}, {1, 1, 0}, {-1, 1, 0}};
    Weights weights{2, std::vector<std::uint16_t>(6), {1, 0, 1, 0, 1, 0}};
    give_skin_to(std::vector<std::string>{"hips", "spine_1"}, skeleton, points, weights);
    EXPECT_EQ(weights.joints, (std::vector<std::uint16_t>{0, 0, 0, 1, 0, 1}));
    EXPECT_EQ(weights.values, (std::vector<float>{1, 0, 0.7F, 0.3F, 0.7F, 0.3F}));
}

}  // namespace
}  // namespace sinew
