#include <gtest/gtest.h>

#include "kernels/backend.hpp"
#include "quality/anatomy/anatomy_findings.hpp"
#include "quality/anatomy/stored_rig.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skeleton/plausibility/hypotheses.hpp"
#include "tests/quality/rig_fixture.hpp"

namespace sinew::test {
namespace {

/// The generator's own rig of a biped, to be spoilt.
class AnatomyFindings : public RigFixture {
protected:
    Diagnosis diagnosed() {
        const Rig ready = analysed(rig, mesh);
        return diagnose_anatomy(assess_stored_rig(context, mesh, ready), ready, thresholds);
    }

    /// Its description, or nothing.
    static std::string said(const Diagnosis& diagnosis, const std::string& symptom) {
        const auto found = std::ranges::find(diagnosis.findings, symptom, &RigFinding::symptom);
        return found == diagnosis.findings.end() ? "" : found->description;
    }

    /// Gives the skin of a joint, and of all below it, to the hips.
    void unbind(int root) {
        for (std::uint16_t& joint : rig.weights.joints) joint = rig.carries(root, joint) ? 0 : joint;
    }

    const Mesh& mesh = biped().mesh;
    Rig rig{.skeleton = biped().skeleton, .plan = Plan::biped, .oriented = true, .weights = biped().weights};
};

TEST_F(AnatomyFindings, ASoundRigHasNone) {
    const Diagnosis diagnosis = diagnosed();
    EXPECT_TRUE(diagnosis.findings.empty());
    EXPECT_GT(diagnosis.confidence.value_or(0), 0.9F);
}

TEST_F(AnatomyFindings, AnArmWithNoBonesIsNamed) {
    const int shoulder = rig.find(BodyPart::upper_arm, left_side);
    unbind(shoulder);
    for (std::size_t k = 0; k < rig.size(); ++k) {
        Joint& joint = rig.skeleton.joints[k];
        if (rig.carries(shoulder, static_cast<int>(k)))
            joint = {.name = joint.name, .parent = joint.parent, .position = rig.position(0)};
    }
    const Diagnosis diagnosis = diagnosed();
    EXPECT_EQ(said(diagnosis, "missing_limb"), "There are no bones for the left arm.");
    EXPECT_TRUE(said(diagnosis, "boneless_part").ends_with("a left arm has no bone near it."))
        << diagnosis.anatomy.at("boneless_part");
    EXPECT_LT(diagnosis.confidence.value_or(1), 0.5F);
}

TEST_F(AnatomyFindings, ALegWhoseSkinFollowsTheHipsIsNamed) {
    unbind(rig.find(BodyPart::thigh, right_side));
    const Diagnosis diagnosis = diagnosed();
    EXPECT_EQ(said(diagnosis, "idle_limb"), "The bones of the right leg move almost no skin.");
    EXPECT_TRUE(said(diagnosis, "foreign_skin").ends_with("of the skin of the right leg follows other bones."));
}

TEST_F(AnatomyFindings, AnElbowAtTheWristAndAKneeInTheAirAreFound) {
    Vec3& elbow = rig.skeleton.joints[rig.find(BodyPart::forearm, left_side)].position;
    elbow = lerp(elbow, rig.position(rig.find(BodyPart::hand, left_side)), 0.8F);
    rig.skeleton.joints[rig.find(BodyPart::shin, left_side)].position.z += 0.25F;
    const Diagnosis diagnosis = diagnosed();
    EXPECT_TRUE(said(diagnosis, "odd_proportions").starts_with("One bone of the left arm"));
    EXPECT_NEAR(diagnosis.anatomy.at("joint_outside"), 0.2F, 0.05F);
    EXPECT_EQ(diagnosis.verdict, Verdict::fail);
}

TEST_F(AnatomyFindings, ARigThatFacesBackwardOrStandsOnItsHeadFails) {
    rig.forward = -rig.forward;
    EXPECT_EQ(said(diagnosed(), "wrong_facing"), "The body seems to face the other way.");
    rig.up = -rig.up;
    const Diagnosis diagnosis = diagnosed();
    EXPECT_NE(said(diagnosis, "not_upright"), "");
    EXPECT_NE(said(diagnosis, "off_the_floor"), "");
    EXPECT_EQ(diagnosis.verdict, Verdict::fail);
}

TEST_F(AnatomyFindings, ADoubtfulFacingIsMendedUnlessTheUserStatedIt) {
    const VoxelizedMesh body = weld_and_voxelize(context, mesh);
    const BodyOptions backward{.up = "+y", .forward = "-z"};
    for (const bool stated : {false, true}) {
        Anatomy anatomy = recognise_body(context, body, backward);
        fit_best_hypothesis(context, body, anatomy, stated ? backward : BodyOptions{});
        EXPECT_EQ(axis_name(world_stance(body, anatomy).forward), stated ? "-z" : "+z");
    }
}

}  // namespace
}  // namespace sinew::test
