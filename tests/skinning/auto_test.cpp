#include <algorithm>
#include <cmath>

#include "tests/skinning/scene.hpp"

namespace sinew::test {
namespace {

/// A trunk on y = 0 with a thin neck and a head of 45% of the height, in one shell, and arms just under the chin.
Scenery big_headed_bust() {
    Scenery bust;
    const auto bulge = [](float y, float centre, float half, float radius) {
        return radius * std::sqrt(std::max(0.0F, 1 - (y - centre) * (y - centre) / (half * half)));
    };
    bust.lathe(
        {0, 0, 0}, {0, 1, 0},
        [&](float y) {
            return std::max(
                {bulge(y, 0.26F, 0.26F, 0.13F), bulge(y, 0.775F, 0.225F, 0.24F), y > 0.4F && y < 0.7F ? 0.04F : 0});
        },
        100);
    const int chest = bust.joint("chest", bust.joint("hips", -1, {0, 0.08F, 0}), {0, 0.3F, 0}, Vec3{0, 0.53F, 0});
    bust.joint("head", chest, {0, 0.53F, 0}, Vec3{0, 0.9F, 0});
    for (const float side : {1.0F, -1.0F}) {
        bust.capsule({0.05F * side, 0.45F, 0}, {0.45F * side, 0.45F, 0}, 0.04F, 30);
        bust.joint(side > 0 ? "left" : "right", chest, {0.1F * side, 0.45F, 0}, Vec3{0.42F * side, 0.45F, 0});
    }
    return bust;
}

/// The greatest difference in the lower bone's weight between a layer and the arm's ring beneath it.
float slip_over_arm(const Scenery& arm, const Points& layer) {
    constexpr std::uint32_t ring = 17;
    float slip = 0;
    for (const std::uint32_t point : layer) {
        const float x = arm.mesh.points[point].x * 100;
        const auto before = static_cast<std::uint32_t>(x);
        const float beneath =
            std::lerp(arm.weight(before * ring, 1), arm.weight((before + 1) * ring, 1), x - std::floor(x));
        slip = std::max(slip, std::abs(arm.weight(point, 1) - beneath));
    }
    return slip;
}

}  // namespace

TEST(Auto, MovesABigHeadAndAllThatItWearsAsOnePiece) {
    Scenery bust = big_headed_bust();
    const Points skull = bust.where([](Vec3 p) { return p.y > 0.6F; });
    const Points hat =
        bust.lathe({0, 0.85F, 0}, {0, 1.2F, 0}, [](float t) { return t < 0.1F ? 0.42F - 2 * t : 0.24F * (1 - t); }, 20);
    const Points eye = bust.ball({0.08F, 0.78F, 0.21F}, 0.04F);
    const Points teeth = bust.capsule({-0.07F, 0.61F, 0.1F}, {0.07F, 0.61F, 0.1F}, 0.012F, 10);
    bust.bind();
    const int head = bust.joint_named("head");
    EXPECT_GT(bust.least(skull, head), 0.98F);
    for (const Points& part : {hat, eye, teeth}) EXPECT_EQ(bust.least(part, head), 1);
}

TEST(Auto, HangsACapeFromTheChestButNotHairOrACoat) {
    Scenery body({.triangles = 3'000});
    const auto height_of = [&](const char* name) { return body.skeleton.joints[body.joint_named(name)].position.y; };
    const float shoulders = height_of("upper_arm_l"), knees = height_of("shin_l"), hips = height_of("hips");
    const auto hanging = [&](float top, float bottom, float depth) {
        return body.sheet(20, 8,
                          [=](float u, float v) { return Vec3{0.2F * (v - 0.5F), std::lerp(top, bottom, u), -depth}; });
    };
    const Points cape = hanging(shoulders, knees, 0.1F), hair = hanging(1, hips, 0.13F);
    const Points coat = body.sleeve({0, hips - 0.05F, 0}, {0, shoulders - 0.05F, 0}, 0.095F);
    const int chest = body.skeleton.joints[body.joint_named("clavicle_l")].parent;
    body.bind();
    EXPECT_GT(body.least(cape, chest), 0.999F);
    EXPECT_LT(body.least(hair, chest), 0.5F);
    EXPECT_LT(body.least(coat, chest), 0.1F);
    body.bind("auto", {{"back-gear", 0}});
    EXPECT_LT(body.least(cape, chest), 0.5F);
}

TEST(Auto, LetsAShortHeadBoneHoldTheWholeSkull) {
    Scenery bust = big_headed_bust();
    const int head = bust.joint_named("head");
    bust.skeleton.joints[head].tip = {0, 0.62F, 0};
    bust.bind();
    EXPECT_GT(bust.least(bust.where([](Vec3 p) { return p.y > 0.62F; }), head), 0.95F);
}

TEST(Auto, KeepsAPlateRigidOnAnArmThatStaysSoft) {
    Scenery arm = two_bone_arm();
    const Points plate = arm.sleeve({0.48F, 0, 0}, {0.8F, 0, 0}, 0.1F);
    arm.bind();
    EXPECT_EQ(arm.least(plate, 1), 1);
    EXPECT_LT(arm.steepest_edge(), 0.35F);
    arm.bind("auto", {{"rigid-shells", 0}});
    EXPECT_LT(arm.least(plate, 1), 0.7F);
}

TEST(Auto, GivesEachPartOfARobotOneJoint) {
    Scenery robot;
    std::vector<Points> parts;
    for (int k = 0; k < 4; ++k) {
        const Vec3 head{0.25F * static_cast<float>(k), 0, 0}, tail = head + Vec3{0.25F, 0, 0};
        parts.push_back(
            robot.capsule(head - Vec3{0.03F, 0, 0}, tail + Vec3{0.03F, 0, 0}, k % 2 == 0 ? 0.06F : 0.05F, 20));
        robot.joint("part" + std::to_string(k), k - 1, head, tail);
    }
    robot.bind();
    for (int k = 0; k < 4; ++k) EXPECT_EQ(robot.least(parts[k], k), 1) << k;
}

// A slip s moves a layer by about s × 0.08 × √2 against the skin when the elbow bends a quarter turn.
TEST(Auto, KeepsASleeveABeltAndAStudOnTheSkinBeneath) {
    Scenery sleeved = two_bone_arm(), belted = two_bone_arm();
    const Points sleeve = sleeved.sleeve({0.15F, 0, 0}, {0.75F, 0, 0}, 0.09F, 47);
    sleeved.bind();
    EXPECT_LT(slip_over_arm(sleeved, sleeve), 0.04F);

    const Points belt = belted.sleeve({0.48F, 0, 0}, {0.53F, 0, 0}, 0.085F, 4);
    const Points stud = belted.ball({0.5F, 0.11F, 0}, 0.012F);
    belted.bind();
    EXPECT_LT(slip_over_arm(belted, belt), 0.04F);
    EXPECT_NEAR(belted.least(stud, 1), 0.5F, 0.1F);
    EXPECT_LT(belted.most(stud, 1) - belted.least(stud, 1), 0.1F);
}

TEST(Auto, JumpsNoGapEvenOneNarrowerThanAVoxel) {
    for (const float gap : {0.02F, 0.002F}) {
        Scenery pin;
        const float x = 0.04F + gap / 2;
        pin.hairpin(x, 0.9F, 0.04F);
        const int left = pin.joint("left", -1, {-x, 0, 0}, Vec3{-x, 0.9F, 0});
        const int right = pin.joint("right", left, {x, 0.9F, 0}, Vec3{x, 0, 0});
        pin.bind();
        EXPECT_EQ(pin.most(pin.where([](Vec3 p) { return p.x < 0 && p.y < 0.7F; }), right), 0) << gap;
        EXPECT_EQ(pin.most(pin.where([](Vec3 p) { return p.x > 0 && p.y < 0.7F; }), left), 0) << gap;
    }
}

TEST(Auto, KeepsAThinHandAndAThickThighApart) {
    Scenery scene;
    const Points thigh = scene.capsule({0, 0, 0}, {0, 1, 0}, 0.12F),
                 hand = scene.capsule({0.15F, 0.3F, 0}, {0.15F, 0.9F, 0}, 0.025F);
    const int hip = scene.joint("hip", -1, {0, 0.9F, 0});
    scene.joint("knee", hip, {0, 0.5F, 0}, Vec3{0, 0.1F, 0});
    const int elbow = scene.joint("elbow", hip, {0.15F, 0.88F, 0});
    const int wrist = scene.joint("wrist", elbow, {0.15F, 0.6F, 0}, Vec3{0.15F, 0.32F, 0});
    scene.skeleton.joints[hip].tip = {0, 0.5F, 0};
    scene.bind();
    EXPECT_EQ(scene.most(thigh, elbow) + scene.most(thigh, wrist), 0);
    EXPECT_EQ(scene.most(hand, hip) + scene.most(hand, hip + 1), 0);
}

TEST(Auto, KeepsEachFingerToItself) {
    Scenery body({.triangles = 60'000, .traits = {{"fingers", "5"}}});
    body.bind();
    int tried = 0;
    for (const Joint& joint : body.skeleton.joints) {
        if (!joint.tip || !joint.name.ends_with("_3_l") || joint.name.starts_with("spine")) continue;
        const std::string finger = joint.name.substr(0, joint.name.size() - 3);
        const float radius = distance(joint.position, *joint.tip) * 0.6F;
        const Points fingertip =
            body.where([&](Vec3 p) { return distance(p, lerp(joint.position, *joint.tip, 0.7F)) < radius; });
        for (const std::uint32_t point : fingertip) {
            const std::string& strongest = body.skeleton.joints[body.weights.joints[point * 4]].name;
            float own = 0;
            for (const char* bone : {"1_l", "2_l", "3_l"})
                own += body.weight(point, body.joint_named(strongest.substr(0, strongest.size() - 3) + bone));
            EXPECT_GT(own, 0.99F) << finger;
        }
        tried += fingertip.empty() ? 0 : 1;
    }
    EXPECT_EQ(tried, 5);
}

TEST(Auto, LetsNoArmPullACapeOrLongHair) {
    for (const bool hair : {false, true}) {
        Scenery body({.triangles = 6'000, .traits = {{"pose", "down"}}});
        const Vec3 top =
            body.skeleton.joints[body.joint_named(hair ? "head" : "neck")].position + Vec3{0, hair ? 0.07F : 0, 0};
        const Points cloth = body.sheet(20, 16, [&](float down, float across) {
            const float x = across * 2 - 1, flare = std::min(1.0F, 3 * down);
            return top + Vec3{x * (0.04F + 0.14F * flare), -0.42F * down, -0.045F - 0.06F * flare + 0.025F * x * x};
        });
        body.bind();
        const Points hanging = body.where([&](Vec3 p) { return p.y < top.y - 0.2F; }, cloth);
        for (const char* name : {"upper_arm_l", "forearm_l", "hand_l"}) {
            EXPECT_LT(body.most(hanging, body.joint_named(name)), 0.05F) << name << (hair ? " on hair" : " on a cape");
        }
    }
}

TEST(Auto, BlendsASkirtBetweenTheLegs) {
    Scenery body({.triangles = 6'000});
    const int left = body.joint_named("thigh_l"), right = body.joint_named("thigh_r");
    const Vec3 hip = body.skeleton.joints[left].position, waist{0, hip.y + 0.06F, hip.z};
    const Points skirt = body.lathe(waist, waist - Vec3{0, 0.25F, 0}, [](float t) { return 0.11F + 0.05F * t; }, 12);
    body.bind();
    const Points hem = body.where([&](Vec3 p) { return p.y < waist.y - 0.2F; }, skirt);
    const Points middle = body.where([](Vec3 p) { return std::abs(p.x) < 0.01F; }, hem);
    EXPECT_GT(std::min(body.least(middle, left), body.least(middle, right)), 0.3F);
    EXPECT_GT(body.least(body.where([](Vec3 p) { return p.x > 0.14F; }, hem), left), 0.7F);
}

TEST(Auto, GivesASymmetricBodySymmetricWeights) {
    Scenery body({.triangles = 24'000});
    body.bind("auto", {{"nodes", 2000}});
    const auto other_side = [&](int joint) {
        std::string name = body.skeleton.joints[joint].name;
        if (name.ends_with("_l") || name.ends_with("_r")) name.back() = name.back() == 'l' ? 'r' : 'l';
        return body.joint_named(name);
    };
    int pairs = 0;
    for (std::uint32_t point = 0; point < body.mesh.points.size(); point += 61) {
        const Vec3 at = body.mesh.points[point], image{-at.x, at.y, at.z};
        for (const std::uint32_t twin : body.where([image](Vec3 p) { return squared_length(p - image) < 1e-10F; })) {
            const int joint = body.weights.joints[point * 4];
            EXPECT_NEAR(body.weight(twin, other_side(joint)), body.weight(point, joint),
                        std::abs(at.x) < 1e-4F ? 0.02F : 1e-6F);
            ++pairs;
        }
    }
    EXPECT_GT(pairs, 150);
}

TEST(Auto, LeavesNoStepWhereSixBonesAreCutToFour) {
    Scenery hub;
    hub.sheet(90, 120, [](float u, float v) {
        const float ring = u > 0 && u < 1 ? std::sin(3.14159F * u) : 0, angle = v < 1 ? 6.28318F * v : 0;
        return Vec3{ring * std::cos(angle), ring * std::sin(angle), 0.6F * std::cos(3.14159F * u)};
    });
    for (int k = 0; k < 6; ++k) {
        const Vec3 way{std::cos(1.0472F * static_cast<float>(k)), std::sin(1.0472F * static_cast<float>(k)), 0};
        hub.joint("spoke" + std::to_string(k), k == 0 ? -1 : 0, way * 0.2F, way * 0.8F);
    }
    const auto steepest_off_centre = [&] {
        float found = 0;
        for (const auto [a, b, c] : hub.mesh.triangles) {
            if (std::hypot(hub.mesh.points[a].x, hub.mesh.points[a].y) > 0.15F)
                found = std::max(found, hub.apart(a, c));
        }
        return found;
    };
    hub.bind("auto", {}, 8);
    const float uncut = steepest_off_centre();
    ASSERT_GT(hub.weights.values[20 * 121 * 8 / 4 + 4], 0.02F) << "the cut must have something to remove";
    hub.bind();
    EXPECT_LT(steepest_off_centre(), 1.5F * uncut);
}

TEST(Auto, GivesADenseMeshTheWeightsOfAFullSolve) {
    Scenery coarse({"quadruped", 0, 30'000}), full = coarse;
    coarse.bind();
    full.bind("auto", {{"nodes", 1e6}});
    float sum = 0;
    for (std::uint32_t point = 0; point < full.mesh.points.size(); ++point) {
        const int joint = full.weights.joints[point * 4];
        sum += std::abs(full.weight(point, joint) - coarse.weight(point, joint));
    }
    EXPECT_LT(sum / static_cast<float>(full.mesh.points.size()), 0.03F);
}

TEST(Auto, WidensItsBlendsWhenAsked) {
    Scenery arm = two_bone_arm();
    const Points beside = arm.where([](Vec3 p) { return std::abs(p.x - 0.6F) < 1e-3F; });
    arm.bind();
    const float usual = arm.most(beside, 0);
    arm.bind("auto", {{"blend", 2}});
    EXPECT_GT(arm.most(beside, 0), usual + 0.05F);
}

}  // namespace sinew::test
