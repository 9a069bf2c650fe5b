#include "tests/skeleton/fitted_creature.hpp"

namespace sinew {
namespace {

/// The share of seeded bodies that get their own plan, stand on +Y and, unless they are round or coiled, face +Z.
float share_recognised(const std::string& plan, std::uint32_t seeds) {
    float right = 0;
    for (std::uint32_t seed = 0; seed < seeds; ++seed) {
        const FittedCreature fitted({plan, seed, 9000});
        const bool faces = plan == "octopod" || plan == "serpentine" || fitted.forward().z > 0.99F;
        right += name_of(fitted.anatomy.plan) == plan && (plan == "none" || (fitted.up().y > 0.99F && faces)) ? 1 : 0;
    }
    return right / static_cast<float>(seeds);
}

TEST(Recognition, KnowsEachPlan) {
    for (const char* plan : datasets::body_plans) EXPECT_EQ(share_recognised(plan, 3), 1) << plan;
}

TEST(LongRecognition, KnowsHundredsOfSeededBodies) {
    for (const char* plan : datasets::body_plans) EXPECT_GE(share_recognised(plan, 80), 0.92F) << plan;
    EXPECT_GE(share_recognised("none", 80), 0.8F);
}

TEST(Recognition, AnObjectIsNoCreatureAndIsToldWhy) {
    for (const char* kind : {"barrel", "chair", "boot", "mug", "lamp", "bottle"}) {
        const FittedCreature thing({"none", 0, 6000, {{"kind", kind}}});
        EXPECT_EQ(thing.anatomy.plan, Plan::none) << kind;
        EXPECT_FALSE(thing.anatomy.reason.empty());
    }
}

TEST(Recognition, TheLosersSayWhatSpeaksAgainstThem) {
    const FittedCreature beast({"quadruped", 0, 6000});
    EXPECT_GT(beast.anatomy.confidence, 0.7F);
    EXPECT_EQ(std::ranges::find(beast.anatomy.ranking, Plan::hexapod, &PlanScore::plan)->reason,
              "it is more like an animal on four legs");
}

TEST(Recognition, ATurnedBodyGetsTheSameJoints) {
    for (const char* plan : {"biped", "quadruped", "hexapod"}) {
        const FittedCreature plain({plan, 0, 8000});
        for (const Quat turn : {rotation_about({1, 0, 0}, pi / 2), rotation_about({0, 1, 0}, pi),
                                rotation_about({0, 1, 0}, radians(37))}) {
            const FittedCreature turned(plain.creature, {}, turn);
            ASSERT_EQ(turned.skeleton.joints.size(), plain.skeleton.joints.size()) << plan;
            for (const Joint& joint : plain.skeleton.joints) {
                EXPECT_LT(distance(turned.joint(joint.role).position, rotate(turn, joint.position)), 0.02F)
                    << plan << " " << joint.role;
            }
        }
    }
}

TEST(Recognition, HintsOverruleTheShape) {
    FittedCreature person({"biped", 0, 8000});
    person.fit({.forward = -person.anatomy.forward});
    EXPECT_LT(person.forward().z, -0.99F);
    EXPECT_LT(person.joint("hand_l").position.x, 0);
    person.fit({.plan = Plan::other});
    EXPECT_EQ(person.anatomy.plan, Plan::other);
    EXPECT_TRUE(person.has("limb_2_3_l") && !person.has("thigh_l"));
}

}  // namespace
}  // namespace sinew
