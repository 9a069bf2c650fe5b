#include <set>

#include <sstream>

#include "io/gltf/skin/rig_notes.hpp"
#include "tests/commands/playback.hpp"
#include "tests/commands/workbench.hpp"
#include "tests/support/peers.hpp"

namespace sinew::test {
namespace {

class AnimateCommand : public Workbench {
protected:
    /// Every clip that the model lists must move and keep above the floor, and all but a few must end as they begin.
    void plays_every_clip(const std::string& rigged, const std::string& listed) const {
        const Outcome list = run_sinew({"animate", rigged, "--list"});
        std::string names = list.out;
        std::ranges::replace(names, '\n', ',');
        ASSERT_EQ(names, listed + ",") << list.err;
        succeeds({"animate", rigged, "--clip", "game", "-o", output, "--report", report});
        const auto one_shots = json_in(report)["one_shots"].get<std::set<std::string>>();
        std::istringstream lines(list.out);
        for (std::string name; lines >> name;) {
            SCOPED_TRACE(name);
            const Playback clip(output, name, 8);
            const std::vector<Vec3> skin = clip.skin();
            const std::size_t count = clip.mesh.points.size();
            float gap = 0, travel = 0, deepest = 1, hover = 0, least = 1;
            for (std::size_t frame = 0; frame < clip.frames; ++frame) {
                for (std::size_t k = 0; k < count; k += 3) {
                    const float moved = distance(skin[frame * count + k], skin[k]);
                    travel = std::max(travel, moved);
                    if (frame + 1 == clip.frames) gap = std::max(gap, moved);
                }
                least = std::ranges::min(std::span(skin).subspan(frame * count, count), {}, &Vec3::y).y;
                deepest = std::min(deepest, least);
                hover = std::max(hover, least);
            }
            const bool ends_elsewhere = name == "death" || name == "take_off" || name == "land";
            const bool once = ends_elsewhere || name == "attack" || name == "hit" || name == "jump";
            EXPECT_EQ(one_shots.contains(name), once);
            EXPECT_EQ(clip.loops, !once);
            EXPECT_EQ(gap > 1e-4F, ends_elsewhere) << gap;
            EXPECT_GT(travel, name == "idle" || name == "glide" ? 0.005F : 0.03F);
            EXPECT_GT(deepest, -0.01F);
            EXPECT_TRUE(name != "walk" || hover < 0.01F) << hover;
            EXPECT_TRUE(name != "death" || least < 0.01F) << least;
        }
    }

