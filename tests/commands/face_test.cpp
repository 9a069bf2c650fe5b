// A generated body with a ball for a head, on which the mouth and the eyes are known.
#include <fstream>

#include "core/bvh.hpp"
#include "io/gltf/document.hpp"
#include "io/gltf/skin/face_targets.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "io/model.hpp"
#include "tests/commands/rigged_bodies.hpp"
#include "tests/support/peers.hpp"

namespace sinew::test {
namespace {

/// Rings from the top down, each starting at the front. The first and the last ring are poles.
Mesh globe(std::uint32_t rings, std::uint32_t spokes, float radius) {
    Mesh mesh;
    for (std::uint32_t ring = 0; ring <= rings; ++ring) {
        for (std::uint32_t spoke = 0; spoke < spokes; ++spoke) {
            const float down = pi * static_cast<float>(ring) / static_cast<float>(rings);
            const float round = 2 * pi * static_cast<float>(spoke) / static_cast<float>(spokes);
            mesh.points.push_back(
                Vec3{std::sin(down) * std::sin(round), std::cos(down), std::sin(down) * std::cos(round)} * radius);
            const std::uint32_t a = ring * spokes + spoke, b = ring * spokes + (spoke + 1) % spokes;
            if (ring + 1 < rings) mesh.triangles.push_back({a, a + spokes, b + spokes});
            if (ring > 0 && ring < rings) mesh.triangles.push_back({a, b + spokes, b});
        }
    }
    return mesh;
}

class Faces : public Workbench {
protected:
    static constexpr std::uint32_t rings = 48, spokes = 64, lip_ring = 32;
    static constexpr float radius = 0.075F, eye_radius = 0.016F;
    enum class Lips { apart, sealed };
    enum class Eyes { balls, painted, none };

    void write_figure(Lips lips, Eyes eyes) {
        Mesh mesh = body.mesh, head = globe(rings, spokes, radius);
        std::erase_if(mesh.triangles, [&](const Triangle& t) { return mesh.points[t.a].y > neck.y + .01F; });
        for (Vec3& point : mesh.points) point.y = std::min(point.y, neck.y + .015F);
        for (std::uint32_t spoke = spokes - 4; spoke <= spokes + 4; ++spoke)
            head.points[lip_ring * spokes + spoke % spokes].z -= lips == Lips::apart ? 0.6F * radius : 0.04F * radius;
        first = add_mesh(mesh, head, centre);
        upper_teeth = add_mesh(mesh, cuboid({-.014F, .001F, -.022F}, {.014F, .007F, -.012F}), mouth);
        lower_teeth = add_mesh(mesh, cuboid({-.014F, -.007F, -.024F}, {.014F, -.001F, -.014F}), mouth);
        eyeballs = static_cast<std::uint32_t>(mesh.points.size());
        for (const float side : {1.0F, -1.0F}) {
            if (eyes == Eyes::balls)
                add_mesh(mesh, globe(10, 16, eye_radius), lerp(pupil(side), centre, .85F * eye_radius / radius));
        }
        std::vector<Vec3> colours;
        for (const Vec3 point : mesh.points) {
            const bool dark =
                eyes == Eyes::painted && std::min(distance(point, pupil(1)), distance(point, pupil(-1))) < .011F;
            colours.push_back(dark ? Vec3{.1F, .1F, .2F} : Vec3{.9F, .7F, .6F});
        }
        datasets::write_glb(
            {.plan = "none", .mesh = mesh, .normals = std::vector<Vec3>(colours.size(), {0, 1, 0}), .colours = colours},
            input);
    }

    [[nodiscard]] Vec3 pupil(float side) const { return centre + normalized({.38F * side, .15F, .9F}) * radius; }

    /// Down the middle of the face.
    [[nodiscard]] std::size_t on_ring(std::uint32_t ring) const { return first + ring * spokes; }

    Model written() { return model_of(context, read_asset(context, output, {})); }

    std::vector<Vec3> offsets_of(const Model& model, const std::string& name) {
        return stored_morph_shape(context, model.asset, model.mesh, name).offsets;
    }

