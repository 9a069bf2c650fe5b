#include "sinew/check.hpp"

#include <set>

#include "core/rotation.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {

class CheckCommand : public Workbench {
protected:
    Checkup checked(const datasets::Creature& creature) const {
        write_glb(creature, scratch / "subject.glb");
        return check(scratch / "subject.glb");
    }

    static std::vector<Finding> findings(const Checkup& checkup, const std::string& kind) {
        std::vector<Finding> found;
        std::ranges::copy_if(checkup.findings, std::back_inserter(found), [&](auto& f) { return f.kind == kind; });
        return found;
    }

    /// Its triangles count from its first point.
    static void add_shape(datasets::Creature& creature, const std::vector<Vec3>& points, std::vector<Triangle> faces) {
        Mesh& mesh = creature.mesh;
        const auto first = static_cast<std::uint32_t>(mesh.points.size());
        mesh.points.insert(mesh.points.end(), points.begin(), points.end());
        for (const Triangle& t : faces) mesh.triangles.push_back({first + t.a, first + t.b, first + t.c});
        creature.normals.resize(mesh.points.size(), {0, 1, 0});
        creature.colours.resize(mesh.points.size());
    }
};

TEST_F(CheckCommand, PassesASoundBodyAndWritesNothing) {
    const Outcome text = run_sinew({"check", input});
    EXPECT_EQ(text.status, 0);
    EXPECT_EQ(text.out, "");
    EXPECT_NE(text.err.find("biped"), std::string::npos) << text.err;
    EXPECT_EQ(scratch.names(), std::vector<std::string>{"in.glb"});

    const Checkup checkup = check(input);
    EXPECT_EQ(checkup.pose, "t");
    EXPECT_TRUE(checkup.up == (Vec3{0, 1, 0}) && checkup.forward == (Vec3{0, 0, 1}));
    EXPECT_GT(checkup.symmetry, 0.9F);
    EXPECT_TRUE(checkup.rig_seconds > 0 && checkup.rig_bytes > 1'000'000);
    for (const Finding& finding : checkup.findings) EXPECT_EQ(finding.severity, Severity::note) << finding.message;
    succeeds({"rig", input, "-o", output});
    EXPECT_EQ(check_rig(output, input).skeleton.joints.size(), checkup.joints);
}

TEST_F(CheckCommand, KeepsEveryFieldOfItsFirstFormat) {
    const Outcome outcome = run_sinew({"check", make("skinned.glb", small, datasets::Skin::known), "--json"});
    EXPECT_EQ(outcome.err, "");
    const nlohmann::json now = nlohmann::json::parse(outcome.out).flatten();
    EXPECT_TRUE(now["/findings/0/kind"] == "existing_rig");
    const nlohmann::json first = json_in(in_source("tests/commands/samples/check-1.json")).flatten();
    EXPECT_TRUE(now["/format"] == first["/format"]);
    for (auto field = first.begin(); field != first.end(); ++field) {
        ASSERT_TRUE(now.contains(field.key())) << field.key();
        EXPECT_STREQ(now[field.key()].type_name(), field->type_name()) << field.key();
    }
}

