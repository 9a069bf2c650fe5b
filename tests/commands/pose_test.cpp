#include <random>

#include "tests/commands/playback.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {
namespace {

class PoseCommand : public Workbench {
protected:
    std::string pose_file(const nlohmann::json& keys, bool limits = true) const {
        const nlohmann::json file{{"format", "sinew-pose/1"}, {"keys", keys}, {"limits", limits}};
        return scratch.write("test.json", file.dump());
    }

    Playback posed(const char* key, bool limits = true) const {
        succeeds({"pose", known, pose_file(nlohmann::json::array({nlohmann::json::parse(key)}), limits), "-o", output,
                  "--report", report});
        return {output, "test", 1};
    }

    std::string known = make("known.glb", small, datasets::Skin::known);
};

TEST_F(PoseCommand, ReadsTheFirstFormat) {
    succeeds({"pose", known, in_source("tests/commands/samples/pose-1.json"), "-o", output});
    const Playback kick(output, "kick", 2);
    EXPECT_FLOAT_EQ(kick.seconds, 0.5F);
    EXPECT_LT(distance(kick.at(1, "foot_l"), kick.at(0, "foot_l") + Vec3{0, 0.15F, 0.1F}), 1e-3F);
    EXPECT_LT(distance(kick.at(1, "foot_r"), kick.at(0, "foot_r")), 1e-3F);
    EXPECT_NEAR(kick.at(1, "hips").y, kick.at(0, "hips").y - 0.03F, 1e-4F);
    const Vec3 sight = Vec3{1, 0.9F, 2} - kick.at(1, "head");
    EXPECT_LT(degrees_apart(map_vector(kick.motion(1, "head"), {0, 0, 1}), sight), 1);
}

TEST_F(PoseCommand, ALegReachesAnyNearTargetWithItsKneeToThePole) {
    constexpr std::size_t count = 30;
    std::mt19937 generator(7);
    const auto any = [&] { return static_cast<float>(generator() % 2001) / 1000 - 1; };
    const Vec3 hip = posed("{}").at(0, "thigh_l");
    nlohmann::json keys;
    std::vector<std::pair<Vec3, Vec3>> goals;
    for (std::size_t k = 0; k < count; ++k) {
        const Vec3 line = normalized({any(), any() - 1.1F, any()}), target = hip + line * (0.27F + 0.08F * any());
        const Vec3 pole = hip + normalized(cross(line, {any(), any(), any()}));
        goals.emplace_back(target, pole - hip);
        keys[k]["time"] = k;
        keys[k]["targets"]["leg_l"] = {{"position", {target.x, target.y, target.z}},
                                       {"pole", {pole.x, pole.y, pole.z}}};
    }
    succeeds({"pose", known, pose_file(keys), "-o", output, "--fps", "1"});
    const Playback clip(output, "test", count);
    for (std::size_t k = 0; k < count; ++k) {
        const auto& [target, toward] = goals[k];
        const Vec3 knee = clip.at(k, "shin_l");
        EXPECT_LT(distance(clip.at(k, "foot_l"), target), 1e-3F) << k;
        EXPECT_LT(degrees_apart(knee - nearest_on_segment(knee, hip, target), toward), 5) << k;
    }
}

TEST_F(PoseCommand, BlendsBetweenFkAndIk) {
    const Vec3 rest = posed("{}").bone(0, "thigh_l");
    const auto swing = [&](const char* key) { return degrees_apart(posed(key).bone(0, "thigh_l"), rest); };
    const float whole = swing(R"({"targets": {"leg_l": {"offset": [0, 0.2, 0]}}})");
    EXPECT_GT(whole, 30);
    EXPECT_NEAR(swing(R"({"targets": {"leg_l": {"offset": [0, 0.2, 0], "blend": 0.5}}})"), whole / 2, 1);
    EXPECT_LT(swing(R"({"targets": {"leg_l": {"offset": [0, 0.2, 0], "blend": 0}}})"), 0.1F);
}

TEST_F(PoseCommand, StopsAKneeFromBendingBackwardUnlessToldNotTo) {
    const char* const backward = R"({"angles": {"shin_l": {"bend": -60}}})";
    const Playback held = posed(backward);
    EXPECT_LT(degrees_apart(held.bone(0, "shin_l"), held.bone(0, "thigh_l")), 5);
    EXPECT_NE(content_of(report).find("shin_l stops at its limit"), std::string::npos);
    const Playback free = posed(backward, false);
    EXPECT_GT(degrees_apart(free.bone(0, "shin_l"), free.bone(0, "thigh_l")), 45);
}

TEST_F(PoseCommand, ATailReachesItsTargetOrSaysThatItCannot) {
    known = make("beast.glb", {.plan = "quadruped", .triangles = 2'000}, datasets::Skin::known);
    const Playback wagged = posed(R"({"targets": {"tail": {"offset": [0.08, 0, 0.04]}}})");
    const int last = wagged.rig.chain(BodyPart::tail).back();
    const Vec3 tip = wagged.rig.axes[last].end;
    EXPECT_LT(distance(map_point(wagged.motions[last], tip), tip + Vec3{0.08F, 0, 0.04F}), 2e-3F);
    EXPECT_TRUE(json_in(report)["warnings"].empty());
    posed(R"({"targets": {"tail": {"offset": [0, 0, -3]}}})");
    EXPECT_NE(content_of(report).find("tail cannot reach"), std::string::npos);
}

TEST_F(PoseCommand, RefusesSlipsInTheFile) {
    const auto refused = [&](const char* keys, const std::vector<std::string>& mentions) {
        refuses({"pose", known, pose_file(nlohmann::json::parse(keys)), "-o", output}, mentions);
    };
    refused(R"([{"targets": {"leg_ll": {}}}])", {"test.json", "leg_l\"?"});
    refused(R"([{"angles": {"forarm_l": {"bend": 3}}}])", {"forearm_l"});
    refused(R"([{"angles": {"head": {"bend": "3"}}}])", {"bend", "number"});
    refused(R"([{"targets": {"head": {"pole": [0, 0, 0]}}}])", {"pole"});
    refused(R"([{"time": 1}, {"time": 1}])", {"key 2"});
    refused("[]", {"keys"});
}

}  // namespace
}  // namespace sinew::test
