#include <map>
#include <set>

#include "rig/role.hpp"
#include "skeleton/trace/path.hpp"
#include "tests/skeleton/fitted_creature.hpp"

namespace sinew {
namespace {

Vec3 axis_of(const Joint& joint, Vec3 axis) {
    return rotate(joint.orientation, axis);
}

TEST(Biped, JointsLieNearTheTrueOnesInEveryPoseAndBuild) {
    const std::vector<datasets::Traits> variants = {{{"pose", "t"}},       {{"pose", "a"}},
                                                    {{"pose", "down"}},    {{"build", "chibi"}},
                                                    {{"build", "stocky"}}, {{"skirt", "yes"}},
                                                    {{"arms", "raised"}},  {{"hat", "yes"}},
                                                    {{"sword", "yes"}},    {{"fused", "yes"}, {"build", "stocky"}}};
    for (const datasets::Traits& traits : variants) {
        const FittedCreature person({"biped", 0, 10'000, traits});
        SCOPED_TRACE(traits.begin()->first + "=" + traits.begin()->second);
        ASSERT_EQ(person.anatomy.plan, Plan::biped);
        EXPECT_LT(person.miss("head"), 0.045F);
        for (const std::string role : {"upper_arm", "forearm", "hand", "thigh", "shin", "foot"}) {
            EXPECT_LT(std::max(person.miss(role + "_l"), person.miss(role + "_r")), 0.055F) << role;
        }
    }
}

TEST(Biped, AMissingArmGetsNoBones) {
    const FittedCreature person({"biped", 0, 8000, {{"arms", "missing"}}});
    EXPECT_EQ(person.anatomy.plan, Plan::biped);
    EXPECT_LT(person.miss("hand_l"), 0.05F);
    EXPECT_FALSE(person.has("upper_arm_r"));
}

/// Turns a joint and all that hangs from it about an axis through the joint, and the skin with them.
void bend(datasets::Creature& creature, const std::string& role, Vec3 axis, float degrees) {
    std::vector<Joint>& joints = creature.skeleton.joints;
    const Vec3 pivot = with_role(creature.skeleton, role)->position;
    const auto turned = [&](Vec3 point) {
        return pivot + rotate(rotation_about(axis, radians(degrees)), point - pivot);
    };
    std::vector<bool> moved;
    for (Joint& joint : joints) {
        moved.push_back(joint.role == role || (joint.parent >= 0 && moved[joint.parent]));
        if (moved.back()) joint.position = turned(joint.position);
    }
    const Weights& weights = creature.weights;
    for (std::size_t point = 0; point < creature.mesh.points.size(); ++point) {
        float share = 0;
        for (std::size_t slot = point * weights.influences; slot < (point + 1) * weights.influences; ++slot) {
            if (moved[weights.joints[slot]]) share += weights.values[slot];
        }
        creature.mesh.points[point] = lerp(creature.mesh.points[point], turned(creature.mesh.points[point]), share);
    }
}

TEST(Biped, AStridingFigureWithABentArmKeepsEveryLimb) {
    datasets::Creature walker = datasets::make_creature({"biped", 0, 8000, {{"pose", "down"}}});
    bend(walker, "thigh_l", {1, 0, 0}, -40);
    bend(walker, "shin_l", {1, 0, 0}, 45);
    bend(walker, "thigh_r", {1, 0, 0}, 20);
    bend(walker, "upper_arm_l", {1, 0, 0}, 25);
    bend(walker, "forearm_r", {1, 0, 0}, -80);
    const FittedCreature person(walker);
    ASSERT_EQ(person.anatomy.plan, Plan::biped);
    EXPECT_GT(person.forward().z, 0.9F);
    for (const std::string role : {"upper_arm", "forearm", "hand", "thigh", "shin", "foot"}) {
        EXPECT_LT(std::max(person.miss(role + "_l"), person.miss(role + "_r")), 0.055F) << role;
    }
}

int digits_of(const FittedCreature& person) {
    return static_cast<int>(
        std::ranges::count_if(std::array{"thumb", "index", "middle", "ring", "little"},
                              [&](const std::string& digit) { return person.has(digit + "_3_r"); }));
}

TEST(Biped, HandsHaveAsManyFingersAsTheMeshOrAsAskedFor) {
    FittedCreature person({"biped", 0, 60'000, {{"fingers", "5"}}});
    EXPECT_EQ(digits_of(person), 5);
    for (const char* role : {"thumb_3_l", "index_2_l", "little_2_r"}) EXPECT_LT(person.miss(role), 0.015F) << role;
    for (const int fingers : {0, 1, 3}) {
        person.fit({.fingers = fingers});
        EXPECT_EQ(digits_of(person), fingers);
    }
    EXPECT_EQ(digits_of(FittedCreature({"biped", 0, 10'000, {{"fingers", "0"}}})), 1) << "a mitten";
}

TEST(Biped, SeparateEyeballsAndATailGetJoints) {
    const FittedCreature person({"biped", 0, 10'000, {{"eyes", "yes"}, {"tail", "yes"}}});
    const Vec3 eye = person.surface.frame.to_body(person.joint("eye_l").position);
    EXPECT_TRUE(std::ranges::any_of(person.surface.shells,
                                    [&](const Shell& shell) { return distance(shell.box.centre(), eye) < 0.002F; }));
    EXPECT_TRUE(person.has("tail_3"));
    const FittedCreature plain({"biped", 0, 10'000});
    EXPECT_FALSE(plain.has("eye_l") || plain.has("tail_1"));
}

TEST(Quadruped, LegsHangInsideTheFlanksAndBendTheRightWay) {
    const FittedCreature beast({"quadruped", 0, 9000});
    const auto at = [&](const char* role) { return beast.joint(role).position; };
    EXPECT_LT(beast.miss("thigh_l"), 0.05F);
    EXPECT_LT(beast.miss("upper_arm_l"), 0.06F);
    EXPECT_GT(at("shin_l").z, std::max(at("thigh_l").z, at("foot_l").z)) << "the knee points forward";
    EXPECT_LT(at("forearm_l").z, at("upper_arm_l").z) << "the elbow points back";
    EXPECT_TRUE(beast.has("ear_1_r") && beast.has("tail_3"));
    EXPECT_FALSE(beast.has("trunk_1"));
}

TEST(Quadruped, AnElephantsTrunkIsNotItsNeck) {
    const FittedCreature elephant({"quadruped", 0, 9000, {{"build", "stout"}, {"trunk", "yes"}}});
    EXPECT_TRUE(elephant.has("trunk_2"));
    EXPECT_LT(elephant.miss("head"), 0.1F);
}

TEST(Arthropods, EachLegIsNumberedFromTheFront) {
    const FittedCreature spider({"octopod", 0, 12'000, {{"kind", "spider"}}}), insect({"hexapod", 0, 12'000});
    for (const char* role : {"leg_1_2_l", "leg_2_2_r", "leg_3_2_l"})
        EXPECT_LT(std::max(spider.miss(role), insect.miss(role)), 0.04F) << role;
    EXPECT_TRUE(spider.has("leg_4_3_r"));
    EXPECT_FALSE(insect.has("leg_4_1_l"));
    EXPECT_TRUE(FittedCreature({"octopod", 0, 12'000, {{"kind", "scorpion"}}}).has("claw_2_l"));
}

TEST(Avian, WingsGetJointsSpreadOrFolded) {
    const FittedCreature flying({"avian", 0, 10'000, {{"wings", "spread"}}});
    for (const char* role : {"wing_1_l", "wing_2_l", "wing_3_r"}) EXPECT_LT(flying.miss(role), 0.09F) << role;
    EXPECT_TRUE(FittedCreature({"avian", 0, 10'000, {{"wings", "folded"}}}).has("wing_3_l"));
}

TEST(Avian, ALongBeakIsNotTheWholeHead) {
    EXPECT_LT(FittedCreature({"avian", 0, 10'000, {{"neck", "long"}, {"beak", "2.4"}}}).miss("head"), 0.04F);
}

TEST(Serpentine, ACoilGetsOneEvenChain) {
    const FittedCreature snake({"serpentine", 0, 12'000, {{"pose", "coiled"}}});
    EXPECT_LT(snake.miss("head"), 0.08F);
    const float usual = distance(snake.joint("tail_1").position, snake.joint("tail_2").position);
    for (const Joint& joint : snake.skeleton.joints) {
        if (joint.parent < 0) continue;

        EXPECT_NEAR(distance(joint.position, snake.skeleton.joints[joint.parent].position) / usual, 1, 0.15F)
            << joint.role;
    }
}

TEST(Aquatic, FinsAndFlukesGetChains) {
    const FittedCreature whale({"aquatic", 0, 10'000, {{"kind", "whale"}}});
    EXPECT_LT(whale.miss("fin_1_1_l"), 0.07F);
    EXPECT_TRUE(whale.has("fluke_1_r") && whale.has("tail_4"));
}

TEST(Aquatic, TheSpineKeepsToTheMiddleOfATailThatForks) {
    const FittedCreature fish({"aquatic", 0, 6000});
    const Path truth = Path::through({fish.creature.skeleton.joints[0].position - Vec3{0, 0, 2},
                                      fish.creature.skeleton.joints[0].position + Vec3{0, 0, 2}});
    for (const Joint& joint : fish.skeleton.joints) {
        if (!role_of(joint).is(BodyPart::spine, BodyPart::tail, BodyPart::head)) continue;
        EXPECT_LT(distance(joint.position, truth.at(truth.nearest(joint.position))), 0.04F) << joint.role;
    }
}

TEST(Axes, APositiveTurnAboutXClosesEveryHingeOnBothSides) {
    const FittedCreature person({"biped", 0, 10'000, {{"pose", "t"}}});
    for (const std::string side : {"_l", "_r"}) {
        // A turn about X takes Y toward Z.
        EXPECT_LT(axis_of(person.joint("shin" + side), {0, 0, 1}).z, -0.9F);
        EXPECT_GT(axis_of(person.joint("forearm" + side), {0, 0, 1}).z, 0.9F);
        EXPECT_LT(axis_of(person.joint("middle_2" + side), {0, 0, 1}).y, -0.9F);
        const Vec3 bone = normalized(person.joint("foot" + side).position - person.joint("shin" + side).position);
        EXPECT_GT(dot(axis_of(person.joint("shin" + side), {0, 1, 0}), bone), 0.999F);
    }
    EXPECT_GT(axis_of(person.joint("spine_2"), {1, 0, 0}).x, 0.999F);
    EXPECT_LT(distance(person.joint("hand_l").position, mirrored(person.joint("hand_r").position)), 2e-3F);
}

TEST(Fitting, AnyPlanOnAnyBodyGivesOneWholeTree) {
    const std::map<Plan, std::vector<std::string>> limbs{{Plan::biped, {"hand", "toe"}},
                                                         {Plan::quadruped, {"paw", "toe"}},
                                                         {Plan::hexapod, {"leg_1_3", "leg_3_3"}},
                                                         {Plan::avian, {"toe"}}};
    for (const char* body : {"biped", "quadruped", "octopod", "avian", "serpentine", "aquatic", "none"}) {
        FittedCreature fitted({body, 5, 4000});
        for (const Plan plan : creature_plans) {
            SCOPED_TRACE(name_of(plan) + " on " + body);
            fitted.fit({.plan = plan});
            std::set<std::string> names;
            for (const Joint& joint : fitted.skeleton.joints) {
                EXPECT_EQ(joint.parent < 0, names.empty());
                EXPECT_LT(joint.parent, static_cast<int>(names.size()));
                EXPECT_TRUE(names.insert(joint.name).second) << joint.name;
                EXPECT_LT(length(fitted.surface.frame.to_body(joint.position)), 1) << joint.name;
                EXPECT_NEAR(length(axis_of(joint, {1, 0, 0})), 1, 1e-4F) << joint.name;
            }
            EXPECT_TRUE(fitted.has("hips") && fitted.has("head"));
            if (!limbs.contains(plan)) continue;
            for (const std::string& role : limbs.at(plan))
                EXPECT_TRUE(fitted.has(role + "_l") && fitted.has(role + "_r")) << role;
        }
    }
}

}  // namespace
}  // namespace sinew
