// Files that hold more than one creature: a base, a prop or a second figure.
#include "tests/commands/playback.hpp"
#include "tests/commands/rigged_bodies.hpp"
#include "tests/support/peers.hpp"

namespace sinew::test {

class SceneryAndFigures : public RiggedBodies {
protected:
    static void expect_still(const StoredRig& rig, std::uint32_t first) {
        for (std::size_t point = 0; point < rig.mesh.points.size(); ++point) {
            ASSERT_EQ(share_of(rig, point, "scenery"), point < first ? 0 : 1) << point;
        }
    }

    [[nodiscard]] bool check_finds(const std::string& kind) const {
        return std::ranges::count(check(input).findings, kind, &Finding::kind) == 1;
    }

    const Mesh person = make_creature(small).mesh, beast = make_creature({"quadruped", 0, 3'000}).mesh;
};

TEST_F(SceneryAndFigures, ABaseStaysStillAndMovesNoJoint) {
    const auto ground = [](float reach) {
        return Mesh{{{-reach, 0, -reach}, {reach, 0, -reach}, {reach, 0, reach}, {-reach, 0, reach}},
                    {{0, 2, 1}, {0, 3, 2}}};
    };
    const std::map<std::string, Mesh> bases{{"ground", ground(3)},
                                            {"endless ground", ground(500)},
                                            {"slab", cuboid({-0.4F, -0.05F, -0.5F}, {0.4F, 0.004F, 0.5F})},
                                            {"column", cuboid({-0.3F, -1.2F, -0.45F}, {0.3F, 0, 0.45F})},
                                            {"crate beside", cuboid({0.8F, 0, 0}, {1.2F, 0.4F, 0.4F})}};
    for (const Mesh* figure : {&person, &beast}) {
        const Skeleton alone = rigged(*figure).skeleton;
        const std::string plan = last.plan;
        EXPECT_FALSE(check_finds("scenery"));
        for (const auto& [name, base] : bases) {
            SCOPED_TRACE(testing::Message() << plan << " with " << name);
            Mesh mesh = *figure;
            const std::uint32_t first = add_mesh(mesh, base);
            const StoredRig rig = rigged(mesh);
            EXPECT_EQ(last.plan, plan);
            EXPECT_LT(worst_miss(alone, rig.skeleton), 1e-4F);
            expect_still(rig, first);
        }
        EXPECT_TRUE(check_finds("scenery"));
    }
    check_valid_gltf({output});
}

TEST_F(SceneryAndFigures, AFusedBaseIsToldFromTheFeetAndWarnedOf) {
    const datasets::Creature miniature = make_creature({.triangles = 12'000, .traits = {{"base", "yes"}}});
    const StoredRig rig = rigged(miniature.mesh);
    EXPECT_EQ(last.plan, "biped");
    const Vec3 ankle = joint_named(miniature.skeleton, "foot_l").position;
    EXPECT_LT(distance(joint_named(rig.skeleton, "foot_l").position, ankle), 0.04F);
    for (std::size_t point = 0; point < rig.mesh.points.size(); ++point) {
        const float height = rig.mesh.points[point].y;
        if (height < 0.04F || height > ankle.y) {
            ASSERT_EQ(share_of(rig, point, "scenery"), height < 0.04F ? 1 : 0) << height;
        }
    }
    ASSERT_EQ(last.warnings.size(), 1U);
    EXPECT_NE(last.warnings[0].find("fused to its base"), std::string::npos);
}

TEST_F(SceneryAndFigures, TheSceneryIsNoPartOfBindingTestingOrWalking) {
    Mesh mesh = person;
    const std::uint32_t first = add_mesh(mesh, cuboid({-20, -0.5F, -20}, {20, 0, 20}));
    const auto hips_in_a_walk = [&](const Mesh& model) {
        rigged(model, {.motion = {.clips = {"walk"}}});
        return Playback(output, "walk").at(7, "hips");
    };
    const Vec3 alone = hips_in_a_walk(person);
    const Diagnosis verdict_alone = *sinew::test_rig(output).diagnosis;
    EXPECT_LT(distance(hips_in_a_walk(mesh), alone), 1e-3F);
    EXPECT_EQ(sinew::test_rig(output).diagnosis->findings.size(), verdict_alone.findings.size());
    sinew::bind(output, scratch / "again.glb");
    expect_still(check_rig(scratch / "again.glb"), first);
}

TEST_F(SceneryAndFigures, EachFigureGetsItsOwnSkeletonAndSkin) {
    const Skeleton lead = rigged(beast).skeleton, second = rigged(person).skeleton;
    const Vec3 aside{0.7F, 0, 0.1F};
    Mesh mesh = beast;
    const std::uint32_t first = add_mesh(mesh, person, aside);
    const auto expect_apart = [&](const StoredRig& rig) {
        for (std::size_t point = 0; point < mesh.points.size(); ++point) {
            ASSERT_NEAR(share_of(rig, point, "figure2_"), point < first ? 0 : 1, 1e-5F) << point;
        }
    };
    const StoredRig rig = rigged(mesh);
    EXPECT_EQ(last.plan, "quadruped");
    EXPECT_LT(worst_miss(lead, rig.skeleton), 1e-4F);
    EXPECT_LT(worst_miss(second, rig.skeleton, rigid_transform({}, aside), "figure2_"), 0.01F);
    expect_apart(rig);
    EXPECT_TRUE(check_finds("other_figure"));
    check_valid_gltf({output});
    sinew::bind(output, scratch / "again.glb");
    expect_apart(check_rig(scratch / "again.glb"));
}

TEST_F(SceneryAndFigures, CuttingLimbsFreeAndANewRestPoseLeaveTheBaseAlone) {
    Mesh mesh = make_creature({.triangles = 8'000, .traits = {{"fused", "yes"}}}).mesh;
    const Mesh slab = cuboid({-0.3F, -0.05F, -0.3F}, {0.3F, 0, 0.3F});
    add_mesh(mesh, slab);
    write_input(mesh);
    rig(input, output, {.control = {.rest_pose = "t", .separate = true}});
    const StoredRig cut = check_rig(output);
    EXPECT_GT(cut.mesh.points.size(), mesh.points.size());
    std::vector<Vec3> still;
    for (std::size_t point = 0; point < cut.mesh.points.size(); ++point) {
        if (share_of(cut, point, "scenery") > 0) still.push_back(cut.mesh.points[point]);
    }
    EXPECT_TRUE(still == slab.points);
}

TEST_F(SceneryAndFigures, LooseFistsOnTheFloorAreNoScenery) {
    Mesh mesh = person;
    for (const float x : {-0.8F, 0.65F}) add_mesh(mesh, cuboid({x, 0, 0}, {x + 0.15F, 0.15F, 0.15F}));
    write_input(mesh);
    EXPECT_FALSE(check_finds("scenery"));
}

}  // namespace sinew::test
