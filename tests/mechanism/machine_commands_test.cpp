#include <fmt/core.h>
#include <gtest/gtest.h>

#include "datasets/mechanisms.hpp"
#include "mechanism/kinematics.hpp"
#include "tests/support/peers.hpp"
#include "tests/support/programs.hpp"
#include "tests/support/scratch.hpp"

namespace sinew::test {
namespace {

class Mechanisms : public testing::Test {
protected:
    std::string made(const std::string& kind) const {
        write_obj(datasets::make_mechanism(kind, 0), scratch / (kind + ".obj"));
        return scratch / (kind + ".obj");
    }

    static std::string said(const std::vector<std::string>& words, int status = 0) {
        const Outcome outcome = run_sinew(words);
        EXPECT_EQ(outcome.status, status) << outcome.err;
        return outcome.err;
    }

    std::string briefed(const std::string& joints, int status = 0) const {
        const std::string brief =
            scratch.write("brief.json", R"({"format":"sinew-brief/1","joints":[)" + joints + "]}");
        return said({"rig", made("chest"), "-o", output, "--brief", brief}, status);
    }

    struct Opened {
        Asset asset;
        Mesh mesh;
        Machine machine;
    };
    Opened opened(const std::string& file) {
        const Asset asset = read_asset(context, file, {});
        const Mesh mesh = flatten(context, asset);
        return {asset, mesh, stored_machine(context, asset, mesh)};
    }

