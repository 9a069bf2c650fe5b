// Hair and cloth: finding them, swinging them in clips, and handing them to an avatar's player.
#include <set>

#include "core/bvh.hpp"
#include "io/gltf/document.hpp"
#include "tests/commands/playback.hpp"
#include "tests/commands/rigged_bodies.hpp"
#include "tests/support/peers.hpp"

namespace sinew::test {
namespace {

/// A sheet of `place(across, down)`, both of which run from 0 to 1.
Mesh cloth_sheet(std::uint32_t columns, std::uint32_t rows, const std::function<Vec3(float, float)>& place) {
    Mesh mesh;
    for (std::uint32_t row = 0; row <= rows; ++row) {
        for (std::uint32_t column = 0; column <= columns; ++column) {
            const auto here = static_cast<std::uint32_t>(mesh.points.size()), above = here - columns - 1;
            mesh.points.push_back(place(static_cast<float>(column) / static_cast<float>(columns),
                                        static_cast<float>(row) / static_cast<float>(rows)));
            if (row > 0 && column > 0)
                mesh.triangles.insert(mesh.triangles.end(), {{above - 1, here - 1, here}, {above - 1, here, above}});
        }
    }
    return mesh;
}

class Springs : public RiggedBodies {
protected:
    [[nodiscard]] Mesh wearing(const Mesh& garment) const {
        Mesh mesh = body;
        add_mesh(mesh, garment);
        return mesh;
    }

    static std::set<std::string> chains_in(const StoredRig& rig) {
        std::set<std::string> chains;
        for (const Joint& joint : rig.skeleton.joints) {
            if (role_of(joint).is_spring()) chains.insert(role_of(joint).chain().text());
        }
        return chains;
    }

    /// How many times, over the frames of the output's clip, an edge of a leg passes through the garment.
    [[nodiscard]] int crossings_in(const std::string& name) const {
        const Playback clip(output, name, 16);
        const std::vector<Vec3> skin = clip.skin();
        const std::span<const Triangle> all = clip.mesh.triangles;
        int count = 0;
        for (std::size_t frame = 0; frame < clip.frames; ++frame) {
            const std::span<const Vec3> points =
                std::span(skin).subspan(frame * clip.mesh.points.size(), clip.mesh.points.size());
            const Bvh garment(points, all.subspan(body.triangles.size()));
            for (const Triangle& t : all.first(body.triangles.size())) {
                if (body.points[t.a].y < 0.45F && garment.blocks(points[t.a], points[t.b])) ++count;
            }
        }
        return count;
    }

