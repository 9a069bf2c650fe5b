#include <gtest/gtest.h>

#include <cstring>

#include "core/rotation.hpp"
#include "datasets/creature.hpp"
#include "datasets/mechanisms.hpp"
#include "kernels/weld/merging.hpp"
#include "print/components.hpp"
#include "print/limb_couplings.hpp"
#include "print/measurement.hpp"
#include "tests/support/programs.hpp"
#include "tests/support/scratch.hpp"

namespace sinew::test {
namespace {

/// The surface of a distance function, in a cube of 16 mm about the origin.
template <typename Distance>
print::SolidMesh mesh_from(const Distance& distance_at, float strut = 0) {
    print::DistanceGrid block{{{-8, -8, -8}, 0.4F, 40, 40, 40}};
    for (std::uint32_t cell = 0; cell < cell_count(block.grid); ++cell)
        block.values.push_back(distance_at(block.centre(cell)));
    print::make_single_solid(block, strut);
    return print::extract_surface(block);
}

/// Vertices less edges plus faces, which is 2 for one solid with no hole. Each edge must be used once each way.
int euler_number(const print::SolidMesh& hull) {
    std::vector<std::uint64_t> forth, back;
    for (const Triangle& t : hull.triangles) {
        for (const auto& [a, b] : {std::pair(t.a, t.b), {t.b, t.c}, {t.c, t.a}}) {
            forth.push_back(std::uint64_t{a} << 32 | b);
            back.push_back(std::uint64_t{b} << 32 | a);
        }
    }
    for (auto* edges : {&forth, &back}) {
        std::qsort(edges->data(), edges->size(), 8, [](const void* a, const void* b) { return std::memcmp(a, b, 8); });
    }
    EXPECT_TRUE(forth == back && std::adjacent_find(forth.begin(), forth.end()) == forth.end());
    return static_cast<int>(hull.points.size() + hull.triangles.size() - forth.size() / 2);
}

TEST(Print, ABallHasItsVolumeAndACavityIsFilled) {
    const print::SolidMesh ball = mesh_from([](Vec3 p) { return std::max(length(p) - 6, 3 - length(p)); });
    EXPECT_EQ(euler_number(ball), 2);
    EXPECT_NEAR(print::IndexedSolid(ball).volume, 4 * pi * 72, 10);
}

TEST(Print, AFloatingPartGetsAStrut) {
    const print::SolidMesh pair = mesh_from([](Vec3 p) { return length({std::abs(p.x) - 4, p.y, p.z}) - 2; }, 0.6F);
    EXPECT_EQ(euler_number(pair), 2);
    EXPECT_NEAR(print::IndexedSolid(pair).box.size().x, 12, 0.2F);
}

TEST(Print, OnlyAThinWallIsThin) {
    const print::SolidMesh plate = mesh_from([](Vec3 p) { return std::max(std::abs(p.z) - 0.5F, length(p) - 6); });
    const print::IndexedSolid solid(plate);
    EXPECT_LT(print::thin_points(solid, 0.8F, solid.area / 500).size(), 10U);
    EXPECT_GT(print::thin_points(solid, 1.2F, solid.area / 500).size(), 400U);
}

print::Coupling upright_ball() {
    return {.along = {0, 0, 1},
            .axis = {1, 0, 0},
            .normal = {0, 0, 1},
            .radius = 4.5F,
            .core = 3,
            .neck = 1,
            .play = 0.5F,
            .swing = radians(25),
            .least = radians(-30),
            .most = radians(80)};
}

/// The parent's half of a coupling, and then the joint's own, less whatever `notch` is negative in.
print::IndexedSolid housing_of(const print::Coupling& joint, float (*notch)(Vec3) = [](Vec3) { return 9.0F; }) {
    const print::CouplingShape shape(joint);
    return print::IndexedSolid(
        mesh_from([&](Vec3 p) { return std::max({shape.housing(p), -shape.cavity(p), -notch(p)}); }));
}
print::IndexedSolid insert_of(const print::Coupling& joint, float (*notch)(Vec3) = [](Vec3) { return 9.0F; }) {
    const print::CouplingShape shape(joint);
    return print::IndexedSolid(mesh_from([&](Vec3 p) { return std::max({shape.insert(p), p.z - 7, -notch(p)}); }));
}

TEST(Print, MeasurementTellsAGoodSocketFromAWideOne) {
    print::Coupling joint = upright_ball();
    const print::IndexedSolid ball = insert_of(joint), good = housing_of(joint);
    EXPECT_NEAR(print::solid_distance(ball, good, 2), 0.5F, 0.05F);
    EXPECT_TRUE(print::is_captive(joint, ball, good));
    const PrintedJoint swung = print::measure_range(joint, ball, good, 0.5F, 0.2F);
    EXPECT_EQ(swung.range, 25);
    EXPECT_EQ(swung.bend, (std::array{-30.0F, 80.0F}));
    EXPECT_NEAR(swung.gap, joint.stop(), 0.08F);

    joint.swing = radians(60);
    joint.least = radians(-90);
    EXPECT_FALSE(print::is_captive(joint, ball, housing_of(joint)));
    const PrintedJoint forced = print::measure_range(joint, ball, good, 0.5F, 0.2F);
    EXPECT_EQ(forced.range, 25) << "the stem meets the lip";
    EXPECT_EQ(forced.bend[0], -30);
}

TEST(Print, ABallFallsOutOfASocketThatIsOpenAtTheSide) {
    const print::Coupling joint = upright_ball();
    EXPECT_FALSE(print::is_captive(joint, insert_of(joint), housing_of(joint, [](Vec3 p) { return 0.5F - p.x; })));
}

TEST(Print, AHingeNeedsItsPinAndAWholeRing) {
    print::Coupling joint = upright_ball();
    joint.fitting = print::Fitting::hinge;
    joint.width = 1;
    joint.swing = 0;
    const print::IndexedSolid ring = insert_of(joint), fork = housing_of(joint);
    EXPECT_TRUE(print::is_captive(joint, ring, fork));
    EXPECT_EQ(print::measure_range(joint, ring, fork, 0.5F, 0.2F).bend, (std::array{-30.0F, 80.0F}));
    EXPECT_FALSE(print::is_captive(joint, ring, housing_of(joint, [](Vec3 p) { return length(p) - 1.4F; })));
    EXPECT_FALSE(
        print::is_captive(joint, insert_of(joint, [](Vec3 p) { return distance(p, {0, 2.3F, 0}) - 1.6F; }), fork));
}

class Printing : public testing::Test {
protected:
    Printing() { write_glb(datasets::make_creature({.triangles = 3'000}), input, datasets::Skin::known); }

    Scratch scratch;
    std::string input = scratch / "in.glb";
};

TEST_F(Printing, APosedStlIsOneClosedSolidOfTheSizeAskedFor) {
    const auto box_of = [&](const std::string& pose, const std::string& option = "--wall=0.8") {
        const Outcome outcome =
            run_sinew({"convert", input, "-o", scratch / "out.stl", "--size", "40", "--pose", pose, option});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        const std::string stl = content_of(scratch / "out.stl");
        std::vector<Vec3> corners((stl.size() - 84) / 50 * 3);
        for (std::size_t k = 0; k < corners.size(); k += 3)
            std::memcpy(static_cast<void*>(&corners[k]), &stl[96 + k / 3 * 50], 36);
        std::vector<std::uint32_t> welded;
        print::SolidMesh hull{merge_points(corners, welded)};
        for (std::size_t k = 0; k < welded.size(); k += 3)
            hull.triangles.push_back({welded[k], welded[k + 1], welded[k + 2]});
        EXPECT_LE(euler_number(hull), 2);
        return print::IndexedSolid(hull).box;
    };
    const Box box = box_of("arms_overhead");
    EXPECT_NEAR(box.size().z, 40, 0.3F);
    EXPECT_LT(box.size().x, 25) << "at rest, it is as wide as it is tall";
    EXPECT_EQ(box.low.z, 0);
    const Box based = box_of("arms_overhead", "--base=3");
    EXPECT_NEAR(based.size().z, 40 + 3 - 0.55F, 0.3F) << "the feet sink in";
    EXPECT_GT(based.size().y, box.size().y + 2);
    EXPECT_EQ(run_sinew({"convert", input, "-o", scratch / "bad.3mf", "--profile", "print-articulated", "--base", "2"})
                  .status,
              2);
    EXPECT_EQ(run_sinew({"convert", input, "-o", scratch / "bad.stl", "--pose", "flying"}).status, 2);
}

TEST_F(Printing, Lib3mfOpensAnArticulatedFigure) {
    const std::string output = scratch / "out.3mf", report = scratch / "report.json";
    const Outcome outcome =
        run_sinew({"convert", input, "-o", output, "--profile", "print-articulated", "--report", report});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.err.find("would"), std::string::npos) << outcome.err;
    const std::string text = content_of(report);
    for (const char* word : {"\"ball\"", "\"hinge\""}) EXPECT_NE(text.find(word), std::string::npos) << word;
    const int solids = std::stoi(text.substr(text.find("\"solids\":") + 9));
    EXPECT_GE(solids, 8);
    const Outcome read = run_program({"/usr/bin/python3", in_source("tests/peers/lib3mf_read.py"), output});
    EXPECT_EQ(read.out, "mm, 0 warnings, 1 of 1 solid\n") << read.err;
}

TEST(Print, AThinArmCostsBothArmsTheirJoints) {
    const Skeleton skeleton{{{"hips", "hips", -1, {0, 0, 0}},
                             {"a", "upper_arm_l", 0, {6, 0, 0}, {}, Vec3{26, 0, 0}},
                             {"b", "upper_arm_r", 0, {-6, 0, 0}, {}, Vec3{-26, 0, 0}}}};
    const Rig rig = analysed({.skeleton = skeleton, .plan = Plan::biped, .oriented = true});
    const auto couplings = [&](float right_radius, const std::vector<bool>& fused) {
        print::DistanceGrid body{{{-30, -8, -8}, 0.5F, 120, 32, 32}};
        for (std::uint32_t cell = 0; cell < cell_count(body.grid); ++cell) {
            const Vec3 p = body.centre(cell);
            body.values.push_back(distance(p, {std::clamp(p.x, -23.0F, 23.0F), 0, 0}) - (p.x > 0 ? 4 : right_radius));
        }
        return print::limb_couplings(rig, body, {}, fused);
    };
    EXPECT_EQ(couplings(4, {false, false, false}).size(), 2U);
    EXPECT_EQ(couplings(4, {false, false, true}).size(), 0U);
    EXPECT_EQ(couplings(0.6F, {false, false, false}).size(), 0U);
}

/// The two ends of the first joint's bend in a report.
std::pair<float, float> first_bend(const std::string& report) {
    const std::size_t start = report.find('[', report.find("\"bend\""));
    return {std::stof(report.substr(start + 1)), std::stof(report.substr(report.find(',', start) + 1))};
}

TEST(Print, AChestHasAPinnedLidThatMayBePrintedOpen) {
    const Scratch scratch;
    const std::string chest = scratch / "chest.glb", moving = scratch / "moving.glb", report = scratch / "report.json";
    write_obj(datasets::make_mechanism("chest", 0), scratch / "chest.obj");
    ASSERT_EQ(run_sinew({"rig", scratch / "chest.obj", "-o", chest, "--plan", "mechanical"}).status, 0);
    ASSERT_EQ(run_sinew({"animate", chest, "--clip", "operate", "-o", moving}).status, 0);
    const Outcome outcome = run_sinew({"convert", moving, "-o", scratch / "out.stl", "--profile", "print-articulated",
                                       "--size", "40", "--pose", "operate@0.5", "--report", report});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto [least, most] = first_bend(content_of(report));
    EXPECT_LT(least, -10) << "it shuts";
    EXPECT_GT(most - least, 85);
}

}  // namespace
}  // namespace sinew::test