    Scratch scratch;
    Context context;
    std::string output = scratch / "out.glb";
};

TEST_F(Mechanisms, CheckSuggestsThePlan) {
    EXPECT_NE(said({"check", made("chest")}).find("Plan    mechanical"), std::string::npos);
    const auto confidence = [&](const std::string& kind) {
        const std::string text = said({"check", made(kind)});
        return std::stoi(text.substr(text.find("mechanical, ") + 12));
    };
    EXPECT_LT(confidence("chest"), confidence("car") - 10) << "one lid says less than four wheels";
}

TEST_F(Mechanisms, RigChoosesThePlanOnlyForPartsThatEvidentlyMove) {
    said({"rig", made("car"), "-o", output, "--profile", "game"});
    EXPECT_EQ(std::ranges::count(opened(output).machine.motions, "wheel", &Articulation::type), 4);
    said({"rig", made("car"), "-o", output, "--names", "mixamo"}, 3);

    // A table's top has the shape of a lid.
    std::string table;
    auto box = [&, corners = 0](Vec3 low, Vec3 size) mutable {
        table += fmt::format("o part{}\n", corners);
        for (int k = 0; k < 8; ++k) {
            table += fmt::format("v {} {} {}\n", low.x + (k % 2 == 1 ? size.x : 0),
                                 low.y + (k / 2 % 2 == 1 ? size.y : 0), low.z + (k >= 4 ? size.z : 0));
        }
        table += "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
        corners += 8;
    };
    box({0, 0.6F, 0}, {1, 0.04F, 0.6F});
    for (const float x : {0.0F, 0.95F}) box({x, 0, 0}, {0.05F, 0.6F, 0.6F});
    const std::string file = scratch.write("table.obj", table);
    said({"rig", file, "-o", output}, 3);
    EXPECT_NE(said({"check", file}, 3).find("Plan    none"), std::string::npos);
}

TEST_F(Mechanisms, RigidPartsStayWhereTheyWereAndOperateInALoop) {
    const std::string rigid = scratch / "rigid.glb", moving = scratch / "moving.glb";
    said({"rig", made("crane"), "-o", output, "--plan", "mechanical"});
    said({"convert", output, "-o", rigid, "--profile", "mechanism"});
    said({"animate", rigid, "--clip", "operate", "-o", moving});
    said({"test", moving});
    check_valid_gltf({output, rigid, moving});

    const Opened before = opened(output), after = opened(moving);
    EXPECT_FALSE(stored_skeleton(context, after.asset));
    const auto sums = [](const Opened& model) {
        std::vector<Vec3> sum(model.machine.motions.size());
        for (const Triangle& t : model.mesh.triangles) sum[model.machine.joint_of[t.a]] += model.mesh.points[t.a];
        std::ranges::sort(sum, {}, &Vec3::y);
        return sum;
    };
    ASSERT_EQ(after.machine.motions.size(), 4U);
    for (int k = 0; k < 4; ++k) EXPECT_LT(distance(sums(before)[k], sums(after)[k]), 1e-3F);

    const Clip clip = read_clips(context, after.asset).at(0);
    const Operation wanted = operation_of(after.machine);
    const std::vector<Affine> poses = sample_clip(context, with_temporary_skin(after.asset), clip, wanted.times);
    float travel = 0;
    for (std::size_t k = 0; k < poses.size(); ++k) {
        EXPECT_LT(distance(map_point(poses[k], {0, 1, 1}), map_point(wanted.poses[k], {0, 1, 1})), 1e-4F);
        travel = std::max(travel, length(poses[k].origin));
    }
    EXPECT_GT(travel, 0.1F);
    for (std::size_t k = poses.size() - 4; k < poses.size(); ++k) EXPECT_LT(length(poses[k].origin), 1e-5F);
}

TEST_F(Mechanisms, ObjHasAnObjectForEachPartAndTheKeptPivotFile) {
    said({"rig", made("chest"), "-o", scratch / "out.obj"});
    EXPECT_NE(content_of(scratch / "out.obj").find("\no lid\n"), std::string::npos);
    const std::string kept = content_of(in_source("tests/mechanism/samples/pivots-1.json"));
    const auto without_numbers = [](std::string text) {
        std::erase_if(text, [](char c) { return std::string_view("0123456789.-e").find(c) != std::string_view::npos; });
        return text;
    };
    EXPECT_EQ(without_numbers(content_of(scratch / "out.pivots.json")), without_numbers(kept));
}

TEST_F(Mechanisms, TheKeptNotesAreRead) {
    const Machine machine = opened(in_source("tests/mechanism/samples/joints-1.gltf")).machine;
    EXPECT_EQ(machine.motions.at(1).type, "slider");
    EXPECT_FLOAT_EQ(machine.motions[1].most, 0.25F) << "it has been halved since it was rigged";
}

TEST_F(Mechanisms, ABriefCutsAFusedPartAndDrivesIt) {
    briefed(R"({"name":"lid","part":"piece2","type":"hinge","pivot":[0,0.45,-0.31],"axis":[-1,0,0],"range":[0,90]},
               {"name":"flap","part":"piece2","cut":{"point":[0,0,0.1],"normal":[0,0,1]},"type":"hinge",
                "parent":"lid","pivot":[0,0.6,0.1],"axis":[1,0,0],"driver":"lid","ratio":-0.5})");
    const auto [asset, mesh, machine] = opened(output);
    ASSERT_EQ(machine.motions.size(), 3U);
    EXPECT_EQ(machine.skeleton.joints[2].parent, 1);
    EXPECT_FLOAT_EQ(machine.motions[2].least, -machine.motions[1].most / 2);
    EXPECT_GT(mesh.triangles.size(), 36U);
    std::array<Vec3, 3> facing{};
    for (const Triangle& t : mesh.triangles) {
        const int joint = machine.joint_of[t.a];
        EXPECT_TRUE(machine.joint_of[t.b] == joint && machine.joint_of[t.c] == joint);
        const Vec3 a = mesh.points[t.a], b = mesh.points[t.b], c = mesh.points[t.c];
        const float past = (a.z + b.z + c.z) / 3 - 0.1F;
        EXPECT_TRUE(joint == 0 || (joint == 2 ? past : -past) > -1e-6F);
        facing[joint] += cross(b - a, c - a);
    }
    for (const Vec3 sum : facing) EXPECT_LT(length(sum), 1e-5F) << "each side of the cut is closed";
}

TEST_F(Mechanisms, TestFindsPartsThatCollideOrComeApart) {
    briefed(R"({"name":"lid","range":[-40,90]})");
    EXPECT_NE(said({"test", output}, 4).find("parts_collide at lid"), std::string::npos);
    briefed(R"({"name":"lid","pivot":[0,0.45,-0.8],"range":[0,60]})");
    EXPECT_NE(said({"test", output}, 4).find("parts_separate at lid"), std::string::npos);
}

TEST_F(Mechanisms, JointsThatCannotWorkAreRefused) {
    for (const auto& [joints, mention] : {std::pair(R"({"name":"lud"})", "no joint \"lud\""),
                                          {R"({"name":"lid","parent":"lid"})", "hang from itself"},
                                          {R"({"name":"lid","driver":"lid"})", "drive each other"},
                                          {R"({"name":"lid","range":[10,20]})", "leaves out its rest"},
                                          {R"({"name":"lid","type":"piston"})", "target"}}) {
        EXPECT_NE(briefed(joints, 2).find(mention), std::string::npos) << joints;
        EXPECT_FALSE(std::filesystem::exists(output));
    }
}

}  // namespace
}  // namespace sinew::test
