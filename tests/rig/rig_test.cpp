#include "rig/rig.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/rotation.hpp"
#include "datasets/creature.hpp"
#include "io/gltf/skin/rig_notes.hpp"
#include "io/model.hpp"
#include "rig/named_poses.hpp"
#include "tests/support/scratch.hpp"

namespace sinew {
namespace {

Rig nameless_rig(datasets::Creature creature, Quat turn = {}) {
    for (Vec3& point : creature.mesh.points) point = rotate(turn, point);
    for (Joint& joint : creature.skeleton.joints) {
        joint = {.parent = joint.parent, .position = rotate(turn, joint.position)};
    }
    return analysed({.skeleton = creature.skeleton, .weights = creature.weights}, creature.mesh);
}

Vec3 posed_bone(const Rig& rig, const std::string& pose, const char* role) {
    const std::vector<NamedPose> poses = named_poses(rig);
    const int joint = rig.find(parse_role(role));
    const Pose& found = poses.at(std::ranges::find(poses, pose, &NamedPose::name) - poses.begin()).pose;
    return map_vector(skinning_matrices_of(rig, found)[joint], rig.axes[joint].along);
}

TEST(Rig, KnowsEachPlanWithoutNames) {
    for (const char* plan : datasets::body_plans) {
        const Rig rig = nameless_rig(datasets::make_creature({plan, 0, 3000}));
        EXPECT_EQ(rig.source, RoleSource::structure);
        EXPECT_EQ(name_of(rig.plan), plan);
        EXPECT_GE(named_poses(rig).size(), 3U) << plan;
    }
}

TEST(Rig, FindsTheLimbsOfATurnedBodyWithoutNames) {
    const Quat turn = rotation_about({0, 1, 0}, radians(110));
    for (const char* plan : {"biped", "quadruped"}) {
        const datasets::Creature creature = datasets::make_creature({plan, 0, 3000});
        const Rig rig = nameless_rig(creature, turn);
        EXPECT_GT(dot(rig.forward, rotate(turn, {0, 0, 1})), 0.99F) << plan;
        for (const char* role : {"hips", "head", "upper_arm_l", "forearm_r", "hand_l", "thigh_r", "shin_l", "foot_l"}) {
            ASSERT_GE(rig.find(parse_role(role)), 0) << plan << ' ' << role;
            EXPECT_EQ(creature.skeleton.joints[rig.find(parse_role(role))].role, role) << plan;
        }
    }
}

TEST(Rig, AShinCarriesAFootThatHangsOnTheRoot) {
    datasets::Creature creature = datasets::make_creature({"biped", 0, 3000});
    for (Joint& joint : creature.skeleton.joints) {
        if (joint.role.starts_with("foot")) joint.parent = 0;
    }
    const Rig rig = nameless_rig(creature);
    ASSERT_GE(rig.find(BodyPart::foot, left_side), 0);
    EXPECT_EQ(rig.axes[rig.find(BodyPart::foot, left_side)].carrier, rig.find(BodyPart::shin, left_side));
}

TEST(NamedPoses, ComeOutAlikeFromAnyRestPose) {
    for (const char* rest : {"t", "a", "down"}) {
        const Rig rig = nameless_rig(datasets::make_creature({"biped", 0, 3000, {{"pose", rest}}}));
        EXPECT_GT(posed_bone(rig, "t_pose", "forearm_l").x, 0.999F) << rest;
        EXPECT_LT(posed_bone(rig, "t_pose", "upper_arm_r").x, -0.999F) << rest;
        EXPECT_GT(posed_bone(rig, "arms_overhead", "upper_arm_r").y, 0.95F) << rest;
        for (const char* side : {"forearm_l", "forearm_r"}) EXPECT_GT(posed_bone(rig, "elbow_bend", side).z, 0.6F);
        EXPECT_LT(posed_bone(rig, "knee_bend", "shin_l").z, -0.3F) << rest;
    }
}

TEST(Pose, ComesBackFromItsMotions) {
    const Rig rig = nameless_rig(datasets::make_creature({"quadruped", 0, 3000}));
    for (NamedPose named : named_poses(rig)) {
        named.pose.translation = {1, 2, 3};
        const std::vector<Affine> motions = skinning_matrices_of(rig, named.pose);
        const std::vector<Affine> again = skinning_matrices_of(rig, pose_from_matrices(rig, motions));
        for (std::size_t joint = 0; joint < rig.size(); ++joint) {
            const Vec3 end = rig.axes[joint].end;
            EXPECT_LT(distance(map_point(motions[joint], end), map_point(again[joint], end)), 1e-4F);
        }
    }
}

TEST(Rig, KnowsWhatAJointCarriesBeforeItIsAnalysed) {
    const Rig rig{.skeleton = {{{}, {.parent = 0}, {.parent = 1}, {.parent = 0}}}};
    EXPECT_TRUE(rig.carries(0, 2));
    EXPECT_TRUE(rig.carries(1, 1));
    EXPECT_FALSE(rig.carries(1, 3));
    EXPECT_FALSE(rig.carries(2, 1));
}

TEST(Rig, ItsRolesGiveItsPlan) {
    for (const char* plan : {"biped", "quadruped", "hexapod", "octopod", "avian", "serpentine", "aquatic"}) {
        EXPECT_EQ(name_of(analysed({datasets::make_creature({plan, 0, 1000}).skeleton}).plan), plan);
    }
}

TEST(RigNotes, SurviveAFile) {
    const test::Scratch scratch;
    datasets::write_glb(datasets::make_creature({"biped", 0, 1000}), scratch / "in.glb", datasets::Skin::known);
    Context context;
    const Asset plain = read_asset(context, scratch / "in.glb", {});
    EXPECT_EQ(read_rig(context, model_of(context, plain)).plan, Plan::biped);
    const Rig notes{.plan = Plan::other,
                    .up = {0, 0, 1},
                    .forward = {1, 0, 0},
                    .oriented = true,
                    .drives = {{3, 0.5F, 0.25F, 1}},
                    .correctives = {{2, "bulge", {0, 1, 0}, 5, 6, 7}}};
    write_asset(context, with_notes(context, plain, notes), scratch / "out.glb");
    const Asset noted = read_asset(context, scratch / "out.glb", {});
    const Rig rig = read_rig(context, model_of(context, noted));
    EXPECT_EQ(rig.plan, Plan::other);
    EXPECT_EQ(rig.left().y, 1);
    ASSERT_EQ(rig.drives.size(), 1U);
    EXPECT_EQ(rig.drives[0].twist, 0.25F);
    EXPECT_TRUE(rig.axes[3].driven);
    ASSERT_EQ(rig.correctives.size(), 1U);
    EXPECT_EQ(rig.correctives[0].target, "bulge");
}

}  // namespace
}  // namespace sinew
