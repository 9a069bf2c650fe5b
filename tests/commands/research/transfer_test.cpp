#include <map>

#include "core/rotation.hpp"
#include "io/gltf/clips/clips.hpp"
#include "tests/commands/research/study.hpp"
#include "tests/support/check_rig.hpp"
#include "tests/support/peers.hpp"

namespace sinew::test {
namespace {

class Transfer : public Study {
protected:
    /// The mesh, after a transfer from `rigged`.
    MeasuredModel carried_to(const Mesh& mesh) {
        std::string text;
        for (const Vec3 p : mesh.points)
            text += "v " + std::to_string(p.x) + " " + std::to_string(p.y) + " " + std::to_string(p.z) + "\n";
        for (const auto& [a, b, c] : mesh.triangles) {
            text += "f " + std::to_string(a + 1) + " " + std::to_string(b + 1) + " " + std::to_string(c + 1) + "\n";
        }
        report = transfer(rigged, scratch.write("new.obj", text), out);
        return loaded(out);
    }

    /// Adds an open tube about a vertical line, as `rings` × 32 points.
    static void add_tube(Mesh& mesh, Vec3 foot, float height, float radius, int rings) {
        constexpr std::uint32_t around = 32;
        const auto first = static_cast<std::uint32_t>(mesh.points.size());
        for (std::uint32_t k = 0; k < rings * around; ++k) {
            const std::uint32_t ring = k / around, next = first + ring * around + (k + 1) % around;
            const float angle = 2 * pi * (k % around) / around;
            mesh.points.push_back(
                foot + Vec3{radius * std::sin(angle), height * ring / (rings - 1), radius * std::cos(angle)});
            if (ring == 0) continue;
            mesh.triangles.insert(mesh.triangles.end(),
                                  {{first + k, first + k - around, next}, {next, first + k - around, next - around}});
        }
    }

    /// The weight, at the vertex nearest to `place`, of the joints whose names end so.
    static float weight_near(const MeasuredModel& model, Vec3 place, const std::string& ending) {
        const auto nearest =
            std::ranges::min_element(model.mesh.points, {}, [&](Vec3 p) { return distance(p, place); });
        float sum = 0;
        for (const auto& [joint, weight] : model.weights[nearest - model.mesh.points.begin()]) {
            sum += model.skeleton.joints[joint].name.ends_with(ending) ? weight : 0;
        }
        return sum;
    }

    /// Two upright tubes of radius 0.1 and height 1 that stand at these places, one for each joint.
    void rig_two_tubes(Vec3 left, Vec3 right) {
        datasets::Creature legs{.skeleton = {{{.name = "leg_l", .position = {0.15F, 1, 0}},
                                              {.name = "leg_r", .parent = 0, .position = {-0.15F, 1, 0}}}}};
        for (const Vec3 foot : {left, right}) add_tube(legs.mesh, foot, 1, 0.1F, 11);
        for (Joint& joint : legs.skeleton.joints) joint.tip = joint.position - Vec3{0, 1, 0};
        legs.weights.influences = 4;
        for (std::size_t k = 0; k < legs.mesh.points.size(); ++k) {
            legs.weights.joints.insert(legs.weights.joints.end(),
                                       {static_cast<std::uint16_t>(2 * k / legs.mesh.points.size()), 0, 0, 0});
            legs.weights.values.insert(legs.weights.values.end(), {1, 0, 0, 0});
        }
        legs.normals = legs.colours = std::vector(legs.mesh.points.size(), Vec3{0, 1, 0});
        rigged = saved(legs, "legs.glb");
    }

