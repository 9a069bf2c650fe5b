#include "core/rotation.hpp"
#include "kernels/disjoint_sets.hpp"
#include "rig/naming/standard.hpp"
#include "rig/role.hpp"
#include "tests/commands/workbench.hpp"

namespace sinew::test {

class Control : public Workbench {
protected:
    /// The mesh must stay as it was.
    StoredRig rigged(std::vector<std::string> words, const std::string& model = {}) const {
        const std::string source = model.empty() ? input : model;
        words.insert(words.begin(), {"rig", source, "-o", output});
        succeeds(words);
        return check_rig(output, source);
    }

    void rig_refuses(std::vector<std::string> words, const std::vector<std::string>& mentions) const {
        words.insert(words.begin(), {"rig", input, "-o", output});
        refuses(words, mentions);
    }

    static int place_of(const StoredRig& rig, const std::string& name) {
        const auto found = std::ranges::find(rig.skeleton.joints, name, &Joint::name);
        return found == rig.skeleton.joints.end() ? -1 : static_cast<int>(found - rig.skeleton.joints.begin());
    }
    static const Joint& joint(const StoredRig& rig, const std::string& name) {
        return rig.skeleton.joints.at(place_of(rig, name));
    }
    static float weight_on(const StoredRig& rig, std::size_t point, const std::string& start_of_name) {
        float sum = 0;
        for (std::size_t slot = point * rig.weights.influences; slot < (point + 1) * rig.weights.influences; ++slot) {
            if (rig.skeleton.joints[rig.weights.joints[slot]].name.starts_with(start_of_name))
                sum += rig.weights.values[slot];
        }
        return sum;
    }
    static std::string sample(const std::string& name) { return in_source("tests/commands/samples/" + name); }
};

TEST_F(Control, EveryRequiredBoneOfEveryStandardMovesSkin) {
    const std::string coarse = make("coarse.glb", {.triangles = 1'000, .traits = {{"build", "chibi"}}});
    for (const Standard& standard : built_in_standards()) {
        const StoredRig rig = rigged({"--names", standard.name, "--plan", "biped"}, coarse);
        std::vector<float> strongest(rig.skeleton.joints.size());
        for (std::size_t slot = 0; slot < rig.weights.values.size(); ++slot) {
            strongest[rig.weights.joints[slot]] =
                std::max(strongest[rig.weights.joints[slot]], rig.weights.values[slot]);
        }
        for (const StandardBone& bone : standard.bones) {
            if (bone.required) {
                EXPECT_GE(strongest.at(place_of(rig, bone.name)), 0.09F) << standard.name << ' ' << bone.name;
            }
        }
    }
}

TEST_F(Control, FollowsAStudiosMap) {
    const StoredRig rig = rigged({"--names", sample("names-1.json")});
    EXPECT_EQ(joint(rig, "Pelvis").parent, place_of(rig, "World"));
    EXPECT_EQ(joint(rig, "L_Grip").parent, place_of(rig, "L_Wrist"));
    EXPECT_FALSE(joint(rig, "L_Grip").deforms);
    const Joint &elbow = joint(rig, "L_Elbow"), &wrist = joint(rig, "L_Wrist");
    EXPECT_GT(dot(rotate(elbow.orientation, {1, 0, 0}), normalized(wrist.position - elbow.position)), 0.99F);
    EXPECT_GE(place_of(rig, "shin_r"), 0) << "A joint that the map does not name keeps its role";
}

TEST_F(Control, PinsAJointWithItsMirrorImageAndSpacesItsNeighbours) {
    const StoredRig plain = rigged({"--names", "unreal"});
    const StoredRig rig = rigged({"--names", "unreal", "--landmarks", sample("landmarks-1.json")});
    EXPECT_LT(distance(joint(rig, "hand_l").position, {0.35F, 0.8F, 0}), 1e-5F);
    EXPECT_LT(distance(joint(rig, "hand_r").position, {-0.35F, 0.8F, 0}), 0.005F);
    EXPECT_LT(distance(joint(rig, "ik_hand_l").position, {0.35F, 0.8F, 0}), 1e-5F);
    const auto shift = [&](const char* name) {
        return distance(joint(rig, name).position, joint(plain, name).position);
    };
    EXPECT_NEAR(shift("lowerarm_l"), shift("hand_l") / 2, shift("hand_l") / 4);
    EXPECT_LT(shift("upperarm_l") + shift("calf_l"), 1e-5F);
}

TEST_F(Control, TakesAnEditedSkeletonFileAsLandmarks) {
    const StoredRig plain = rigged({"--save-skeleton", scratch / "saved.json"});
    nlohmann::json saved = json_in(scratch / "saved.json");
    saved["joints"][place_of(plain, "shin_l")]["position"][1] = 0.2;
    const StoredRig rig = rigged({"--landmarks", scratch.write("edited.json", saved.dump())});
    for (const Joint& before : plain.skeleton.joints) {
        const Vec3 wanted{before.position.x, before.name == "shin_l" ? 0.2F : before.position.y, before.position.z};
        EXPECT_LT(distance(joint(rig, before.name).position, wanted), 1e-5F) << before.name;
    }
}

TEST_F(Control, FitsAStudiosSkeletonToAnotherBody) {
    const std::string studio = scratch / "studio.glb";
    succeeds({"rig", input, "-o", studio, "--names", "unreal", "--fingers", "5"});
    const StoredRig donor = check_rig(studio);
    datasets::Creature other =
        datasets::make_creature({.triangles = 3'000, .traits = {{"pose", "a"}, {"build", "stocky"}}});
    for (Vec3& point : other.mesh.points) point = Vec3{point.z, point.y, -point.x} * 100;
    write_glb(other, scratch / "other.glb");

    const StoredRig named = rigged({"--names", "unreal"}, scratch / "other.glb");
    const StoredRig rig = rigged({"--skeleton", studio}, scratch / "other.glb");
    ASSERT_EQ(rig.skeleton.joints.size(), donor.skeleton.joints.size());
    for (const Joint& given : donor.skeleton.joints) EXPECT_EQ(joint(rig, given.name).parent, given.parent);
    for (const char* name : {"root", "pelvis", "spine_02", "lowerarm_r", "calf_l", "ball_r", "ik_foot_l"}) {
        EXPECT_LT(distance(joint(rig, name).position, joint(named, name).position), 0.1F) << name;
        for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}}) {
            EXPECT_GT(dot(rotate(joint(rig, name).orientation, axis), rotate(joint(named, name).orientation, axis)),
                      0.99F)
                << name;
        }
    }
    EXPECT_LT(distance(joint(rig, "index_03_l").position, joint(rig, "hand_l").position), 20);

    const Outcome armless = run_sinew({"rig", make("one.glb", {.triangles = 3'000, .traits = {{"arms", "missing"}}}),
                                       "-o", output, "--skeleton", studio});
    EXPECT_NE(armless.err.find("no limb for the skeleton's joint \"upperarm_r\""), std::string::npos) << armless.err;
}

TEST_F(Control, KeepsToALimitOnJointsAndStaysSymmetric) {
    const StoredRig rig = rigged({"--fingers", "5", "--max-joints", "16"});
    EXPECT_LE(rig.skeleton.joints.size(), 16);
    EXPECT_GE(rig.skeleton.joints.size(), 15);
    for (const char* name : {"head", "forearm_l", "hand_r", "shin_l", "foot_r"})
        EXPECT_GE(place_of(rig, name), 0) << name;
    for (const Joint& kept : rig.skeleton.joints)
        EXPECT_GE(place_of(rig, role_of(kept).mirrored().text()), 0) << kept.name;
}

TEST_F(Control, ALimitCostsABeastItsFlanksBeforeItsSpine) {
    const std::string beast = make("beast.glb", {.plan = "quadruped", .triangles = 3'000});
    const StoredRig rig = rigged({"--max-joints", "18"}, beast);
    for (const char* name : {"spine_1", "head", "hand_l", "foot_r"}) EXPECT_GE(place_of(rig, name), 0) << name;
    for (const char* name : {"pelvis_l", "belly", "ribs"}) EXPECT_EQ(place_of(rig, name), -1) << name;
    EXPECT_EQ(place_of(rigged({"--leave-out", "leg_l"}, beast), "pelvis_l"), -1);
}

TEST_F(Control, AHandWithOnlyAThumbKeepsItsArmUnderALimit) {
    const StoredRig rig = rigged({"--fingers", "2", "--leave-out", "middle", "--max-joints", "20"});
    for (const char* name : {"upper_arm_l", "forearm_l", "hand_l"}) EXPECT_GE(place_of(rig, name), 0) << name;
}

TEST_F(Control, BindsAgainInTheNewRestPoseAndKeepsRigidPartsWhereTheyWereNamed) {
    const std::string down = make("down.glb", {.triangles = 3'000, .traits = {{"pose", "down"}}});
    const std::string again = scratch / "again.glb", saved = scratch / "saved.json";
    succeeds({"rig", down, "-o", output, "--rest-pose", "t", "--save-skeleton", saved});
    succeeds({"bind", output, "-o", again, "--skeleton", saved, "--replace"});
    const StoredRig posed = check_rig(output), bound = check_rig(again);
    float change = 0;
    for (std::size_t point = 0; point < posed.mesh.points.size(); ++point) {
        change += std::abs(weight_on(posed, point, "upper_arm") - weight_on(bound, point, "upper_arm"));
    }
    EXPECT_LT(change / static_cast<float>(posed.mesh.points.size()), 0.002F);

    const StoredRig plain = rigged({}, down);
    const Vec3 elbow = joint(plain, "forearm_l").position;
    const std::string part =
        "sphere:" + std::to_string(elbow.x) + "," + std::to_string(elbow.y) + "," + std::to_string(elbow.z) + ",0.04";
    succeeds({"rig", down, "-o", output, "--rest-pose", "t", "--names", "unreal", "--rigid", part + "=forearm_l"});
    const StoredRig rig = check_rig(output);
    int held = 0;
    for (std::size_t point = 0; point < rig.mesh.points.size(); ++point) {
        if (distance(plain.mesh.points[point], elbow) > 0.039F) continue;
        EXPECT_EQ(weight_on(rig, point, "lowerarm_l"), 1);
        ++held;
    }
    EXPECT_GT(held, 3);
}

TEST_F(Control, LeavesALimbOut) {
    const StoredRig rig =
        rigged({"--fingers", "5", "--leave-out", "arm_l", "--leave-out", "fingers", "--leave-out", "wings"});
    for (const char* name : {"clavicle_l", "hand_l", "index_1_r"}) EXPECT_EQ(place_of(rig, name), -1) << name;
    EXPECT_GE(place_of(rig, "hand_r"), 0);
}

TEST_F(Control, GivesACapeAChainThatMovesNothingElse) {
    datasets::Creature caped = make_creature(small);
    const std::size_t body = caped.mesh.points.size();
    for (std::uint32_t row = 0; row <= 10; ++row) {
        const auto first = static_cast<std::uint32_t>(caped.mesh.points.size());
        const float down = 0.05F * static_cast<float>(row);
        for (const float x : {-0.08F, 0.08F}) caped.mesh.points.push_back({x, 0.8F - down, -0.07F - 0.2F * down});
        if (row > 0)
            caped.mesh.triangles.insert(caped.mesh.triangles.end(),
                                        {{first - 2, first - 1, first}, {first - 1, first + 1, first}});
    }
    caped.normals.resize(caped.mesh.points.size(), {0, 0, -1});
    caped.colours.resize(caped.mesh.points.size());
    write_glb(caped, scratch / "caped.glb");

    const StoredRig rig = rigged({"--chain", "shell:0.08,0.3,-0.17=4", "--plan", "biped"}, scratch / "caped.glb");
    EXPECT_EQ(place_of(rig, "chain_1_5"), -1);
    EXPECT_TRUE(rig.skeleton.joints[joint(rig, "chain_1_1").parent].role.starts_with("spine"));
    EXPECT_LT(distance(joint(rig, "chain_1_1").position, {0, 0.8F, -0.07F}), 0.05F);
    EXPECT_LT(distance(joint(rig, "chain_1_3").position, {0, 0.55F, -0.12F}), 0.05F);
    for (std::size_t point = 0; point < body + 2; ++point) ASSERT_EQ(weight_on(rig, point, "chain"), 0) << point;
    EXPECT_GT(weight_on(rig, rig.mesh.points.size() - 1, "chain_1_4"), 0.99F);
}

TEST_F(Control, MovesArmsDownToATPose) {
    const std::string down = make("down.glb", {.triangles = 3'000, .traits = {{"pose", "down"}}});
    succeeds({"rig", down, "-o", output, "--rest-pose", "t", "--names", "vrm"});
    const StoredRig rig = check_rig(output);
    for (const Joint& bone : rig.skeleton.joints) {
        if (bone.role.starts_with("upper_arm") || bone.role.starts_with("forearm") || bone.role.starts_with("hand")) {
            EXPECT_GT(std::abs(bone.orientation.w), 0.9999F) << bone.name;
        }
    }
    // The same body, made in a T pose.
    const auto span = [](const Mesh& mesh) { return std::ranges::max(mesh.points, {}, &Vec3::x); };
    EXPECT_LT(distance(span(rig.mesh), span(make_creature(small).mesh)), 0.05F);
}

TEST_F(Control, StandsALeaningFigureUpInTheRestPose) {
    datasets::Creature person = datasets::make_creature({.triangles = 3'000, .traits = {{"pose", "a"}}});
    for (Vec3& point : person.mesh.points) {
        const float bend = radians(20) * std::clamp((point.y - 0.5F) / 0.15F, 0.0F, 1.0F);
        point = map_point(rotation_about_point(rotation_about({0, 0, 1}, bend), {0, 0.55F, 0}), point);
    }
    write_glb(person, scratch / "leaning.glb");
    succeeds({"rig", scratch / "leaning.glb", "-o", output, "--rest-pose", "t"});
    const StoredRig rig = check_rig(output);
    EXPECT_NEAR(joint(rig, "neck_1").position.x, joint(rig, "hips").position.x, 0.03F);
    EXPECT_NEAR(joint(rig, "hand_l").position.y, joint(rig, "hand_r").position.y, 0.03F);
}

TEST_F(Control, CutsFusedLimbsFreeAndLeavesTheMeshClosed) {
    const std::string fused =
        make("fused.glb", {.triangles = 6'000, .traits = {{"fused", "yes"}, {"stance", "0.012"}}});
    // Whether skin leads from one knee to the other without going up to the crotch or down to the feet.
    const auto tied = [](const StoredRig& rig) {
        const std::vector<Vec3>& points = rig.mesh.points;
        DisjointSets skin(points.size());
        for (const Triangle& t : rig.mesh.triangles) {
            if (points[t.a].y < 0.15F || points[t.a].y > 0.39F) continue;
            skin.join(t.a, t.b);
            skin.join(t.a, t.c);
        }
        const auto knee = [&](float x) {
            return skin.root(std::ranges::min_element(points, {}, [x](Vec3 p) { return distance(p, {x, 0.27F, 0}); }) -
                             points.begin());
        };
        return knee(0.07F) == knee(-0.07F);
    };
    EXPECT_TRUE(tied(rigged({}, fused)));
    succeeds({"rig", fused, "-o", output, "--separate"});
    const StoredRig rig = check_rig(output);
    EXPECT_FALSE(tied(rig));

    for (std::size_t point = 0; point < rig.mesh.points.size(); ++point) {
        const Vec3 p = rig.mesh.points[point];
        if (p.y < 0.36F && p.x > 0.01F) {
            ASSERT_LT(weight_on(rig, point, "thigh_r"), 0.005F) << point;
        }
    }

    // Closed and wound alike: each edge is run once in each direction.
    using Place = std::tuple<long, long, long>;
    std::map<std::pair<Place, Place>, int> runs;
    const auto place = [&](std::uint32_t k) {
        const Vec3 p = rig.mesh.points[k] * 1e5F;
        return Place{std::lround(p.x), std::lround(p.y), std::lround(p.z)};
    };
    for (const Triangle& t : rig.mesh.triangles) {
        for (const auto& [a, b] : {std::pair(t.a, t.b), std::pair(t.b, t.c), std::pair(t.c, t.a)}) {
            if (place(a) != place(b)) runs[std::minmax({place(a), place(b)})] += place(a) < place(b) ? 1 : -1;
        }
    }
    EXPECT_EQ(std::ranges::count_if(runs, [](const auto& run) { return run.second != 0; }), 0);
    const Outcome again = run_sinew({"check", output, "--json"});
    EXPECT_EQ(again.out.find("separate_parts"), std::string::npos) << "A limb was cut off";
}

TEST_F(Control, ABriefDoesWhatItsFlagsDoAndFlagsOverrideIt) {
    rigged({"--plan", "biped", "--up", "+y", "--forward", "+z", "--fingers", "2", "--names", "unreal", "--landmarks",
            sample("landmarks-1.json"), "--max-joints", "36", "--leave-out", "tail", "--separate", "--rigid",
            "sphere:0,0.95,0,0.1=head"});
    const std::string by_flags = content_of(output);
    rigged({"--brief", sample("brief-1.json")});
    EXPECT_TRUE(content_of(output) == by_flags);
    EXPECT_EQ(place_of(rigged({"--fingers", "0", "--brief", sample("brief-1.json")}), "thumb_01_l"), -1);
}

TEST_F(Control, RefusesWithTheNearestValidWord) {
    const auto file = [&](const std::string& format, const std::string& rest) {
        return scratch.write("file.json", R"({"format": "sinew-)" + format + R"(/1", )" + rest + "}");
    };
    rig_refuses({"--names", "mixmao"}, {"\"mixamo\""});
    rig_refuses({"--leave-out", "tial"}, {"\"tail\""});
    rig_refuses({"--leave-out", "left_arm"}, {"arm_l"});
    rig_refuses({"--brief", file("brief", R"("fingers": 2, "fingers": 3)")}, {"file.json", "\"fingers\" twice"});
    rig_refuses({"--chain", "box:-1,0,-1,1,0.2,1", "--chain", "box:-1,0,-1,1,0.2,1"}, {"earlier chain"});
    rig_refuses({"--rest-pose", "y"}, {"--rest-pose"});
    rig_refuses({"--brief", file("brief", R"("max_joint": 20)")}, {"file.json", "\"max_joints\""});
    rig_refuses({"--brief", file("brief", R"("plan": "quadroped")")}, {"file.json", "\"quadruped\""});
    rig_refuses({"--brief", file("brief", R"("fingers": 2.5)")}, {"file.json", "whole number"});
    rig_refuses({"--brief", file("brief", R"("fingers": 2)"), "--report", scratch / "file.json"}, {"file.json"});
    rig_refuses({"--landmarks", file("landmarks", R"("joints": {"shim_l": [0, 0, 0]})")}, {"file.json", "\"shin_l\""});
    rig_refuses({"--landmarks", file("landmarks", R"("joints": {"shin_l": [5, 40, 0]})")}, {"file.json", "units"});
    rig_refuses({"--names", file("names", R"("bones": [{"name": "A", "role": "hip"}])")}, {"file.json", "\"hips\""});
    rig_refuses({"--names", "unity", "--leave-out", "legs"}, {"thigh_l"});
    rig_refuses({"--names", "mixamo", "--max-joints", "12"}, {"mixamo needs 25"});
    rig_refuses({"--names", "vrm", "--skeleton", input}, {"not both"});
    rig_refuses({"--chain", "shell:1"}, {"whole model"});
    rig_refuses({"--plan", "quadruped", "--rest-pose", "t"}, {"biped"});
}

}  // namespace sinew::test
