#include <cmath>

#include "core/name_words.hpp"
#include "core/rotation.hpp"
#include "skinning/deform_bones.hpp"
#include "tests/skinning/scene.hpp"

namespace sinew::test {
namespace {

/// As a glTF from another tool holds it: no roles and no tips, and a root on the floor that may take skin.
Scenery artists_biped(const datasets::Traits& traits) {
    Scenery body({.triangles = 5'000, .traits = traits});
    std::vector<Joint>& joints = body.skeleton.joints;
    for (Joint& joint : joints) joint = {.name = joint.name, .parent = joint.parent + 1, .position = joint.position};
    joints.insert(joints.begin(), {.name = "Armature"});
    return body;
}

bool anywhere(Vec3 /*point*/) {
    return true;
}

}  // namespace

TEST(ArtistSkeleton, RootOnTheFloorTakesNoSkinEvenUnderASkirt) {
    for (const char* skirt : {"no", "yes"}) {
        Scenery body = artists_biped({{"skirt", skirt}});
        body.bind();
        EXPECT_EQ(body.most(body.where(anywhere), 0), 0) << skirt;
    }
}

TEST(ArtistSkeleton, ControlsChangeNothingWhetherOrNotTheirNamesTell) {
    Scenery plain = artists_biped({}), rigged = plain;
    const auto place_of = [&](const char* name) { return plain.skeleton.joints[plain.joint_named(name)].position; };
    rigged.joint("a", 0, place_of("forearm_l"));
    rigged.joint("b", 0, place_of("shin_l") + Vec3{0, 0, 0.3F});
    rigged.joint("c", plain.joint_named("thigh_r"), place_of("shin_r") + Vec3{0, 0, 0.3F});
    rigged.joint("heelIK.r", 0, place_of("foot_r") - Vec3{0, 0.02F, 0});
    rigged.joint("belly_ctrl", plain.joint_named("hips"), place_of("hips") + Vec3{0, 0, 0.03F});
    plain.bind();
    rigged.bind();
    EXPECT_EQ(rigged.weights.joints, plain.weights.joints);
    EXPECT_EQ(rigged.weights.values, plain.weights.values);
}

TEST(ArtistSkeleton, AFootThatHangsFromTheRootKeepsItsSkin) {
    Scenery body = artists_biped({});
    const int foot = body.joint_named("foot_l");
    body.skeleton.joints[foot].parent = 0;
    body.bind();
    EXPECT_GT(body.most(body.where(anywhere), foot), 0.7F);
}

TEST(ArtistSkeleton, AnEndJointOnlyMarksWhereItsParentEnds) {
    Scenery arm = two_bone_arm();
    arm.skeleton.joints[1].tip.reset();
    const int end = arm.joint("HandEnd", 1, {0.9F, 0, 0});
    arm.bind();
    EXPECT_EQ(arm.most(arm.where(anywhere), end), 0);
    arm.skeleton.joints[end].tip = {0.98F, 0, 0};
    arm.bind();
    EXPECT_GT(arm.most(arm.where(anywhere), end), 0.5F) << "a joint with a tail is a bone";
}

TEST(ArtistSkeleton, LastBonesThatShareAPlaceAreToldApartByTheirAxes) {
    for (const Vec3 along : {Vec3{0, 1, 0}, Vec3{-1, 0, 0}}) {
        Scenery plant;
        const auto grow = [&](const char* name, int parent, Vec3 from, Vec3 to) {
            const int joint = plant.joint(name, parent, from);
            plant.skeleton.joints[joint].orientation = rotation_between(along, normalized(to - from));
            plant.capsule(from, to, 0.03F, 20);
            return joint;
        };
        const Vec3 bend{0, 0.3F, 0}, knee{0, 0.45F, 0.15F}, fork{0, 0.6F, 0.15F};
        const int stalk = grow("c", grow("b", grow("a", -1, {}, bend), bend, knee), knee, fork);
        const int left = grow("d", stalk, fork, {0.3F, 0.8F, 0.15F}),
                  right = grow("e", stalk, fork, {-0.3F, 0.8F, 0.15F});
        plant.bind();
        EXPECT_GT(plant.least(plant.where([](Vec3 p) { return p.x > 0.15F; }), left), 0.95F);
        EXPECT_GT(plant.least(plant.where([](Vec3 p) { return p.x < -0.15F; }), right), 0.95F);
    }
}

TEST(ArtistSkeleton, ALastBoneWithNoAxisFollowsItsFleshRoundACorner) {
    Scenery leg;
    leg.capsule({0, 1, 0}, {0, 0.5F, 0}, 0.015F, 30);
    leg.capsule({0, 0.5F, 0}, {0, 0.3F, 0.6F}, 0.015F, 30);
    const int foot = leg.joint("foot", leg.joint("shin", -1, {0, 1, 0}), {0, 0.5F, 0});
    leg.bind();
    EXPECT_GT(leg.least(leg.where([](Vec3 p) { return p.z > 0.1F; }), foot), 0.95F);
}

TEST(ArtistSkeleton, TwistJointsTakeTheirShareOfTheLimb) {
    Scenery arm;
    arm.capsule({0, 0, 0}, {1, 0, 0}, 0.04F, 100);
    const int upper = arm.joint("upper", -1, {0.03F, 0, 0}), lower = arm.joint("lower", upper, {0.43F, 0, 0});
    arm.joint("hand", lower, {0.83F, 0, 0});
    const int at_shoulder = arm.joint("upper_twist", upper, {0.03F, 0, 0}),
              unnamed = arm.joint("j", lower, {0.65F, 0, 0});
    arm.bind();
    const std::pair<float, int> owners[] = {{0.12F, at_shoulder}, {0.33F, upper}, {0.53F, lower}, {0.73F, unnamed}};
    for (const auto& owner : owners) {
        EXPECT_GT(arm.least(arm.where([&](Vec3 p) { return std::abs(p.x - owner.first) < 1e-3F; }), owner.second),
                  0.9F);
    }
}

TEST(ArtistSkeleton, ALastBoneRunsIntoItsFleshAndNotStraightOn) {
    Scenery boot;
    boot.capsule({0, 1, 0}, {0, 0, 0}, 0.07F);
    const Points foot = boot.capsule({0, 0.06F, -0.06F}, {0, 0.06F, 0.45F}, 0.06F, 30);
    const int ankle = boot.joint("ankle", boot.joint("knee", -1, {0, 0.9F, 0}), {0, 0.14F, 0});
    boot.bind("auto", {{"rigid-shells", 0}});
    EXPECT_GT(boot.least(boot.where([](Vec3 p) { return p.z > 0.2F; }, foot), ankle), 0.97F);
}

TEST(ArtistSkeleton, AnEyeTurnsItsBallAndIrisAndNotTheFace) {
    Scenery face;
    const Points skull = face.ball({}, 0.5F), ball = face.ball({0.2F, 0.1F, 0.42F}, 0.06F);
    const Points iris = face.ball({0.2F, 0.1F, 0.475F}, 0.015F);
    const int eye = face.joint("LeftEye", face.joint("head", -1, {0, -0.3F, 0}), {0.2F, 0.1F, 0.42F});
    face.bind();
    EXPECT_EQ(face.most(skull, eye), 0);
    EXPECT_EQ(face.least(ball, eye), 1);
    EXPECT_EQ(face.least(iris, eye), 1);
}

TEST(ArtistSkeleton, NamesAreReadByWholeWords) {
    for (const char* name : {"IK", "handIK.l", "ik_foot_root", "IKTarget", "Leg2Ik"})
        EXPECT_TRUE(name_has_word(name, {"ik"})) << name;
    for (const char* name : {"", "spike", "Viking", "SPIKE", "\xFF"}) EXPECT_FALSE(name_has_word(name, {"ik"})) << name;
}

}  // namespace sinew::test