    std::string rigged = saved(person(), "person.glb"), out = scratch / "out.glb";
    Report report;
};

TEST_F(Transfer, RefusesTheSameShapeAtAnotherSizeOrPlace) {
    Mesh smaller = person().mesh, lifted = person().mesh;
    for (Vec3& point : smaller.points) point = point * 0.6F;
    for (Vec3& point : lifted.points) point.y += 0.3F;
    EXPECT_THAT(refusal([&] { carried_to(smaller); }), HasSubstr("at 0.6 times its size"));
    EXPECT_THAT(refusal([&] { carried_to(lifted); }), HasSubstr("does not stand where"));
    EXPECT_FALSE(std::filesystem::exists(out));
}

TEST_F(Transfer, ToTheSameSurfaceSubdivided) {
    Mesh finer{person().mesh.points};
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
    const auto middle = [&](std::uint32_t a, std::uint32_t b) {
        const auto [place, fresh] = middles.try_emplace(std::minmax(a, b), finer.points.size());
        if (fresh) finer.points.push_back(lerp(finer.points[a], finer.points[b], 0.5F));
        return place->second;
    };
    for (const auto& [a, b, c] : person().mesh.triangles) {
        const std::uint32_t ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
        finer.triangles.insert(finer.triangles.end(), {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
    }
    carried_to(finer);
    check_rig(out);
    // At the old vertices, and at all the new ones.
    EXPECT_LT(evaluate(out, rigged).measures.at("l1"), 0.001);
    EXPECT_LT(evaluate(rigged, out).measures.at("l1"), 0.03);
    EXPECT_EQ(evaluate(out, rigged).measures.at("j2j"), 0);
    EXPECT_TRUE(report.warnings.empty());
}

TEST_F(Transfer, ToAnotherLevelOfDetailWoundAtRandom) {
    const datasets::Creature fine = datasets::make_creature({.plan = "biped", .triangles = 6000});
    Mesh mesh = fine.mesh;
    for (std::size_t k = 0; k < mesh.triangles.size(); k += 3) std::swap(mesh.triangles[k].a, mesh.triangles[k].b);
    carried_to(mesh);
    check_rig(out);
    EXPECT_LT(evaluate(out, saved(fine, "fine.glb")).measures.at("l1"), 0.15);
}

TEST_F(Transfer, ASkirtBlendsBetweenTheLegsAndItsButtonFollowsIt) {
    rig_two_tubes({0.15F, 0, 0}, {-0.15F, 0, 0});
    Mesh skirt;
    add_tube(skirt, {0, 0.2F, 0}, 0.6F, 0.3F, 7);
    const Vec3 on_skirt{0.3F * std::sin(pi / 8), 0.5F, 0.3F * std::cos(pi / 8)};
    add_tube(skirt, on_skirt * 1.03F, 0.01F, 0.003F, 2);
    const MeasuredModel model = carried_to(skirt);
    check_rig(out);
    EXPECT_GT(weight_near(model, {0.3F, 0.5F, 0}, "_l"), 0.95);
    EXPECT_LT(weight_near(model, {-0.3F, 0.5F, 0}, "_l"), 0.05);
    EXPECT_NEAR(weight_near(model, {0, 0.5F, 0.3F}, "_l"), 0.5, 0.05);
    EXPECT_LT(weight_near(model, on_skirt, "_l"), 0.8);
    EXPECT_NEAR(weight_near(model, on_skirt * 1.03F, "_l"), weight_near(model, on_skirt, "_l"), 0.02);
}

TEST_F(Transfer, ATrouserLegIgnoresTheOtherLegThatItNearlyTouches) {
    rig_two_tubes({0.15F, 0, 0}, {-0.15F, 0, 0});
    Mesh trouser;
    add_tube(trouser, {0.15F, 0.2F, 0}, 0.6F, 0.18F, 7);
    EXPECT_GT(weight_near(carried_to(trouser), {-0.03F, 0.5F, 0}, "_l"), 0.999);
}

TEST_F(Transfer, PartsThatMeetKeepTheirOwnJoints) {
    rig_two_tubes({0, 1, 0}, {0, 0, 0});
    const MeasuredModel before = loaded(rigged);
    transfer(rigged, rigged, out, {.replace = true});
    const MeasuredModel after = loaded(out);
    for (std::size_t k = 0; k < before.weights.size(); ++k)
        ASSERT_EQ(row_distance(after.weights[k], before.weights[k]), 0) << k;
}

TEST_F(Transfer, APartKeepsItsJointWhereAnotherCrossesIt) {
    rig_two_tubes({0.05F, 0, 0}, {-0.05F, 0, 0});
    Mesh thinner;
    for (const float x : {0.05F, -0.05F}) add_tube(thinner, {x, 0, 0}, 1, 0.099F, 3);
    // This point of the left tube now lies on the old right one.
    thinner.points[32 + 29] = {-0.05F + 0.1F * std::sin(3 * pi / 16), 0.5F, 0.1F * std::cos(3 * pi / 16)};
    const MeasuredModel model = carried_to(thinner);
    for (const auto& [a, b, c] : model.mesh.triangles) {
        ASSERT_LT(row_distance(model.weights[a], model.weights[b]) + row_distance(model.weights[a], model.weights[c]),
                  1e-4);
    }
}

TEST_F(Transfer, CarriesClipsAndGuardsItsInputs) {
    Context context;
    const Asset asset = read_asset(context, rigged, {});
    const Clip nod{"nod",
                   {{joint_nodes(context, asset)[3],
                     Animated::rotation,
                     Interpolation::step,
                     {0, 1},
                     {0, 0, 0, 1, 0.6F, 0, 0, 0.8F}}}};
    const std::string moving = scratch / "moving.glb", bare = scratch / "bare.glb";
    write_asset(context, with_clips(context, asset, {&nod, 1}), moving);
    write_glb(person(), bare);

    EXPECT_THAT(run_sinew({"transfer", bare, moving, "-o", out}).err, HasSubstr("bare.glb: it has no skin"));
    EXPECT_THAT(run_sinew({"transfer", moving, rigged, "-o", out}).err, HasSubstr("--replace"));
    EXPECT_EQ(run_sinew({"transfer", moving, bare, "-o", moving}).status, 2);
    EXPECT_THAT(refusal([&] { carried_to({{{50, 0, 0}, {51, 0, 0}, {50, 1, 1}}, {{0, 1, 2}}}); }),
                HasSubstr("does not stand where"));
    EXPECT_FALSE(std::filesystem::exists(out));

    ASSERT_EQ(run_sinew({"transfer", moving, rigged, "-o", out, "--replace"}).status, 0);
    check_rig(out, bare);
    check_valid_gltf({out});
    const Asset result = read_asset(context, out, {});
    const Channel channel = read_clips(context, result).at(0).channels.at(0);
    EXPECT_EQ(channel.node, joint_nodes(context, result)[3]);
    EXPECT_EQ(channel.values, nod.channels[0].values);
    ASSERT_EQ(run_sinew({"transfer", moving, bare, "-o", out, "--no-clips"}).status, 0);
    EXPECT_TRUE(read_clips(context, read_asset(context, out, {})).empty());

    const Asset plain = read_asset(context, bare, {});
    const int node = flatten(context, plain).pieces[0].node;
    const Clip hop{"nod", {{node, Animated::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 0, 1, 0}}}};
    write_asset(context, with_clips(context, plain, {&hop, 1}), scratch / "hopping.glb");
    ASSERT_EQ(run_sinew({"transfer", moving, scratch / "hopping.glb", "-o", out}).status, 0);
    const std::vector<Clip> both = read_clips(context, read_asset(context, out, {}));
    ASSERT_EQ(both.size(), 2U);
    EXPECT_EQ(both[0].name, "nod_original");
    EXPECT_EQ(both[1].channels.size(), 1U);
}

}  // namespace
}  // namespace sinew::test
