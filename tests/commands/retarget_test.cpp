#include <set>

#include <sstream>

#include "io/gltf/hierarchy.hpp"
#include "io/gltf/skin/rig_additions.hpp"
#include "rig/naming/standard.hpp"
#include "tests/commands/playback.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {
namespace {

class Retargeting : public Workbench {
protected:
    std::string body(const std::string& name, const datasets::Traits& traits, const char* plan = "biped") const {
        return make(name, {.plan = plan, .triangles = 2'000, .traits = traits}, datasets::Skin::known);
    }

    /// A file whose only clip is this one.
    std::string clip_on(const std::string& rigged, const std::string& name) const {
        succeeds({"animate", rigged, "--clip", name, "-o", scratch / (name + ".glb"), "--root-motion"});
        return scratch / (name + ".glb");
    }

    Playback played(const std::string& rigged, const std::string& file) const {
        succeeds({"animate", rigged, "--clip", file, "-o", output, "--root-motion"});
        return {output, std::filesystem::path(file).stem(), frames};
    }

    void edit(const std::string& file, const std::string& copy, const std::function<void(Json&)>& change) const {
        Context context;
        Document document = *read_asset(context, file, {}).document;
        change(document.json);
        write_asset(context, {std::make_shared<const Document>(document)}, copy);
    }

    static float worst_limb(const Playback& a, const Playback& b) {
        float worst = 0;
        for (const std::string stem : {"upper_arm", "forearm", "thigh", "shin"}) {
            for (std::size_t k = 0; k < 2 * frames; ++k) {
                const std::string role = stem + (k % 2 == 0 ? "_l" : "_r");
                worst = std::max(worst, degrees_apart(a.bone(k / 2, role), b.bone(k / 2, role)));
            }
        }
        return worst;
    }

    static constexpr std::size_t frames = 17;
    const std::string arm = in_source("tests/commands/samples/arm.bvh");
    const std::string arm_map = in_source("tests/commands/samples/bone-map-1.json");
    const std::string t_posed = body("t.glb", {{"pose", "t"}});
};

TEST_F(Retargeting, GivesOnePoseFromATPoseAndAnAPose) {
    const std::string wave = clip_on(body("stocky.glb", {{"build", "stocky"}, {"pose", "down"}}), "wave");
    const Playback from_t = played(t_posed, wave), from_a = played(body("a.glb", {{"pose", "a"}}), wave);
    EXPECT_LT(worst_limb(from_t, from_a), 3);
    EXPECT_LT(worst_limb(from_t, {wave, "wave", frames}), 10);
    for (std::size_t k = 0; k < frames; ++k) {
        EXPECT_LT(degrees_apart(from_t.bone(k, "hand_r"), from_a.bone(k, "hand_r")), 3);
        const auto thumb_side = [k](const Playback& clip) { return map_vector(clip.motion(k, "hand_r"), {0, 0, 1}); };
        EXPECT_LT(degrees_apart(thumb_side(from_t), thumb_side(from_a)), 3);
    }
}

TEST_F(Retargeting, ScalesTheStrideToTheLegsAndKeepsFeetPlanted) {
    const std::string walk = clip_on(t_posed, "walk"), chibi = body("chibi.glb", {{"build", "chibi"}});
    const Playback theirs(walk, "walk", frames), ours = played(chibi, walk);
    EXPECT_LT(worst_limb(ours, theirs), 10);
    const auto travel = [](const Playback& clip) { return clip.at(frames - 1, "hips").z - clip.at(0, "hips").z; };
    EXPECT_NEAR(travel(ours) / travel(theirs), ours.at(2, "thigh_l").y / theirs.at(2, "thigh_l").y, 0.05F);
    for (std::size_t k = 3; k < 6; ++k) EXPECT_LT(distance(ours.at(k, "foot_l"), ours.at(2, "foot_l")), 0.003F);
    succeeds({"animate", chibi, "--clip", walk, "-o", output});
    EXPECT_NEAR(travel({output, "walk", frames}), 0, 1e-3F);
}

TEST_F(Retargeting, MatchesNamelessBeastsByStructureInAnyUnit) {
    const std::string trot = clip_on(body("dog.glb", {}, "quadruped"), "trot"), foreign = scratch / "foreign.glb";
    edit(trot, foreign, [](Json& json) {
        for (Json& node : json["nodes"]) node.erase("name");
        const Json roots = json["scenes"][0]["nodes"];
        const int top = append(json, "nodes", {{"children", roots}, {"scale", {90, 90, 90}}});
        json["scenes"][0]["nodes"] = Json::array({top});
    });
    const Playback horse = played(body("horse.glb", {{"build", "horse"}}, "quadruped"), foreign);
    EXPECT_LT(worst_limb(horse, {trot, "trot", frames}), 10);
}

TEST_F(Retargeting, LaysACoiledSnakeAlongAStraightOnesPath) {
    const std::string slither = clip_on(body("straight.glb", {{"pose", "straight"}}, "serpentine"), "slither");
    const Playback ours = played(body("coiled.glb", {{"pose", "coiled"}}, "serpentine"), slither);
    const Vec3 line = ours.at(3, "head") - ours.at(3, "tail_9");
    EXPECT_LT(degrees_apart(line, ours.rig.forward), 15);
    EXPECT_GT(length(line), 1.5F) << "The coil is about one unit across";
    EXPECT_NEAR(std::ranges::min(ours.skin(), {}, &Vec3::y).y, 0, 0.01F);
    EXPECT_LT(std::ranges::max(ours.skin(), {}, &Vec3::y).y, 0.25F);
}

TEST_F(Retargeting, NeedsNoMeshAndNoStandingRestPose) {
    const std::string run = clip_on(t_posed, "run"), bare = scratch / "bare.glb", bent = scratch / "bent.glb";
    edit(run, bare, [](Json& json) {
        for (const char* key : {"meshes", "skins"}) json.erase(key);
        for (const char* key : {"mesh", "skin"}) visit(json, "nodes/*", [key](Json& node) { node.erase(key); });
    });
    edit(run, bent, [](Json& json) {
        for (Json& node : json["nodes"]) {
            if (std::set<std::string>{"spine_1", "foot_l", "shin_r"}.contains(text_member(node, "name")))
                node["rotation"] = {0.6, 0, 0, 0.8};
        }
    });
    const Playback plain = played(t_posed, run);
    for (const Playback& other : {played(t_posed, bare), played(t_posed, bent), played(bent, run)}) {
        for (const char* role : {"head", "toe_l", "hand_r"}) {
            EXPECT_LT(distance(other.at(5, role), plain.at(5, role)), 0.03F) << role;
        }
    }
}

TEST_F(Retargeting, TakesTheRestPoseFromTheMotionWhereTheFileHasNone) {
    const std::string walk = clip_on(t_posed, "walk"), bare = scratch / "bare.glb";
    const Playback plain = played(t_posed, walk);
    // Every bone runs along its joint's Y, so with no rotations all point up. Or the whole body rests on its back.
    for (const bool collinear : {true, false}) {
        edit(walk, bare, [&](Json& json) {
            for (const char* key : {"meshes", "skins"}) json.erase(key);
            for (Json& node : json["nodes"]) {
                for (const char* key : {"mesh", "skin"}) node.erase(key);
                if (collinear) node.erase("rotation");
                if (!collinear && text_member(node, "name") == "hips") node["rotation"] = {-0.7071, 0, 0, 0.7071};
            }
        });
        const Playback clip = played(t_posed, bare);
        EXPECT_LT(worst_limb(clip, plain), 10);
        for (const char* role : {"head", "toe_l", "hand_r"})
            EXPECT_LT(distance(clip.at(5, role), plain.at(5, role)), 0.05F) << role;
    }
}

TEST_F(Retargeting, TakesAVrmAnimationByItsHumanoidMap) {
    const std::string wave = clip_on(t_posed, "wave"), named = scratch / "named.glb", vrma = scratch / "greet.vrma";
    edit(wave, named, [](Json& json) {
        for (const char* key : {"meshes", "skins"}) json.erase(key);
        const std::vector<StandardBone>& bones = std::ranges::find(built_in_standards(), "vrm", &Standard::name)->bones;
        for (int index = 0; Json & node : json["nodes"]) {
            const auto bone = std::ranges::find(bones, text_member(node, "name"), &StandardBone::role);
            if (bone != bones.end())
                json["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"][bone->name]["node"] = index;
            for (const char* key : {"mesh", "skin", "name", "extras"}) node.erase(key);
            ++index;
        }
    });
    std::filesystem::rename(named, vrma);
    EXPECT_LT(worst_limb(played(t_posed, vrma), {wave, "wave", frames}), 10);
}

TEST_F(Retargeting, TakesABvhFileWhoseFrameCountIsOffByOne) {
    for (const char* count : {"Frames: 1", "Frames: 3"}) {
        std::string text = content_of(arm);
        text.replace(text.find("Frames: 2"), 9, count);
        succeeds({"animate", t_posed, "--clip", scratch.write("off.bvh", text), "--map", arm_map, "-o", output});
        EXPECT_FLOAT_EQ(Playback(output, "off", 2).seconds, 0.5F);
    }
}

TEST_F(Retargeting, CarriesMorphKeysByName) {
    Context context;
    const auto with_targets = [&](const std::string& file, const char* first, const char* second) {
        const Asset asset = read_asset(context, file, {});
        const Mesh mesh = flatten(context, asset);
        const std::vector<Vec3> offsets(mesh.points.size(), {0, 0.01F, 0});
        return with_morph_shapes(context, asset, mesh, std::vector<MorphShape>{{first, offsets}, {second, offsets}});
    };
    const Asset source = with_targets(clip_on(t_posed, "wave"), "smile", "Key 1");
    const Channel smile{stored_morphs(context, source).at(0).node,
                        Animated::morph_weights,
                        Interpolation::linear,
                        {0, 1},
                        {0, 1, 0.5F, 1}};
    write_asset(context, with_channels(context, source, {Clip{.channels = {smile}}}), scratch / "face.glb");
    write_asset(context, with_targets(t_posed, "Key 1", "smile"), scratch / "target.glb");
    succeeds({"animate", scratch / "target.glb", "--clip", scratch / "face.glb", "--speed", "2", "-o", output});
    const Channel carried = read_clips(context, read_asset(context, output, {})).at(0).channels.at(0);
    EXPECT_EQ(carried.values, (std::vector<float>{0, 0, 0, 0.5F}));
    EXPECT_NEAR(carried.times.back(), 0.5F, 0.01F);
}

TEST_F(Retargeting, TakesAFolderOfBvhFilesThroughAMap) {
    std::filesystem::create_directory(scratch / "moves");
    for (const char* name : {"moves/b.BVH", "moves/a.bvh", "moves/notes.txt"}) scratch.write(name, content_of(arm));
    succeeds({"animate", t_posed, "--clip", scratch / "moves", "--map", arm_map, "-o", output, "--report", report});
    EXPECT_TRUE(json_in(report)["clips"] == nlohmann::json({"a", "b"}));
    const Playback clip(output, "b", 2);
    EXPECT_FLOAT_EQ(clip.seconds, 0.5F);
    EXPECT_LT(degrees_apart(clip.bone(1, "upper_arm_l"), {0, -1, 0}), 1);
    EXPECT_LT(degrees_apart(clip.bone(1, "forearm_l"), {0, 0, 1}), 1);
}

TEST_F(Retargeting, RefusesDamagedBvhFilesAndMaps) {
    const std::string whole = content_of(arm);
    const auto refused = [&](const std::string& from, const std::string& to, const std::string& mention) {
        const std::string text = std::string(whole).replace(whole.find(from), from.size(), to);
        refuses({"animate", t_posed, "--clip", scratch.write("bad.bvh", text), "-o", output}, {"bad.bvh", mention});
    };
    refused("Frames: 2", "Frames: 4", "cut short");
    refused("Frames: 2", "Frames: 0", "line 30");
    refused("Xposition", "Wposition", "line 5");
    refused("OFFSET 20", "OFFSET nan", "line 8");
    refused("Time: 0.5", "Time: 0", "seconds");
    refused("MOTION", "}", "MOTION");
    const std::string map =
        scratch.write("map.json", R"({"format": "sinew-bone-map/1", "bones": {"one": "uper_arm_l"}})");
    refuses({"animate", t_posed, "--clip", arm, "--map", map, "-o", output}, {"map.json", "upper_arm_l"});
}

using LongMixamo = Retargeting;

TEST_F(LongMixamo, PlaysByNameInBlenderAndComesBackAsFbxAndBvh) {
    const std::string fbx = scratch / "take.fbx", bvh = scratch / "take.bvh";
    succeeds(
        {"rig", make("a.glb", {.traits = {{"pose", "a"}}}), "-o", output, "--names", "mixamo", "--rest-pose", "t"});
    const Outcome outcome =
        run_program({"blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python",
                     in_source("tests/peers/blender_mixamo.py"), "--", output, fbx, bvh});
    ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    RecordProperty("blender", outcome.out.substr(outcome.out.find("The worst"), 34));
    Vec3 forearm;
    std::istringstream(outcome.out.substr(outcome.out.find("forearm: ") + 9)) >> forearm.x >> forearm.y >> forearm.z;
    for (const std::string& file : {fbx, bvh}) {
        EXPECT_LT(degrees_apart(played(t_posed, file).bone(frames - 1, "forearm_l"), forearm), 1) << file;
    }
}

}  // namespace
}  // namespace sinew::test
