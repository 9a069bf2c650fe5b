#include "core/rotation.hpp"
#include "kernels/parallel.hpp"
#include "quality/anatomy/stored_rig.hpp"
#include "tests/quality/rig_fixture.hpp"

namespace sinew::test {
namespace {

/// A tube of radius 0.05 along Y, whose weights blend evenly over `blend` on each side of its middle.
SkinnedSurface tube(float blend) {
    constexpr std::uint32_t rings = 101, around = 48;
    SkinnedSurface skinned;
    const Skeleton skeleton{{{"a", "thigh_l", -1, {0, -0.5F, 0}}, {"b", "shin_l", 0, {}, {}, Vec3{0, 0.5F, 0}}}};
    skinned.rig = analysed({.skeleton = skeleton, .plan = Plan::biped, .oriented = true});
    skinned.rig.weights = {2, std::vector<std::uint16_t>(2 * rings * around), std::vector<float>(2 * rings * around)};
    for (std::uint32_t point = 0; point < rings * around; ++point) {
        const std::uint32_t ring = point / around, next = ring * around + (point + 1) % around;
        const float y = 0.01F * ring - 0.5F, angle = 2 * pi * (point % around) / around;
        skinned.points.push_back({0.05F * std::sin(angle), y, 0.05F * std::cos(angle)});
        WeightRow row;
        add_weight(row, 1, std::clamp(0.5F + y / (2 * blend), 0.0F, 1.0F));
        add_weight(row, 0, std::clamp(0.5F - y / (2 * blend), 0.0F, 1.0F));
        pack_row(row, skinned.rig.weights, point);
        if (ring + 1 == rings) continue;
        skinned.triangles.insert(skinned.triangles.end(),
                                 {{point, next, next + around}, {point, next + around, point + around}});
    }
    skinned.shells.resize(skinned.points.size());
    prepare_surface(skinned);
    return skinned;
}

TEST_F(RigFixture, ATubeLosesTheVolumeThatCalculusSays) {
    for (const float blend : {0.1F, 0.2F}) {
        const SkinnedSurface skinned = tube(blend);
        const JointRegion region = make_region(skinned, 1, region_triangles(skinned)[1]);
        EXPECT_TRUE(region.fold.ring);
        EXPECT_NEAR(region.fold.radius, 0.05F, 1e-3F);
        EXPECT_EQ(weight_noise(region), 0);
        const Quat turns[] = {rotation_about({0, 1, 0}, pi / 2), rotation_about({1, 0, 0}, pi / 2)};
        const std::vector<RegionDistortion> results =
            measure_regions(*backend, skinned, std::vector{region, region}, turns);
        // The mean of 2 s (1 - s) is a third, over a length of 2 × blend, against 4 radii. A bend wins half back.
        const float twisted = 2 * blend / 3 / 0.2F;
        EXPECT_NEAR(results[0].volume_lost, twisted, 0.02F);
        EXPECT_NEAR(results[1].volume_lost, twisted / 2, 0.02F);
    }
}

TEST_F(RigFixture, TheEdgeOfSkinThatIsLeftOutIsNotNoise) {
    // In the blend, every other point of a ring is left out with the ring above. The rest then top their neighbours.
    const SkinnedSurface skinned = tube(0.1F);
    constexpr std::size_t around = 48;
    std::vector<bool> excluded(skinned.points.size());
    for (std::size_t point = 52 * around; point < 54 * around; ++point)
        excluded[point] = point >= 53 * around || point % 2 == 0;
    const JointRegion region = make_region(skinned, 1, region_triangles(skinned, excluded)[1]);
    EXPECT_EQ(weight_noise(region), 0);
    JointRegion unwarned = region;
    std::ranges::fill(unwarned.surroundings, Surroundings::whole);
    EXPECT_GT(weight_noise(unwarned), 0);
}

TEST_F(RigFixture, NoGeneratedRigFails) {
    for (const char* plan : datasets::body_plans) {
        const Diagnosis diagnosis = tested(asset_of(datasets::make_creature({plan, 0, 4000}))).diagnosis;
        EXPECT_NE(diagnosis.verdict, Verdict::fail) << plan << ": " << diagnosis.findings[0].description;
        EXPECT_GE(diagnosis.poses.size(), 3U) << plan;
    }
}

TEST_F(RigFixture, FindsEachPlantedFaultAtItsJoint) {
    const RigTestResult good = tested(asset_of(biped()));
    for (const std::string& symptom : plantable_symptoms()) {
        const auto fault = plant_fault(context, good, symptom, 1);
        ASSERT_TRUE(fault) << symptom;
        const Diagnosis diagnosis = tested(fault->asset).diagnosis;
        EXPECT_TRUE(shows(diagnosis, symptom, fault->joints)) << symptom << " at " << fault->joints[0];
        if (symptom == "rigid_bind") {
            EXPECT_EQ(diagnosis.verdict, Verdict::fail);
        }
    }
}

TEST_F(RigFixture, AFootThatFollowsTheHeadFails) {
    const RigTestResult good = tested(asset_of(biped()));
    const TestModel& model = *good.model;
    const int head = model.rig.find(BodyPart::head), foot = model.rig.find(BodyPart::foot, left_side);
    Weights weights = model.rig.weights;
    for (std::size_t point = 0; point < model.mesh.points.size(); ++point) {
        if (weights.joints[point * weights.influences] != foot) continue;
        WeightRow row;
        add_row(row, weights, point, 0.6F);
        add_weight(row, head, 0.4F);
        pack_row(row, weights, point);
    }
    const Asset faulty = with_weights(context, model.asset, model.mesh, weights);
    const Diagnosis diagnosis = tested(faulty).diagnosis;
    EXPECT_EQ(diagnosis.verdict, Verdict::fail);
    EXPECT_TRUE(shows(diagnosis, "weight_bleeding", {"head"}));
    EXPECT_FALSE(shows(tested(repaired(faulty, {"weights"})).diagnosis, "weight_bleeding", {"head"}));
}

TEST_F(RigFixture, AUsualLossOfVolumeIsANoteUnlessAThresholdSaysOtherwise) {
    const SkinnedSurface skinned = tube(0.13F);
    const PoseMetrics metrics = measure_rig(*backend, skinned, TestDepth::sweeps);
    const auto diagnosis = [&] {
        return diagnosis_of(skinned, metrics, pose_findings_of(skinned, metrics, thresholds));
    };
    EXPECT_EQ(diagnosis().verdict, Verdict::pass);
    EXPECT_NE(finding_at(diagnosis().notes, "collapse", {"b"}), nullptr);
    thresholds["collapse"].warn = 0.2F;
    EXPECT_EQ(diagnosis().verdict, Verdict::warn);
    EXPECT_EQ(finding_at(diagnosis().notes, "collapse", {"b"}), nullptr);
}

TEST_F(RigFixture, ANamelessRigHasOnePlanWhateverItsWeights) {
    const Model model = model_of(context, asset_of(datasets::make_creature({"hexapod", 0, 3000})));
    Rig nameless = read_rig(context, model);
    const Rig known = nameless;
    nameless.plan = Plan::none;
    nameless.oriented = false;
    for (std::size_t k = 0; k < nameless.size(); ++k) {
        nameless.skeleton.joints[k].name = "j" + std::to_string(k);
        nameless.skeleton.joints[k].role.clear();
    }
    std::vector<std::string> dropped;
    const auto read_back = [&] {
        Model stored = model_of(context, with_rig(context, model, nameless, dropped));
        note_recognised_plan(context, stored);
        return read_rig(context, stored);
    };
    const Rig whole = read_back();
    EXPECT_EQ(whole.plan, Plan::hexapod);
    EXPECT_GE(whole.find({BodyPart::leg, left_side, 1, 3}), 0);
    for (std::uint16_t& joint : nameless.weights.joints) joint = known.role(joint).side == 0 ? joint : 0;
    EXPECT_EQ(read_back().plan, Plan::hexapod) << "with no skin on its limbs";

    std::vector<std::string> stages;
    Model counted = model_of(context, with_rig(context, model, nameless, dropped));
    context.on_stage = [&](const std::string& stage) { return !stages.emplace_back(stage).empty(); };
    std::optional<SceneSegmentation> seen = note_recognised_plan(context, counted);
    assess_stored_rig(context, counted.mesh, read_rig(context, counted), {}, std::move(seen));
    context.on_stage = nullptr;
    EXPECT_EQ(stages, (std::vector<std::string>{"weld", "voxelize", "recognise"})) << "Each runs once";
}

TEST_F(RigFixture, ReportsFusedLimbsAsWebbing) {
    const auto diagnosis_for = [&](const datasets::Traits& traits) {
        return tested(asset_of(datasets::make_creature({"biped", 0, 8000, traits}))).diagnosis;
    };
    const Diagnosis apart = diagnosis_for({{"pose", "a"}}), fused = diagnosis_for({{"fused", "yes"}});
    EXPECT_EQ(std::ranges::count(apart.findings, "webbing", &RigFinding::symptom), 0);
    EXPECT_EQ(std::ranges::count(apart.notes, "webbing", &RigFinding::symptom), 0);
    EXPECT_TRUE(shows(fused, "webbing", {"upper_arm_l", "upper_arm_r"}));
    EXPECT_NE(finding_at(fused.notes, "webbing", {"thigh_l", "thigh_r"}), nullptr) << "a short way, at the crotch";
}

TEST_F(RigFixture, ASkeletonOffItsSkinIsOneFinding) {
    datasets::Creature creature = biped();
    for (Joint& joint : creature.skeleton.joints) {
        joint.position.z += 0.05F;
        if (joint.tip) joint.tip->z += 0.05F;
    }
    const Diagnosis diagnosis = tested(asset_of(creature)).diagnosis;
    EXPECT_TRUE(shows(diagnosis, "rest_offset", {"hips"}));
    EXPECT_EQ(std::ranges::count(diagnosis.findings, "wrong_pivot", &RigFinding::symptom), 0);
}

TEST_F(RigFixture, CountsNewCrossingsAlikeOnAnyThreads) {
    const Asset asset = asset_of(datasets::make_creature({"biped", 0, 4000, {{"pose", "t"}}}));
    std::vector<std::size_t> counts[2];
    for (const int threads : {1, 2}) {
        with_threads(threads, [&] {
            for (const PoseMeasures& pose : tested(asset, TestDepth::everything).diagnosis.poses) {
                counts[threads - 1].push_back(pose.intersecting);
                if (pose.pose == "t_pose" || pose.pose == "knee_bend") {
                    EXPECT_EQ(pose.intersecting > 0, pose.pose == "knee_bend");
                }
            }
        });
    }
    EXPECT_EQ(counts[0], counts[1]);
}

}  // namespace
}  // namespace sinew::test