TEST_F(CheckCommand, GivesAnObjectPlanNoneAndExit3) {
    const std::string box = scratch.write("box.obj",
                                          "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\n"
                                          "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
    const Outcome outcome = run_sinew({"check", box, "--json"});
    EXPECT_EQ(outcome.status, 3);
    const nlohmann::json json = nlohmann::json::parse(outcome.out);
    EXPECT_TRUE(json["plan"] == "none" && json["findings"][0]["severity"] == "error") << outcome.out;
    refuses({"check", scratch / "absent.glb"}, {"absent.glb"});
}

TEST_F(CheckCommand, PlacesEachFaultOfTheMesh) {
    datasets::Creature creature = make_creature(small);
    Mesh& mesh = creature.mesh;
    const Triangle hole = mesh.triangles[100], doubled = mesh.triangles[1500], finned = mesh.triangles[2500];
    mesh.triangles[100] = doubled;
    const Vec3 a = mesh.points[finned.a], b = mesh.points[finned.b], speck{0.2F, 0.2F, 0.2F};
    add_shape(creature, {a, b, a + creature.normals[finned.a] * 0.001F}, {{0, 1, 2}, {0, 0, 1}});
    add_shape(creature, {speck, speck + Vec3{0.002F, 0, 0}, speck + Vec3{0, 0.002F, 0}}, {{0, 1, 2}});
    const Checkup checkup = checked(creature);
    const std::map<std::string, Vec3> places = {{"holes", mesh.points[hole.a]},
                                                {"doubles", mesh.points[doubled.a]},
                                                {"non_manifold", a},
                                                {"degenerate", a},
                                                {"specks", speck}};
    for (const auto& [kind, place] : places) {
        const std::vector<Finding> found = findings(checkup, kind);
        ASSERT_EQ(found.size(), 1) << kind;
        EXPECT_LT(std::min(distance(found[0].position, place), kind == "holes" ? distance(found[0].position, a) : 1),
                  0.05F)
            << kind;
        EXPECT_FALSE(found[0].place.empty() || found[0].remedy.empty()) << kind;
    }
}

TEST_F(CheckCommand, NoticesScaleOrientationAndOrigin) {
    datasets::Creature creature = datasets::make_creature({.triangles = 3'000, .traits = {{"pose", "a"}}});
    for (Vec3& point : creature.mesh.points) point = Vec3{point.x + 3, -point.z, point.y} * 180;
    const Checkup checkup = checked(creature);
    EXPECT_EQ(checkup.pose, "a");
    EXPECT_TRUE(checkup.up == (Vec3{0, 0, 1}) && checkup.forward == (Vec3{0, -1, 0}));
    EXPECT_NEAR(checkup.size.y, 180, 20);
    for (const char* kind : {"scale", "orientation", "pivot"}) EXPECT_EQ(findings(checkup, kind).size(), 1) << kind;
}

TEST_F(CheckCommand, GivesAMissingTextureOneRemedyAndPrintsPlainPlaces) {
    scratch.write("flat.mtl", "newmtl skin\nmap_Kd gone.png\n");
    const std::string model = scratch.write(
        "flat.obj", "mtllib flat.mtl\nv -1 0 1e-6\nv 1 0 1e-6\nv 0 1 1e-6\nvt 0 0\nusemtl skin\nf 1/1 2/1 3/1\n");
    const std::string out = run_sinew({"check", model}).err;
    EXPECT_NE(out.find("not found in the model's folder.\n        Put it there, or name its folder with --textures.\n"),
              std::string::npos)
        << out;
    EXPECT_NE(out.find(", 0): "), std::string::npos) << out;
}

TEST_F(CheckCommand, MarksFusedLimbs) {
    const Checkup checkup =
        checked(datasets::make_creature({.triangles = 6'000, .traits = {{"fused", "yes"}, {"stance", "0.012"}}}));
    EXPECT_EQ(checkup.pose, "arms_down");
    std::set<std::string> places;
    for (const Finding& finding : findings(checkup, "fused")) {
        places.insert(finding.place);
        if (finding.place == "left leg") {
            EXPECT_NEAR(finding.position.x, 0, 0.01F);
        }
    }
    EXPECT_EQ(places, (std::set<std::string>{"left arm", "right arm", "left leg"}));
}

TEST_F(CheckCommand, WarnsOfAKneeWithNoEdgeLoop) {
    datasets::Creature creature = make_creature(small);
    // The skin about the knees slides up and down the legs, away from them.
    const float knee = std::ranges::find(creature.skeleton.joints, "shin_l", &Joint::name)->position.y, bare = 0.13F;
    for (Vec3& point : creature.mesh.points) {
        if (std::abs(point.y - knee) < bare) point.y = knee + std::copysign(bare, point.y - knee);
    }
    const std::vector<Finding> found = findings(checked(creature), "edge_loops");
    ASSERT_FALSE(found.empty());
    EXPECT_EQ(found[0].severity, Severity::warning);
    EXPECT_EQ(found[0].place, "left knee, right knee");
}

}  // namespace sinew::test
