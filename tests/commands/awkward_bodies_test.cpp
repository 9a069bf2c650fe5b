// Bodies on which other riggers are reported to fail, from file to file.
#include <fstream>

#include "tests/commands/rigged_bodies.hpp"

namespace sinew::test {

class AwkwardBodies : public RiggedBodies {
protected:
    /// The least and the most that the chosen points give to joints whose names hold `word`.
    static std::pair<float, float> shares(const StoredRig& rig, const std::string& word,
                                          const std::function<bool(std::size_t)>& chosen) {
        std::vector<float> found;
        for (std::size_t point = 0; point < rig.mesh.points.size(); ++point) {
            if (chosen(point)) found.push_back(share_of(rig, point, word));
        }
        if (found.empty()) throw std::runtime_error("no point was chosen");
        return {std::ranges::min(found), std::ranges::max(found)};
    }

    /// The mean L1 distance between the weights of the points that both rigs have.
    static float mean_change(const StoredRig& before, const StoredRig& after) {
        float sum = 0;
        for (std::size_t point = 0; point < before.mesh.points.size(); ++point) {
            for (const Joint& joint : before.skeleton.joints) {
                sum += std::abs(share_of(before, point, joint.name) - share_of(after, point, joint.name));
            }
        }
        return sum / static_cast<float>(before.mesh.points.size());
    }