    std::string known = make("known.glb", small, datasets::Skin::known);
};

TEST_F(AnimateCommand, GivesEachPlanItsClips) {
    const std::map<std::string, std::string> clips = {{"biped", "idle,walk,run,jump,wave,turn"},
                                                      {"quadruped", "idle,walk,trot,run,jump,turn"},
                                                      {"hexapod", "idle,walk,run,jump,turn"},
                                                      {"octopod", "idle,walk,run,jump,turn"},
                                                      {"avian", "idle,walk,run,jump,turn,fly,glide,take_off,land"},
                                                      {"serpentine", "idle,slither,turn"},
                                                      {"aquatic", "idle,swim,turn"}};
    for (const auto& [plan, names] : clips) {
        SCOPED_TRACE(plan);
        plays_every_clip(make("body.glb", {.plan = plan, .triangles = 2'000}, datasets::Skin::known),
                         names + ",attack,hit,death");
    }
}

TEST_F(AnimateCommand, MovesABodyThatLacksItsPlansLimbs) {
    const std::string rock = make("rock.glb", {.plan = "none", .triangles = 1'000, .traits = {{"kind", "rock"}}});
    for (const auto& [plan, clips] : {std::pair("biped", "walk,wave,jump,turn"),
                                      {"avian", "fly,walk"},
                                      {"octopod", "walk"},
                                      {"quadruped", "run"},
                                      {"serpentine", "slither"},
                                      {"aquatic", "swim"},
                                      {"other", "idle"}}) {
        succeeds({"rig", rock, "-o", output, "--force", "--plan", plan, "--clips", clips + std::string(",game"),
                  "--report", report});
        const Playback clip(output, json_in(report)["clips"][0], 4);
        const std::vector<Vec3> skin = clip.skin();
        EXPECT_GT(distance(skin[0], skin[clip.mesh.points.size()]), 1e-4F) << plan;
    }
}

TEST_F(AnimateCommand, GivesFlightToWhateverHasWingsAndJoinsItToTheGround) {
    const datasets::Recipe wasp{.plan = "hexapod", .triangles = 2'000, .traits = {{"wings", "yes"}}};
    succeeds(
        {"animate", make("wasp.glb", wasp, datasets::Skin::known), "--clip", "take_off,fly,land,hit", "-o", output});
    const Playback take_off(output, "take_off", 2), fly(output, "fly", 2), land(output, "land", 2),
        hit(output, "hit", 2);
    for (const char* role : {"head", "leg_1_2_l"}) {
        EXPECT_LT(distance(take_off.at(1, role), fly.at(0, role)), 1e-4F) << role;
        EXPECT_LT(distance(land.at(0, role), fly.at(0, role)), 1e-4F) << role;
        EXPECT_LT(distance(land.at(1, role), hit.at(0, role)), 0.01F) << role;
    }
    EXPECT_GT(fly.at(0, "hips").y, take_off.at(0, "hips").y + 0.05F);
}

TEST_F(AnimateCommand, FoldsSpreadWingsToWalk) {
    const datasets::Recipe bird{.plan = "avian", .triangles = 2'000, .traits = {{"wings", "spread"}}};
    succeeds({"animate", make("bird.glb", bird, datasets::Skin::known), "--clip", "walk", "-o", output});
    const Playback walk(output, "walk", 2);
    EXPECT_LT(std::ranges::max(walk.skin(), {}, &Vec3::x).x, 0.5F * std::ranges::max(walk.mesh.points, {}, &Vec3::x).x);
}

TEST_F(AnimateCommand, PunchesAheadAndDiesLyingDown) {
    succeeds({"animate", known, "--clip", "attack,death", "-o", output});
    const Playback attack(output, "attack", 3), death(output, "death", 2);
    EXPECT_LT(degrees_apart(attack.bone(1, "forearm_r"), {0, 0, 1}), 25);
    EXPECT_LT(distance(attack.at(1, "toe_l"), attack.at(0, "toe_l")), 0.003F);
    for (const char* role : {"head", "hips", "hand_l", "foot_r"}) EXPECT_LT(death.at(1, role).y, 0.13F) << role;
}

TEST_F(AnimateCommand, SwingsAHeldSwordFromBehindToAhead) {
    succeeds({"rig", make("armed.glb", {.triangles = 4'000, .traits = {{"sword", "yes"}}}), "-o", output, "--clips",
              "attack"});
    const Playback attack(output, "attack", 7);
    const std::vector<Vec3> skin = attack.skin();
    const auto frame = [&](std::size_t k) {
        return std::span(skin).subspan(k * attack.mesh.points.size(), attack.mesh.points.size());
    };
    const auto tip = std::ranges::max_element(frame(3), {}, &Vec3::z) - frame(3).begin();
    EXPECT_GT(frame(3)[tip].z, attack.at(3, "head").z + 0.5F);
    EXPECT_LT(frame(2)[tip].z, attack.at(2, "head").z);
    EXPECT_GT(frame(2)[tip].y, attack.at(2, "head").y);
}

TEST_F(AnimateCommand, WalksAHorseOnStraightLegsAtAPaceThatSuitsItsSize) {
    const datasets::Recipe recipe{.plan = "quadruped", .triangles = 2'000, .traits = {{"build", "horse"}}};
    const std::string horse = make("horse.glb", recipe, datasets::Skin::known);
    succeeds({"animate", horse, "--clip", "walk", "-o", output, "--height", "0.8"});
    const float foal = Playback(output, "walk", 2).seconds;
    succeeds({"animate", horse, "--clip", "walk", "-o", output, "--height", "3.2"});
    const Playback walk(output, "walk", 16);
    EXPECT_NEAR(walk.seconds / foal, 2, 0.15F) << "The root of the ratio of their sizes";
    for (const char* role : {"upper_arm_l", "thigh_l"}) {
        float sum = 0;
        for (std::size_t frame = 0; frame < walk.frames; ++frame) sum += walk.at(frame, role).y;
        EXPECT_GT(sum / 16, 0.96F * walk.rig.position(walk.rig.find(parse_role(role))).y) << role;
    }
}

TEST_F(AnimateCommand, PlantsTheFeetOfAWalkThatTravels) {
    succeeds({"animate", known, "--clip", "walk", "-o", output, "--root-motion", "--fps", "60", "--speed", "0.5"});
    const Playback walk(output, "walk", 41);
    EXPECT_NEAR(walk.seconds, 2.14F, 0.02F);
    EXPECT_GT(walk.at(40, "hips").z - walk.at(0, "hips").z, 0.4F);
    for (std::size_t frame = 6; frame < 22; ++frame) {
        EXPECT_LT(distance(walk.at(frame, "toe_l"), walk.at(5, "toe_l")), 0.003F) << frame;
    }
    EXPECT_GT(walk.at(0, "hand_r").z, walk.at(0, "hand_l").z + 0.1F) << "Each arm swings against its own leg";
}

TEST_F(AnimateCommand, IdlesWithTheArmsDownFromAnyPose) {
    for (const char* pose : {"t", "a"}) {
        const datasets::Recipe recipe{.triangles = 2'000, .traits = {{"pose", pose}, {"arms", "raised"}}};
        succeeds({"animate", make("posed.glb", recipe, datasets::Skin::known), "--clip", "idle", "-o", output});
        const Playback idle(output, "idle", 2);
        for (const char* role : {"upper_arm_l", "upper_arm_r", "forearm_l", "forearm_r"}) {
            EXPECT_LT(degrees_apart(idle.bone(0, role), {0, -1, 0}), 28) << pose << ' ' << role;
        }
    }
}

TEST_F(AnimateCommand, RefusesWhatDoesNotFit) {
    refuses({"animate", known, "--clip", "fly", "-o", output}, {"known.glb", "idle, walk, run, jump, wave, turn"});
    refuses({"animate", input, "--clip", "walk", "-o", output}, {"in.glb", "no skin"});
    refuses({"animate", known, "-o", output}, {"--clip"});
    refuses({"animate", known, "--clip", "walk"}, {"-o"});
    refuses({"animate", known, "--clip", input, "-o", output}, {"in.glb", "no clip"});
    refuses({"animate", known, "--clip", "walk", "--take", "x", "-o", output}, {"\"x\""});
}

TEST_F(AnimateCommand, RigAddsClipsAndControlsThatCarryNoWeight) {
    succeeds({"rig", input, "-o", output, "--clips", "idle,walk", "--controls", "--report", report});
    EXPECT_TRUE(json_in(report)["clips"] == nlohmann::json({"idle", "walk"}));
    for (const Joint& joint : check_rig(output, input).skeleton.joints) EXPECT_FALSE(joint.name.ends_with("_target"));
    EXPECT_NE(content_of(output).find("\"leg_l_pole\""), std::string::npos);
    const std::string again = scratch / "again.glb";
    succeeds({"rig", output, "-o", again, "--replace"});
    EXPECT_EQ(content_of(again).find("leg_l_pole"), std::string::npos);
    check_valid_gltf({output, again});
}

TEST_F(AnimateCommand, KeysTheCorrectivesOfARigThatHasThem) {
    succeeds({"rig", input, "-o", output, "--repair", "twist,helpers,correctives", "--clips", "run"});
    Context context;
    const Asset asset = read_asset(context, output, {});
    ASSERT_FALSE(stored_notes(context, asset).correctives.empty());
    const std::vector<Channel> channels = read_clips(context, asset).at(0).channels;
    const auto morphs = std::ranges::find(channels, Animated::morph_weights, &Channel::property);
    ASSERT_TRUE(morphs != channels.end());
    EXPECT_GT(std::ranges::max(morphs->values), 0.3F);
}

TEST_F(AnimateCommand, UnrealsRootTravelsOnTheFloorAndItsIkBonesFollowTheFeet) {
    succeeds({"rig", input, "-o", output, "--names", "unreal", "--clips", "walk", "--root-motion"});
    const Playback walk(output, "walk", 2);
    const auto at_end = [&](const char* name) {
        const std::vector<Joint>& joints = walk.rig.skeleton.joints;
        const std::size_t joint = std::ranges::find(joints, name, &Joint::name) - joints.begin();
        return map_point(walk.motions.at(joints.size() + joint), joints.at(joint).position);
    };
    EXPECT_GT(at_end("root").z, 0.4F);
    EXPECT_NEAR(at_end("root").y, 0, 1e-3F);
    EXPECT_LT(distance(at_end("ik_foot_l"), at_end("foot_l")), 1e-3F);
}

using LongAddOn = Workbench;

TEST_F(LongAddOn, RigsTheSelectionAndTheLegFollowsItsTarget) {
    succeeds({"rig", make("beast.glb", {.plan = "quadruped", .triangles = 3'000}), "-o", output, "--controls"});
    const Outcome outcome =
        run_program({"blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python",
                     in_source("tests/peers/blender_addon.py"), "--", in_build("sinew"), input, output});
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST_F(LongAddOn, ItsControlsPoseTheSkinAsSinewDoes) {
    succeeds({"rig", input, "-o", output, "--profile", "film", "--fingers", "5"});
    const std::string posed = scratch / "posed.glb";
    succeeds({"pose", output, in_source("tests/peers/controls_pose.json"), "-o", posed});
    const Outcome outcome =
        run_program({"blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python",
                     in_source("tests/peers/blender_controls.py"), "--", output, posed});
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

}  // namespace
}  // namespace sinew::test
