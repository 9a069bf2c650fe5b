#include "skinning/repair/joint_search.hpp"

#include <algorithm>
#include <cmath>

#include "core/rotation.hpp"
#include "kernels/backend.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "rig/joint_edits.hpp"
#include "skeleton/fit_model.hpp"
#include "skeleton/mirror_twin.hpp"
#include "skinning/repair/joint_shifts.hpp"
#include "skinning/repair/pivot_search.hpp"
#include "tests/skinning/scene.hpp"
#include "tests/support/check_rig.hpp"

namespace sinew::test {
namespace {

class JointSearchTest : public testing::Test {
protected:
    [[nodiscard]] int joint(const std::string& role) const { return joint_with_role(fitted.rig.skeleton, role); }
    [[nodiscard]] Skeleton in_body() const { return fitted.body.surface.frame.to_body(fitted.rig.skeleton); }

    SkinningResult search(bool refine = true, const WeightOptions& options = {}) {
        SkinningResult result = skin_with_joint_search(context, fitted, options, complete_thresholds({}), refine);
        check_rig(fitted.mesh.points, fitted.rig.skeleton, result.weights);
        return result;
    }

    /// To the skin in front of them.
    void misplace_knees() {
        for (const char* role : {"shin_l", "shin_r"}) fitted.rig.skeleton.joints[joint(role)].position.z += 0.045F;
    }

    std::unique_ptr<Backend> backend = make_cpu_backend();
    Context context{.backend = backend.get()};
    FittedModel fitted = fit_model(context, {{}, datasets::make_creature({.triangles = 4'000}).mesh}, {}, false, {});
};

TEST(PivotSteps, LeadToTheAxisOfATubeAndAreDampedByThePrior) {
    Scenery arm = two_bone_arm();
    arm.bind();
    const auto backend = make_cpu_backend();
    Context context{.backend = backend.get()};
    const VoxelizedMesh body = weld_and_voxelize(context, arm.mesh);
    const Vec3 offset{0, 0.03F, -0.04F};
    arm.skeleton.joints[1].position += offset;
    const Rig rig = analysed({.skeleton = arm.skeleton, .weights = arm.weights}, arm.mesh);
    const SkinnedSurface skinned = skinned_surface(body.surface, body.volume, rig);
    const PoseMetrics metrics = measure_rig(*backend, skinned, TestDepth::named_poses);
    const auto step = [&](float stiffness) {
        const std::vector<Vec3> steps = pivot_steps(*backend, skinned, metrics, std::array{1}, stiffness);
        EXPECT_EQ(steps[0], Vec3{});
        return rotate(body.surface.frame.orientation, steps[1]) * body.surface.frame.length;
    };
    const Vec3 left = offset + step(0.25F);
    EXPECT_LT(std::hypot(left.y, left.z), 0.3F * length(offset));
    EXPECT_LT(std::abs(left.x), 0.1F * length(offset));
    EXPECT_LT(length(step(2)), 0.6F * length(step(0.25F)));
}

TEST_F(JointSearchTest, ShiftsKeepTheMirrorTheKneesBendAndTheMarkersOfAStandard) {
    Skeleton skeleton = in_body();
    const int hip = joint("thigh_l"), knee = joint("shin_l"), ankle = joint("foot_l"), elbow = joint("forearm_l");
    const auto at = [](const Skeleton& of, int k) { return of.joints[k].position; };
    const auto bend = [&](const Skeleton& of) {
        return at(of, knee) - nearest_on_segment(at(of, knee), at(of, hip), at(of, ankle));
    };
    skeleton.joints.push_back({.name = "ik", .parent = 0, .position = at(skeleton, elbow), .deforms = false});
    std::vector<Vec3> shifts(skeleton.joints.size());
    shifts[knee] = normalized(bend(skeleton)) * -0.05F;
    shifts[elbow] = normalized(bone_end(skeleton, elbow) - at(skeleton, elbow));

    const Skeleton moved = with_shifted_joints(skeleton, shifts, std::vector(shifts.size(), true), fitted.body.volume);
    EXPECT_GT(dot(bend(moved), bend(skeleton)), 0);
    EXPECT_NEAR(distance(at(moved, elbow), at(skeleton, elbow)), 0.04F, 1e-4F);
    EXPECT_LT(distance(moved.joints.back().position, at(moved, elbow)), 1e-5F);
    EXPECT_EQ(mirror_twin(moved, elbow), joint("forearm_r"));
    EXPECT_EQ(at(moved, joint("head")), at(skeleton, joint("head")));
    const Vec3 bone = normalized(at(moved, elbow) - at(moved, elbow - 1));
    EXPECT_GT(dot(rotate(moved.joints[elbow - 1].orientation, {0, 1, 0}), bone), 0.9999F);
}

TEST_F(JointSearchTest, MovesMisplacedKneesBackAndSaysSo) {
    const Vec3 knee = fitted.rig.position(joint("shin_l"));
    misplace_knees();
    const float miss = distance(fitted.rig.position(joint("shin_l")), knee);
    ASSERT_NE(search(false).diagnosis->verdict, Verdict::pass);

    const SkinningResult result = search();
    EXPECT_EQ(result.diagnosis->verdict, Verdict::pass);
    EXPECT_LT(distance(fitted.rig.position(joint("shin_l")), knee), miss / 2);
    EXPECT_EQ(mirror_twin(in_body(), joint("shin_l")), joint("shin_r"));
    ASSERT_FALSE(result.repairs.empty());
    EXPECT_EQ(result.repairs[0].repair, "pivot");
    EXPECT_EQ(result.repairs[0].joint, "shin_l");
    EXPECT_LT(result.repairs[0].after, result.repairs[0].before);
}

TEST_F(JointSearchTest, LeavesARigThatPassesAndJointsThatTheUserPlaced) {
    const auto moves_a_joint = [&](const WeightOptions& options, bool refine = true) {
        const Skeleton before = fitted.rig.skeleton;
        search(refine, options);
        return !std::ranges::equal(before.joints, fitted.rig.skeleton.joints, {}, &Joint::position, &Joint::position);
    };
    EXPECT_FALSE(moves_a_joint({}));

    const Vec3 pin = fitted.rig.position(joint("shin_l")) + Vec3{0, 0, 0.045F};
    SkeletonOverrides overrides;
    overrides.landmarks.pins = {{"shin_l", pin}};
    fitted = fit_model(context, {{}, fitted.mesh}, {}, false, overrides);
    const Vec3 twin = fitted.rig.position(joint("shin_r"));
    WeightOptions best;
    best.quality = "best";
    EXPECT_FALSE(moves_a_joint({}));
    EXPECT_FALSE(moves_a_joint(best, false));
    EXPECT_TRUE(moves_a_joint(best));
    EXPECT_EQ(fitted.rig.position(joint("shin_l")), pin);
    EXPECT_EQ(fitted.rig.position(joint("shin_r")), twin);
}

}  // namespace
}  // namespace sinew::test