    /// The points that truly follow a joint alone.
    static std::function<bool(std::size_t)> skin_bounds_of(const datasets::Creature& body, const std::string& word) {
        return [truth = StoredRig{body.mesh, body.skeleton, body.weights}, word](std::size_t point) {
            return point < truth.mesh.points.size() && share_of(truth, point, word) > 0.99F;
        };
    }
};

TEST_F(AwkwardBodies, SpecksAnInsideOutHandAndUvSeamsChangeNothing) {
    const datasets::Creature body = make_creature(small);
    const StoredRig clean = rigged(body.mesh);
    std::map<std::string, Mesh> damaged{{"inside out", body.mesh}, {"charts", body.mesh}};
    damaged["specks"] = make_creature({.triangles = small.triangles, .traits = {{"damage", "specks"}}}).mesh;
    const float wrist = joint_named(body.skeleton, "hand_l").position.x;
    for (Triangle& t : damaged["inside out"].triangles) {
        if (body.mesh.points[t.a].x > wrist) std::swap(t.b, t.c);
    }
    const std::uint32_t copies = add_mesh(damaged["charts"], {body.mesh.points, {}});
    for (Triangle& t : damaged["charts"].triangles) {
        const Vec3 at = body.mesh.points[t.a];
        if ((at.z > 0) != (static_cast<int>(at.y * 7) % 2 == 0)) t = {t.a + copies, t.b + copies, t.c + copies};
    }
    for (const auto& [name, mesh] : damaged) {
        const StoredRig rig = rigged(mesh);
        EXPECT_LT(worst_miss(clean.skeleton, rig.skeleton), 1e-4F) << name;
        EXPECT_LT(mean_change(clean, rig), 0.005F) << name;
    }
}

TEST_F(AwkwardBodies, ASleeveOfItsOwnMovesWithTheArmInIt) {
    const datasets::Creature body = make_creature({.triangles = 6'000});
    const float from = joint_named(body.skeleton, "upper_arm_l").position.x + 0.06F,
                to = joint_named(body.skeleton, "hand_l").position.x - 0.02F;
    const auto covered = [&](std::uint32_t point) {
        return body.mesh.points[point].x > from && body.mesh.points[point].x < to;
    };
    Mesh sleeve = body.mesh, mesh = body.mesh;
    for (std::size_t point = 0; point < sleeve.points.size(); ++point)
        sleeve.points[point] += body.normals[point] * 0.008F;
    std::erase_if(sleeve.triangles, [&](const Triangle& t) { return !covered(t.a) || !covered(t.b) || !covered(t.c); });
    const std::uint32_t first = add_mesh(mesh, sleeve);
    const StoredRig rig = rigged(mesh);
    ASSERT_GT(sleeve.triangles.size(), 100U);
    // How far the sleeve slides over the skin beneath it when the elbow is at a right angle.
    const Vec3 elbow = joint_named(rig.skeleton, "forearm_l").position;
    float slip = 0;
    for (const Triangle& t : sleeve.triangles) {
        const float lag = share_of(rig, first + t.a, "forearm_l") - share_of(rig, t.a, "forearm_l");
        if (mesh.points[t.a].x < to - 0.03F)
            slip = std::max(slip, std::abs(lag) * std::sqrt(2.0F) * distance(mesh.points[t.a], elbow));
    }
    EXPECT_LT(slip, 0.01F);
}

TEST_F(AwkwardBodies, HandsThatAllButTouchTheThighsKeepTheirOwnSkin) {
    datasets::Creature body = make_creature({.triangles = 12'000, .traits = {{"pose", "down"}}});
    const auto hand = skin_bounds_of(body, "hand_l"), thigh = skin_bounds_of(body, "thigh_l");
    const StoredRig truth{body.mesh, body.skeleton, body.weights};
    const Vec3 shoulder = joint_named(body.skeleton, "upper_arm_l").position;
    std::vector<std::size_t> hands, thighs;
    std::vector<float> on_arm;
    for (std::size_t point = 0; point < body.mesh.points.size(); ++point) {
        if (hand(point)) hands.push_back(point);
        if (thigh(point)) thighs.push_back(point);
        on_arm.push_back(share_of(truth, point, "arm_") + share_of(truth, point, "hand_"));
    }
    const auto gap = [&] {
        float least = 1;
        for (const std::size_t a : hands) {
            for (const std::size_t b : thighs)
                least = std::min(least, distance(body.mesh.points[a], body.mesh.points[b]));
        }
        return least;
    };
    // The arms are sheared inward until the hands are there.
    for (int step = 0; step < 60 && gap() > 0.01F; ++step) {
        const float shear = std::max(0.005F, gap());
        for (std::size_t point = 0; point < on_arm.size(); ++point) {
            Vec3& at = body.mesh.points[point];
            at.x -= std::copysign(shear * on_arm[point] * std::max(shoulder.y - at.y, 0.0F), at.x);
        }
    }
    ASSERT_LE(gap(), 0.01F);
    const StoredRig rig = rigged(body.mesh);
    EXPECT_EQ(last.plan, "biped");
    EXPECT_LT(shares(rig, "thigh", hand).second, 0.035F);
    EXPECT_LT(shares(rig, "hand", thigh).second + shares(rig, "forearm", thigh).second, 0.02F);
}

TEST_F(AwkwardBodies, LongHairGetsNoLimbAndFollowsNoArm) {
    const datasets::Creature body = make_creature({.triangles = 6'000, .traits = {{"pose", "a"}}});
    const Vec3 crown = joint_named(body.skeleton, "head").position + Vec3{0, 0.08F, 0};
    Mesh hair, mesh = body.mesh;
    constexpr std::uint32_t side = 15;
    for (std::uint32_t k = 0; k < side * side; ++k) {
        const std::uint32_t row = k / side;
        const float down = static_cast<float>(row) / (side - 1), x = static_cast<float>(k % side) / (side - 1) * 2 - 1;
        const float flare = std::min(1.0F, 3 * down);
        hair.points.push_back(
            crown + Vec3{x * (0.04F + 0.14F * flare), -0.45F * down, -0.06F - 0.04F * flare + 0.025F * x * x});
        if (row > 0 && k % side > 0)
            hair.triangles.insert(hair.triangles.end(), {{k, k - 1, k - side}, {k - 1, k - side - 1, k - side}});
    }
    const Skeleton bald = rigged(body.mesh).skeleton;
    const std::uint32_t first = add_mesh(mesh, hair);
    const StoredRig rig = rigged(mesh);
    const auto on_hair =
        std::ranges::count_if(rig.skeleton.joints, [](const Joint& joint) { return joint.role.starts_with("hair_"); });
    EXPECT_GT(on_hair, 0);
    EXPECT_EQ(rig.skeleton.joints.size() - on_hair, bald.joints.size());
    EXPECT_LT(worst_miss(bald, rig.skeleton), 0.04F);
    EXPECT_LT(shares(rig, "arm_", [&](std::size_t point) { return point >= first; }).second, 0.05F);
}

TEST_F(AwkwardBodies, ATailMittensOrAHugeHeadLeaveABipedABiped) {
    const datasets::Creature tailed = make_creature({.triangles = 6'000, .traits = {{"tail", "yes"}}});
    const StoredRig with_tail = rigged(tailed.mesh);
    EXPECT_EQ(last.plan, "biped");
    EXPECT_GT(shares(with_tail, "tail_", skin_bounds_of(tailed, "tail_3")).first, 0.95F);

    const Skeleton mittens = rigged(make_creature({.triangles = 20'000, .traits = {{"fingers", "2"}}}).mesh).skeleton;
    EXPECT_EQ(last.plan, "biped");
    EXPECT_EQ(std::ranges::count(mittens.joints, "middle_1_l", &Joint::name), 1);
    EXPECT_EQ(std::ranges::count(mittens.joints, "ring_1_l", &Joint::name), 0);

    datasets::Creature chibi = make_creature({.triangles = 6'000, .traits = {{"build", "chibi"}, {"head", "1.15"}}});
    const Vec3 nape = joint_named(chibi.skeleton, "head").position;
    for (Vec3& point : chibi.mesh.points) point = point.y > nape.y ? lerp(nape, point, 1.3F) : point;
    ASSERT_LT(nape.y, 0.6F * std::ranges::max(chibi.mesh.points, {}, &Vec3::y).y);
    const StoredRig big_head = rigged(chibi.mesh);
    EXPECT_EQ(last.plan, "biped");
    EXPECT_LT(distance(joint_named(big_head.skeleton, "head").position, nape), 0.05F);
    EXPECT_GT(
        shares(big_head, "head", [&](std::size_t point) { return chibi.mesh.points[point].y > nape.y + 0.08F; }).first,
        0.98F);
}

TEST_F(AwkwardBodies, APersonOfBoxesIsABipedAndATableOfBoxesIsNot) {
    for (const float gap : {0.0F, 0.3F}) {
        Mesh person = cuboid({-4, 12, -2}, {4, 24, 2});
        add_mesh(person, cuboid({-4, 24, -4}, {4, 32, 4}));
        for (const float x : {-8 - gap, 4 + gap}) add_mesh(person, cuboid({x, 12, -2}, {x + 4, 24, 2}));
        for (const float x : {-4.0F, gap}) add_mesh(person, cuboid({x, 0, -2}, {x + 4 - gap, 12, 2}));
        const Skeleton skeleton = rigged(person).skeleton;
        EXPECT_EQ(last.plan, "biped");
        EXPECT_LT(distance(joint_named(skeleton, "upper_arm_l").position, {6 + gap, 22, 0}), 0.1F);
        EXPECT_LT(distance(joint_named(skeleton, "thigh_r").position, {-2, 12, 0}), 1);
        EXPECT_LT(distance(joint_named(skeleton, "head").position, {0, 24, 0}), 0.1F);
    }
    Mesh table = cuboid({-8, 12, -4}, {8, 14, 4});
    add_mesh(table, cuboid({-3, 14, -3}, {3, 20, 3}));
    for (const float x : {-8.0F, 6.0F}) {
        for (const float z : {-4.0F, 2.0F}) add_mesh(table, cuboid({x, 0, z}, {x + 2, 12, z + 2}));
    }
    write_input(table);
    EXPECT_EQ(run_sinew({"rig", input, "-o", output}).status, 3);
}

TEST_F(AwkwardBodies, ABoxOfEightVerticesFollowsTheEndsOfItsChain) {
    write_input(cuboid({-0.1F, 0, -0.1F}, {0.1F, 0.9F, 0.1F}));
    const std::string chain = scratch / "chain.json";
    std::ofstream(chain) << R"({"format": "sinew-skeleton/1", "joints": [
        {"name": "low", "position": [0, 0, 0]}, {"name": "middle", "parent": "low", "position": [0, 0.3, 0]},
        {"name": "high", "parent": "middle", "position": [0, 0.6, 0], "tip": [0, 0.9, 0]}]})";
    succeeds({"bind", input, "--skeleton", chain, "-o", output});
    const StoredRig rig = check_rig(output, input);
    for (std::size_t point = 0; point < 8; ++point) {
        EXPECT_GT(share_of(rig, point, rig.mesh.points[point].y > 0 ? "high" : "low"), 0.9F) << point;
    }
}

TEST_F(AwkwardBodies, ASphereIsNoCreatureAndByForceGetsNoLimbs) {
    Mesh sphere;
    constexpr std::uint32_t side = 25;
    for (std::uint32_t k = 0; k < side * side; ++k) {
        const std::uint32_t row = k / side;
        const float down = pi * static_cast<float>(row) / (side - 1),
                    round = 2 * pi * static_cast<float>(k % side) / (side - 1);
        sphere.points.push_back({std::sin(down) * std::cos(round), std::cos(down), std::sin(down) * std::sin(round)});
        if (row > 0 && k % side > 0)
            sphere.triangles.insert(sphere.triangles.end(), {{k, k - 1, k - side}, {k - 1, k - side - 1, k - side}});
    }
    write_input(sphere);
    EXPECT_EQ(run_sinew({"rig", input, "-o", output}).status, 3);
    for (const Joint& joint : rigged(sphere, {.force = true}).skeleton.joints) {
        EXPECT_FALSE(joint.name.starts_with("limb") || joint.name.starts_with("branch")) << joint.name;
        EXPECT_LT(length(joint.position), 1) << joint.name;
    }
}

TEST_F(AwkwardBodies, AnyOfThe24OrientationsGivesTheSameRig) {
    constexpr std::array<Vec3, 6> axes{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    for (const char* plan : {"biped", "quadruped"}) {
        const Mesh upright = make_creature({plan, 0, 3'000}).mesh;
        const Skeleton wanted = rigged(upright).skeleton;
        for (const Vec3 up : axes) {
            for (const Vec3 forward : axes) {
                if (dot(up, forward) != 0) continue;
                const Affine turn{cross(up, forward), up, forward, {}};
                Mesh mesh = upright;
                for (Vec3& point : mesh.points) point = map_point(turn, point);
                write_input(mesh);
                last = rig(input, output);
                ASSERT_EQ(last.plan, plan);
                EXPECT_LT(worst_miss(wanted, last.skeleton, turn), 0.01F)
                    << plan << " up " << up.x << up.y << up.z << " forward " << forward.x << forward.y << forward.z;
            }
        }
    }
}

}  // namespace sinew::test
