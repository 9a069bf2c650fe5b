#include "skeleton/ensemble/consensus.hpp"
#include "skeleton/ensemble/fit_ensemble.hpp"
#include "skeleton/ensemble/varied_labels.hpp"
#include "skeleton/label/model_file.hpp"
#include "tests/skeleton/fitted_creature.hpp"

namespace sinew {
namespace {

Joint& joint_to_edit(Skeleton& skeleton, const std::string& role) {
    return *std::ranges::find(skeleton.joints, role, &Joint::role);
}

TEST(Consensus, CancelsNoiseAndIgnoresAFitThatWentAstray) {
    const FittedCreature biped(datasets::Recipe{});
    const Skeleton truth = biped.surface.frame.to_body(biped.skeleton);
    std::vector<Skeleton> fits(5, truth);
    const float offsets[] = {0.3F, -0.02F, -0.01F, 0.01F, 0.02F};
    for (std::size_t k = 0; k < fits.size(); ++k) {
        joint_to_edit(fits[k], "shin_l").position.y += offsets[k];
        joint_to_edit(fits[k], "shin_r").position.y += offsets[k];
    }
    fits[0].joints.push_back({.name = "tail_1", .role = "tail_1", .parent = 0});

    const Skeleton agreed = consensus_of(fits, biped.volume);
    ASSERT_EQ(agreed.joints.size(), truth.joints.size());
    for (std::size_t k = 0; k < truth.joints.size(); ++k) {
        SCOPED_TRACE(truth.joints[k].role);
        EXPECT_LT(distance(agreed.joints[k].position, truth.joints[k].position), 1e-4F);
        EXPECT_GT(dot(rotate(agreed.joints[k].orientation, {0, 1, 0}), rotate(truth.joints[k].orientation, {0, 1, 0})),
                  0.999F);
    }
}

TEST(Consensus, OfASymmetricMajorityIsSymmetric) {
    const FittedCreature biped(datasets::Recipe{});
    std::vector<Skeleton> fits(3, biped.surface.frame.to_body(biped.skeleton));
    joint_to_edit(fits[0], "shin_l").position.y += 0.03F;
    joint_to_edit(fits[0], "spine_1").position.x += 0.03F;

    const Skeleton agreed = consensus_of(fits, biped.volume);
    const Vec3 left = with_role(agreed, "shin_l")->position, right = with_role(agreed, "shin_r")->position;
    EXPECT_EQ(left, (Vec3{-right.x, right.y, right.z}));
    EXPECT_NEAR(left.y, with_role(fits[1], "shin_l")->position.y + 0.005F, 1e-4F);
    EXPECT_EQ(with_role(agreed, "spine_1")->position.x, 0);
}

TEST(VariedLabels, EachViewPutsTheLimbsOfALopsidedFigureInOnePlace) {
    const FittedCreature biped(datasets::Recipe{.traits = {{"arms", "raised"}}});
    skeleton::Labeller labeller(*biped.backend, built_in_model(), biped.surface);
    float sum = 0, count = 0;
    for (const skeleton::Labels& labels : varied_labels(labeller, {biped.anatomy.up, biped.anatomy.forward}, 8)) {
        for (std::size_t limb = 0; limb < 4; ++limb, ++count)
            sum += distance(labels.limbs[limb].joints[2], biped.anatomy.labels->limbs[limb].joints[2]);
    }
    // Left as they were seen, wrists and ankles would be a stretch of up to 10% from there.
    EXPECT_LT(sum / count, 0.018F);
}

TEST(FitEnsemble, MendsAWrongPlanUnlessItWasStated) {
    FittedCreature dog(datasets::Recipe{.plan = "quadruped", .triangles = 3'000});
    const VoxelizedMesh body = weld_and_voxelize(dog.context, dog.creature.mesh);
    for (const bool stated : {false, true}) {
        Anatomy anatomy = dog.anatomy;
        anatomy.plan = Plan::avian;
        const Skeleton fitted = fit_ensemble(dog.context, body, anatomy, {.plan = stated ? "avian" : ""});
        EXPECT_EQ(anatomy.plan, stated ? Plan::avian : Plan::quadruped);
        EXPECT_EQ(with_role(fitted, "paw_l") == nullptr, stated);
    }
}

}  // namespace
}  // namespace sinew
