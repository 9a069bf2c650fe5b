#include "animation/driven_clip.hpp"
#include "core/rotation.hpp"
#include "io/gltf/accessors.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "io/model.hpp"
#include "tests/quality/rig_fixture.hpp"
#include "tests/support/check_rig.hpp"
#include "tests/support/peers.hpp"
#include "tests/support/programs.hpp"

namespace sinew::test {
namespace {

/// The asset with one clip, which twists the left hand by 120° at second 1, and bends the left elbow so at second 2.
Asset with_limb_clip(Context& context, const Asset& asset) {
    const Rig rig = read_rig(context, model_of(context, asset));
    const int elbow = rig.find(BodyPart::forearm, left_side);
    std::vector<Pose> poses(3, rest_pose(rig));
    poses[1].rotations[rig.find(BodyPart::hand, left_side)] = rotation_about(rig.axes[elbow].along, radians(120));
    poses[2].rotations[elbow] = rotation_about(rig.axes[elbow].hinge, radians(120));
    std::vector<Affine> motions;
    for (const Pose& pose : poses) std::ranges::copy(skinning_matrices_of(rig, pose), std::back_inserter(motions));
    const float times[] = {0, 1, 2};
    const Clip clip = clip_from_poses(context, asset, "limb", times, motions);
    return with_clips(context, asset, {&clip, 1});
}

TEST_F(RigFixture, RefinementMendsPlantedWeights) {
    const RigTestResult good = tested(asset_of(biped()));
    for (const char* symptom : {"weight_bleeding", "stray_vertex", "jitter", "collapse", "candy_wrapper", "open_seam",
                                "unweighted_vertex", "unnormalised_weights", "too_many_influences"}) {
        const auto fault = plant_fault(context, good, symptom, 1);
        ASSERT_TRUE(fault) << symptom;
        const Diagnosis after = tested(repaired(fault->asset, {"weights"})).diagnosis;
        EXPECT_FALSE(shows(after, symptom, fault->joints)) << symptom;
        EXPECT_NE(after.verdict, Verdict::fail) << symptom << " became " << after.findings[0].symptom;
        const auto outcome = std::ranges::find(outcomes, symptom, &RepairOutcome::measure);
        ASSERT_NE(outcome, outcomes.end()) << symptom;
        EXPECT_LT(outcome->after, outcome->before) << symptom;
    }
}

TEST_F(RigFixture, LoopsKeepTheSurfaceAndItsAttributes) {
    const auto fault = plant_fault(context, tested(asset_of(biped())), "too_few_loops", 1);
    ASSERT_TRUE(fault);
    // UVs that are linear in the position must still be so.
    Document document = *fault->asset.document;
    std::vector<float> uvs;
    for (const Vec3 point : flatten(context, fault->asset).points) uvs.insert(uvs.end(), {point.x, point.y});
    const Json::json_pointer uv_set("/meshes/0/primitives/0/attributes/TEXCOORD_0");
    const int accessor = add_accessor(document, bytes_of(uvs), Component::f32, 2, ViewTarget::vertices);
    document.json[uv_set] = accessor;
    const Asset coarse{std::make_shared<const Document>(document)}, looped = repaired(coarse, {"loops"});

    EXPECT_FALSE(shows(tested(looped).diagnosis, "too_few_loops", fault->joints));
    const Mesh before = flatten(context, coarse), after = flatten(context, looped);
    EXPECT_GT(after.points.size(), before.points.size());
    const auto volume = [](const Mesh& mesh) {
        double sum = 0;
        for (const Triangle& t : mesh.triangles)
            sum += dot(mesh.points[t.a], cross(mesh.points[t.b], mesh.points[t.c]));
        return sum;
    };
    EXPECT_NEAR(volume(after) / volume(before), 1, 1e-5);
    uvs = read_floats(*looped.document, looped.document->json[uv_set]);
    for (std::size_t k = 0; k < after.points.size(); ++k) ASSERT_NEAR(uvs[2 * k + 1], after.points[k].y, 1e-5F);
}

TEST_F(RigFixture, HelpersSaveVolumeAndAreMadeOnce) {
    const Asset plain = asset_of(biped()), helped = repaired(plain, {"twist", "helpers"});
    EXPECT_EQ(outcomes.size(), 6U + 8U);
    for (const RepairOutcome& outcome : outcomes) {
        SCOPED_TRACE(outcome.repair + " " + outcome.joint);
        if (outcome.measure == "twist_volume_lost") {
            EXPECT_LE(outcome.after, outcome.before);
        } else {
            EXPECT_EQ(outcome.after > outcome.before, outcome.measure == "section_kept");
        }
    }
    EXPECT_EQ(std::ranges::count(outcomes, "section_kept", &RepairOutcome::measure), 2);
    write_asset(context, helped, scratch / "helped.glb");
    EXPECT_EQ(check_rig(scratch / "helped.glb", scratch / "creature.glb").skeleton.joints.size(),
              biped().skeleton.joints.size() + 20 + 8);
    EXPECT_EQ(repaired(helped, {"twist", "helpers"}).document, helped.document);
}

TEST_F(RigFixture, TwistJointsCureTheWristThatAskedForThem) {
    const auto lost = [&](const Asset& asset) {
        const Diagnosis diagnosis = tested(asset).diagnosis;
        return std::ranges::find(diagnosis.joints, "hand_l", &JointMeasures::joint)->twist_volume_lost;
    };
    const Asset plain = asset_of(biped());
    EXPECT_LT(lost(repaired(plain, {"twist"})), 0.5F * lost(plain));
}

TEST_F(RigFixture, AShinWithAHelperStillCarriesAFootThatHangsOnTheRoot) {
    datasets::Creature creature = biped();
    for (Joint& joint : creature.skeleton.joints) {
        if (joint.role.starts_with("foot")) joint.parent = 0;
    }
    const auto carried = [&](const Asset& asset) {
        const Model model = model_of(context, asset);
        Rig rig = *stored_rig(context, asset);
        rig.weights = stored_weights(context, asset, model.mesh);
        for (Joint& joint : rig.skeleton.joints) joint.role.clear();
        rig = analysed(rig, model.mesh);
        return rig.axes.at(rig.find(BodyPart::foot, left_side)).carrier == rig.find(BodyPart::shin, left_side);
    };
    const Asset plain = asset_of(creature);
    ASSERT_TRUE(carried(plain));
    EXPECT_TRUE(carried(repaired(plain, {"helpers"})));
    EXPECT_EQ(std::ranges::count(outcomes, "shin_l", &RepairOutcome::joint), 1);
}

TEST_F(RigFixture, TheUsersBlendShapesAndTheirKeysSurviveEveryRepair) {
    const auto fault = plant_fault(context, tested(asset_of(biped())), "too_few_loops", 1);
    ASSERT_TRUE(fault);
    const Mesh mesh = flatten(context, fault->asset);
    const MorphShape smile{"smile", std::vector(mesh.points.size(), Vec3{0, 0, 0.01F})};
    const Clip grin{"grin", {{mesh.pieces[0].node, Animated::morph_weights, Interpolation::linear, {0, 1}, {0, 0.8F}}}};
    const Asset own = with_clips(context, with_morph_shapes(context, fault->asset, mesh, {&smile, 1}), {&grin, 1});
    const Asset mended = repaired(own, repair_names());

    const NodeMorphs morphs = stored_morphs(context, mended).at(0);
    EXPECT_EQ(morphs.names[0], "smile");
    EXPECT_GT(morphs.names.size(), 8U);
    for (const Vec3 offset : stored_morph_shape(context, mended, flatten(context, mended), "smile").offsets) {
        ASSERT_NEAR(offset.z, 0.01F, 1e-6F);
    }
    const std::vector<Clip> clips = read_clips(context, mended);
    ASSERT_EQ(clips.size(), 1U);
    const auto keys = std::ranges::find(clips[0].channels, Animated::morph_weights, &Channel::property);
    ASSERT_EQ(keys->width(), morphs.names.size());
    EXPECT_NEAR(channel_value(*keys, 0.5F)[0], 0.4, 1e-6);
    write_asset(context, mended, scratch / "mended.glb");

    std::vector<std::string> dropped;
    const Asset stripped = without_correctives(context, mended, dropped);
    EXPECT_EQ(stored_morphs(context, stripped).at(0).names, std::vector<std::string>{"smile"});
    const Clip left = read_clips(context, stripped).at(0);
    const auto own_keys = std::ranges::find(left.channels, Animated::morph_weights, &Channel::property);
    ASSERT_EQ(own_keys->width(), 1U);
    EXPECT_NEAR(channel_value(*own_keys, 0.5F)[0], 0.4, 1e-6);
    write_asset(context, stripped, scratch / "stripped.glb");
    check_valid_gltf({scratch / "mended.glb", scratch / "stripped.glb"});
}

TEST_F(RigFixture, InBlenderATwistedForearmKeepsItsSectionAndABentElbowItsVolume) {
    const Asset plain = with_limb_clip(context, asset_of(biped()));
    write_asset(context, plain, scratch / "plain.glb");
    write_asset(context, repaired(plain, {"twist", "correctives"}), scratch / "mended.glb");
    const Outcome outcome = run_program({"blender", "--background", "--factory-startup", "--python-exit-code", "1",
                                         "--python", in_source("tests/peers/blender_limb.py"), "--",
                                         scratch / "kept.json", scratch / "plain.glb", scratch / "mended.glb"});
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    const Json kept = Json::parse(content_of(scratch / "kept.json"));
    std::cout << "Kept, plain and repaired: " << kept << '\n';
    EXPECT_LT(kept[0]["section"], 0.5);
    EXPECT_GE(kept[1]["section"], 0.85);
    EXPECT_LT(kept[0]["volume"], 0.9);
    EXPECT_GE(kept[1]["volume"], 0.9);
    EXPECT_LE(kept[1]["volume"], 1.1);
}

}  // namespace
}  // namespace sinew::test