    const datasets::Creature body = make_creature({.triangles = 3'000, .traits = {{"eyes", "no"}}});
    const Vec3 neck = joint_named(body.skeleton, "head").position, centre = neck + Vec3{0, .06F, .012F};
    const Vec3 mouth = centre + globe(rings, spokes, radius).points[lip_ring * spokes];
    std::uint32_t first = 0, upper_teeth = 0, lower_teeth = 0, eyeballs = 0;
    Context context;
};

TEST_F(Faces, TheJawTakesTheLowerLipAndTeethAndNothingAbove) {
    write_figure(Lips::apart, Eyes::balls);
    rig(input, output, {.face = true});
    for (const bool rebound : {false, true}) {
        const std::string again = scratch / "again.glb";
        if (rebound) bind(output, again, {});
        const StoredRig face = check_rig(rebound ? again : output, input);
        EXPECT_GT(share_of(face, on_ring(lip_ring + 1), "jaw"), .95F);
        EXPECT_GT(share_of(face, on_ring(lip_ring + 5), "jaw"), .8F);
        EXPECT_GT(share_of(face, on_ring(lip_ring - 1), "head"), .95F);
        EXPECT_EQ(share_of(face, lower_teeth, "jaw"), 1);
        EXPECT_EQ(share_of(face, upper_teeth, "jaw"), 0);
    }
}

TEST_F(Faces, SealedLipsArePartedInFrontOfTeeth) {
    write_figure(Lips::sealed, Eyes::none);
    rig(input, output, {.face = true});
    const StoredRig face = check_rig(output);
    std::vector<float> shares;
    const Vec3 seal = face.mesh.points[on_ring(lip_ring)];
    for (std::size_t point = 0; point < face.mesh.points.size(); ++point) {
        if (distance(face.mesh.points[point], seal) < 1e-4F) shares.push_back(share_of(face, point, "jaw"));
    }
    ASSERT_EQ(shares.size(), 2);
    EXPECT_LT(shares[0], .05F);
    EXPECT_GT(shares[1], .95F);
}

TEST_F(Faces, ABlinkHidesItsOwnEyeAndASmileLiftsItsOwnCorner) {
    write_figure(Lips::apart, Eyes::balls);
    rig(input, output, {.face = true});
    check_valid_gltf({output});
    const Model model = written();
    const auto showing = [&](const std::string& shape, float side) {
        std::vector<Vec3> points = offsets_of(model, shape);
        for (std::size_t k = 0; k < points.size(); ++k) points[k] += model.mesh.points[k];
        const Bvh bvh(points, model.mesh.triangles);
        return std::count_if(points.begin() + eyeballs, points.end(), [&](Vec3 point) {
            return point.x * side > 0 && !bvh.blocks(point + Vec3{1e-5F, 1e-5F, 1e-4F}, point + Vec3{1e-5F, 1e-5F, 1});
        });
    };
    EXPECT_GT(showing("none", 1), 3);
    EXPECT_EQ(showing("eyeBlinkLeft", 1), 0);
    EXPECT_EQ(showing("eyeBlinkLeft", -1), showing("none", -1));

    const std::size_t left = on_ring(lip_ring - 1) + 3, right = on_ring(lip_ring) - 3;
    EXPECT_GT(offsets_of(model, "mouthSmileLeft")[left].y, .002F);
    EXPECT_EQ(offsets_of(model, "mouthSmileLeft")[right].y, 0);
    EXPECT_LT(offsets_of(model, "mouthFrownRight")[right].y, -.002F);
    EXPECT_LT(offsets_of(model, "mouthPucker")[left].x, -.001F);
    for (const char* open : {"jawOpen", "aa", "ih", "ou", "ee", "oh"})
        EXPECT_LT(offsets_of(model, open)[lower_teeth].y, 0) << open;
}

TEST_F(Faces, PaintedEyesAreFoundAndBlankOnesAreMarked) {
    const auto blink_miss = [&] {
        const Model model = written();
        const std::vector<Vec3> offsets = offsets_of(model, "eyeBlinkLeft");
        return distance(model.mesh.points[std::ranges::min_element(offsets, {}, &Vec3::y) - offsets.begin()], pupil(1));
    };
    write_figure(Lips::apart, Eyes::painted);
    rig(input, output, {.face = true});
    EXPECT_LT(blink_miss(), .016F);

    write_figure(Lips::apart, Eyes::none);
    const std::vector<std::string> warnings = rig(input, output, {.face = true}).warnings;
    EXPECT_TRUE(std::ranges::any_of(warnings,
                                    [](const std::string& text) { return text.find("pupil_l") != std::string::npos; }));

    const std::string markers = scratch / "markers.json";
    const auto mark = [&](Vec3 at) {
        std::ofstream(markers) << Json{{"format", "sinew-landmarks/1"}, {"joints", {{"pupil_l", {at.x, at.y, at.z}}}}};
    };
    mark(pupil(1));
    rig(input, output, {.control = {.landmarks = markers}});
    EXPECT_LT(blink_miss(), .016F);
    mark({0, 0, 0});
    refuses({"rig", input, "-o", scratch / "refused.glb", "--landmarks", markers}, {"far from the head"});
}

TEST_F(Faces, AnAvatarHasExpressionsAndLooksAndItsIdleBlinks) {
    write_figure(Lips::apart, Eyes::balls);
    output = scratch / "out.vrm";
    rig(input, output, {.motion = {.clips = {"idle"}}});
    const Model model = written();
    const Json& vrm = model.asset.document->json["extensions"]["VRMC_vrm"];
    for (const char* preset :
         {"blink", "blinkLeft", "aa", "ih", "ou", "ee", "oh", "happy", "angry", "sad", "surprised"})
        EXPECT_TRUE(vrm["expressions"]["preset"].contains(preset)) << preset;
    const FaceTarget lid = face_targets(context, model.asset).at("eyeBlinkLeft").front();
    const Json& bound = vrm["expressions"]["preset"]["blinkLeft"]["morphTargetBinds"][0];
    EXPECT_EQ(bound["node"], lid.node);
    EXPECT_EQ(bound["index"], lid.index);
    EXPECT_GT(vrm["lookAt"]["offsetFromHeadBone"][2].get<float>(), 0);

    const Clip idle = read_clips(context, model.asset).at(0);
    const auto channel = std::ranges::find(idle.channels, Animated::morph_weights, &Channel::property);
    ASSERT_NE(channel, idle.channels.end());
    std::vector<double> shut;
    for (const float time : frame_times(idle, 30)) shut.push_back(channel_value(*channel, time)[lid.index]);
    EXPECT_EQ(std::ranges::max(shut), 1);
    EXPECT_EQ(shut.front() + shut.back(), 0);

    rig(input, output, {.face = false});
    EXPECT_TRUE(stored_morphs(context, written().asset).empty());
}

TEST_F(Faces, AMeshKeepsItsOwnShapes) {
    write_figure(Lips::apart, Eyes::balls);
    const Model bare = model_of(context, read_asset(context, input, {}));
    MorphShape own{"Fcl_EYE_Close_L", std::vector<Vec3>(bare.mesh.points.size())};
    own.offsets[on_ring(20) + 4] = {0, -.01F, 0};
    const std::string shaped = scratch / "shaped.glb";
    write_asset(context, with_morph_shapes(context, bare.asset, bare.mesh, {&own, 1}, true), shaped);
    rig(shaped, output, {.face = true});
    const Model model = written();
    EXPECT_EQ(stored_morphs(context, model.asset).at(0).names.at(0), own.name);
    EXPECT_TRUE(offsets_of(model, own.name) == own.offsets);
    EXPECT_TRUE(offsets_of(model, "eyeBlinkLeft") == own.offsets);
}

TEST_F(Faces, AnAnimalWithAShutMouthGetsAJawUnderItsSnout) {
    input = make("dog.glb", {.plan = "quadruped", .triangles = 6'000});
    rig(input, output, {.face = true});
    const StoredRig dog = check_rig(output, input);
    const float nose = std::ranges::max(dog.mesh.points, {}, &Vec3::z).z;
    std::vector<std::size_t> snout;
    for (std::size_t point = 0; point < dog.mesh.points.size(); ++point) {
        if (std::abs(dog.mesh.points[point].z - nose + .03F) < .008F) snout.push_back(point);
    }
    const auto [low, high] =
        std::ranges::minmax(snout, {}, [&](std::size_t point) { return dog.mesh.points[point].y; });
    EXPECT_GT(share_of(dog, low, "jaw"), .7F);
    EXPECT_EQ(share_of(dog, high, "jaw"), 0);
    EXPECT_TRUE(stored_morphs(context, written().asset).empty());
}

TEST(FaceNames, OtherToolsNamesAreKnown) {
    const std::pair<const char*, const char*> names[] = {{"blink_left", "eyeBlinkLeft"},
                                                         {"Blink.R", "eyeBlinkRight"},
                                                         {"blendShape1.AK_09_EyeBlinkLeft", "eyeBlinkLeft"},
                                                         {"Face.Fcl_EYE_Close", "blink"},
                                                         {"vrc.v_aa", "aa"},
                                                         {"viseme_O", "oh"},
                                                         {"Fcl_MTH_U", "ou"},
                                                         {"あ", "aa"},
                                                         {"mouthSmile_L", "mouthSmileLeft"},
                                                         {"Fcl_ALL_Joy", "happy"},
                                                         {"HideBlush", ""},
                                                         {"Key 1", ""},
                                                         {"", ""}};
    for (const auto& [name, standard] : names) EXPECT_EQ(standard_face_name(name), standard) << name;
}

}  // namespace
}  // namespace sinew::test