    const Mesh body = make_creature(small).mesh;
    const Mesh skirt = cloth_sheet(24, 8, [](float across, float down) {
        return Vec3{(0.105F + 0.08F * down) * std::sin(2 * pi * across), 0.56F - 0.3F * down,
                    (0.08F + 0.08F * down) * std::cos(2 * pi * across)};
    });
    const Mesh cape = cloth_sheet(6, 10, [](float across, float down) {
        return Vec3{(0.2F + 0.1F * down) * (across - 0.5F), 0.8F - 0.5F * down, -0.075F - 0.08F * down};
    });
};

TEST_F(Springs, FindsNoneOnAPlainBodyOrOnRigidGear) {
    Mesh geared = wearing(cuboid({-0.09F, 0.4F, -0.2F}, {0.09F, 0.8F, -0.06F}));
    add_mesh(geared, cuboid({0.1F, 0.2F, -0.02F}, {0.108F, 0.52F, 0.02F}));
    EXPECT_TRUE(chains_in(rigged(geared, {.body = {.plan = "biped"}})).empty()) << "A pack and a scabbard";
    const Mesh stout =
        make_creature({.triangles = 3'000, .traits = {{"build", "stocky"}, {"fused", "yes"}, {"tail", "yes"}}}).mesh;
    EXPECT_TRUE(chains_in(rigged(stout)).empty());
}

TEST_F(Springs, KeepTheLegsInsideASkirt) {
    const StoredRig rig = rigged(wearing(skirt), {.motion = {.clips = {"run"}}});
    EXPECT_EQ(chains_in(rig).size(), 8U);
    for (std::size_t point = 0; point < body.points.size(); ++point)
        ASSERT_EQ(share_of(rig, point, "skirt"), 0) << point;
    EXPECT_GT(share_of(rig, rig.mesh.points.size() - 1, "skirt"), 0.99F);
    const int with_chains = crossings_in("run");
    const Playback run(output, "run", 2);
    EXPECT_LT(distance(run.at(0, "skirt_1_2"), run.at(1, "skirt_1_2")), 1e-4F) << "It still loops";

    succeeds({"rig", input, "-o", output, "--no-auto-chains", "--clips", "run"});
    EXPECT_TRUE(chains_in(check_rig(output)).empty());
    EXPECT_LT(10 * with_chains, crossings_in("run"));
}

TEST_F(Springs, KeepTheLegsInsideACoatThatIsOpenInFront) {
    const Mesh coat = cloth_sheet(20, 8, [](float across, float down) {
        const float angle = 0.7F + (2 * pi - 1.4F) * across;
        return Vec3{(0.105F + 0.07F * down) * std::sin(angle), 0.56F - 0.36F * down,
                    (0.08F + 0.07F * down) * std::cos(angle)};
    });
    EXPECT_GE(chains_in(rigged(wearing(coat), {.motion = {.clips = {"run"}}})).size(), 5U);
    const int with_chains = crossings_in("run");
    succeeds({"rig", input, "-o", output, "--no-auto-chains", "--clips", "run"});
    EXPECT_LT(10 * with_chains, crossings_in("run"));
}

TEST_F(Springs, KeepTheLegsInsideTheWallOfASolidSkirt) {
    const Mesh solid = make_creature({.triangles = 8'000, .traits = {{"skirt", "yes"}, {"hem", "0.45"}}}).mesh;
    const auto is_wall = [&](const Triangle& t) {
        const Vec3 at = solid.points[t.a], normal = normalized(area_normal(solid.points, t));
        return at.y > 0.235F && at.y < 0.45F && std::hypot(at.x, at.z) < 0.2F && std::abs(normal.y) < 0.5F;
    };
    std::vector<Triangle> wall;
    std::ranges::copy_if(solid.triangles, std::back_inserter(wall), is_wall);
    const auto crossings = [&] {
        const Playback clip(output, "run", 12);
        const std::vector<Vec3> skin = clip.skin();
        int count = 0;
        for (std::size_t first = 0; first < skin.size(); first += solid.points.size()) {
            const std::span<const Vec3> points = std::span(skin).subspan(first, solid.points.size());
            const Bvh garment(points, wall);
            for (const Triangle& t : solid.triangles)
                count += solid.points[t.a].y < 0.2F && garment.blocks(points[t.a], points[t.b]) ? 1 : 0;
        }
        return count;
    };
    const StoredRig rig = rigged(solid, {.motion = {.clips = {"run"}}});
    EXPECT_EQ(chains_in(rig).size(), 8U);
    EXPECT_NE(last.diagnosis->verdict, Verdict::fail);
    for (std::size_t point = 0; point < solid.points.size(); ++point)
        ASSERT_TRUE(solid.points[point].y > 0.15F || share_of(rig, point, "skirt") == 0) << point;
    const int with_chains = crossings();
    succeeds({"rig", input, "-o", output, "--no-auto-chains", "--clips", "run"});
    EXPECT_LT(10 * with_chains, crossings());
}

TEST_F(Springs, DoNotHideFusedLegsUnderALooseSkirt) {
    Mesh mesh = wearing(skirt);
    const auto nearest = [&](float x, float y) {
        const auto gap = [&](Vec3 point) { return distance(point, {x, y, 0}); };
        return static_cast<std::uint32_t>(std::ranges::min_element(body.points, {}, gap) - body.points.begin());
    };
    for (int row = 0; row < 4; ++row) {
        const float low = 0.28F + 0.03F * static_cast<float>(row), high = low + 0.03F;
        mesh.triangles.push_back({nearest(-0.02F, low), nearest(0.02F, low), nearest(0.02F, high)});
        mesh.triangles.push_back({nearest(-0.02F, low), nearest(0.02F, high), nearest(-0.02F, high)});
    }
    EXPECT_GE(chains_in(rigged(mesh)).size(), 6U);
    const auto between_legs = [](const RigFinding& finding) {
        return finding.symptom == "webbing" &&
               (finding.joint.starts_with("thigh") || finding.joint.starts_with("shin"));
    };
    EXPECT_TRUE(std::ranges::any_of(last.diagnosis->notes, between_legs) ||
                std::ranges::any_of(last.diagnosis->findings, between_legs));
}

TEST_F(Springs, SwingBothHalvesOfASplitCape) {
    Mesh mesh = body;
    for (const float side : {1.0F, -1.0F}) {
        add_mesh(mesh, cloth_sheet(4, 10, [side](float across, float down) {
                     return Vec3{side * (0.04F + 0.11F * across + 0.03F * down), 0.8F - 0.5F * down,
                                 -0.075F - 0.08F * down};
                 }));
    }
    const StoredRig rig = rigged(mesh);
    EXPECT_GT(share_of(rig, body.points.size() + 54, "cape"), 0.99F);
    EXPECT_GT(share_of(rig, mesh.points.size() - 1, "cape"), 0.99F);
}

TEST_F(Springs, GiveWayToWhatTheUserAsksFor) {
    write_input(wearing(skirt));
    for (const auto& [option, value] :
         {std::pair("--leave-out", "skirt"), {"--max-joints", "30"}, {"--rigid", "shell:0,0.26,0.16"}}) {
        succeeds({"rig", input, "-o", output, option, value});
        EXPECT_TRUE(chains_in(check_rig(output)).empty()) << option;
    }
}

TEST_F(Springs, SwingACapeInGeneratedAndRetargetedClips) {
    const std::string motion = scratch / "sprint.glb", moving = scratch / "moving.glb";
    succeeds(
        {"animate", make("known.glb", small, datasets::Skin::known), "--clip", "run", "--root-motion", "-o", motion});
    EXPECT_TRUE(chains_in(rigged(wearing(cape))).contains("cape_1"));
    succeeds({"animate", output, "--clip", "run,idle,death," + motion, "-o", moving});
    const auto trails = [&](const char* name) {
        return degrees_apart(Playback(moving, name, 2).bone(0, "cape_1_3"), {0, -1, -0.16F});
    };
    EXPECT_LT(trails("idle"), 6);
    EXPECT_GT(trails("run"), 25);
    EXPECT_GT(trails("sprint"), 25);
    EXPECT_GT(std::ranges::min(Playback(moving, "death", 12).skin(), {}, &Vec3::y).y, -0.02F);

    succeeds({"animate", output, "--clip", "run", "--no-springs", "-o", moving});
    const Playback stiff(moving, "run", 2);
    EXPECT_LT(distance(stiff.motion(0, "cape_1_3").y, stiff.motion(0, "cape_1_1").y), 1e-4F);
}

TEST_F(Springs, AreLiveInAnAvatar) {
    const Mesh ponytail = cloth_sheet(8, 12, [](float across, float down) {
        return Vec3{0.015F * std::sin(2 * pi * across), 0.96F - 0.26F * down,
                    -0.04F - 0.08F * std::sqrt(down) + 0.015F * std::cos(2 * pi * across)};
    });
    Mesh mesh = wearing(skirt);
    add_mesh(mesh, ponytail);
    write_input(mesh);
    const std::string avatar = scratch / "avatar.vrm";
    succeeds({"rig", input, "-o", avatar});
    Context context;
    const Asset asset = read_asset(context, avatar, {});
    const Json &nodes = asset.document->json["nodes"],
               &extension = asset.document->json["extensions"]["VRMC_springBone"];
    ASSERT_EQ(extension["springs"].size(), 9U);
    for (const Json& spring : extension["springs"]) {
        const Json& joints = spring["joints"];
        for (std::size_t k = 1; k < joints.size(); ++k) {
            EXPECT_TRUE(nodes[joints[k - 1]["node"].get<int>()]["children"] == Json::array({joints[k]["node"]}));
        }
        EXPECT_TRUE(text_member(nodes[joints.back()["node"].get<int>()], "name").ends_with("_end"));
        std::set<std::string> met;
        for (const Json& index : extension["colliderGroups"][spring["colliderGroups"][0].get<int>()]["colliders"]) {
            const Json& collider = extension["colliders"][index.get<int>()];
            EXPECT_GT(collider["shape"]["capsule"]["radius"].get<float>(), 0);
            met.insert(text_member(nodes[collider["node"].get<int>()], "name"));
        }
        EXPECT_EQ(met.contains("leftUpperLeg"), spring["name"] != "hair_1");
    }
    const std::string again = scratch / "again.vrm";
    succeeds({"rig", avatar, "--replace", "-o", again});
    EXPECT_EQ(chains_in(check_rig(again)).size(), 9U);
    EXPECT_EQ(read_asset(context, again, {}).document->json["extensions"]["VRMC_springBone"]["springs"].size(), 9U);
    check_valid_gltf({avatar, again});
}

}  // namespace
}  // namespace sinew::test
