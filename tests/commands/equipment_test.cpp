// Figures that hold or wear something. The gear is added to a generated body, so its points are known.
#include "datasets/bodies/bodies.hpp"
#include "datasets/surface_nets.hpp"
#include "tests/commands/rigged_bodies.hpp"

namespace sinew::test {
namespace {

using datasets::Figure;

Figure plain_figure(const datasets::Traits& traits) {
    const datasets::Recipe recipe{.traits = traits};
    datasets::TraitSampler sampler(recipe);
    return datasets::biped(sampler);
}

Vec3 place_of(const Figure& figure, const std::string& joint) {
    return joint_named(figure.skeleton, joint).position;
}

Vec3 grip_of(const Figure& figure, const std::string& side) {
    return lerp(place_of(figure, "forearm" + side), place_of(figure, "hand" + side), 1.25F);
}

/// One closed shell.
Mesh fused(const Figure& figure, int triangles = 14'000) {
    datasets::Creature creature{.skeleton = figure.skeleton};
    mesh_field(figure.shapes, triangles, creature);
    return creature.mesh;
}

void add_pole(Figure& figure, Vec3 from, Vec3 to, float radius) {
    figure.limb("hips", {{"", from, radius}, {"", to, radius}}, {.blend = 0.003F});
}

/// The least share that the joints named with `word` have of the points that `chosen` accepts.
float least_share(const StoredRig& rig, const std::string& word, const std::function<bool(Vec3)>& chosen) {
    float least = 2;
    for (std::size_t point = 0; point < rig.mesh.points.size(); ++point) {
        if (chosen(rig.mesh.points[point])) least = std::min(least, share_of(rig, point, word));
    }
    EXPECT_LT(least, 2) << "no point was chosen";
    return least;
}

float least_share(const StoredRig& rig, const std::string& word, std::size_t first, std::size_t past) {
    float least = 1;
    for (std::size_t point = first; point < past; ++point) least = std::min(least, share_of(rig, point, word));
    return least;
}

std::string parent_of(const Skeleton& skeleton, const std::string& name) {
    return skeleton.joints[joint_named(skeleton, name).parent].name;
}

bool has_joint(const Skeleton& skeleton, const std::string& name) {
    return std::ranges::count(skeleton.joints, name, &Joint::name) > 0;
}

/// How many triangles join a point that is wholly on `word` to one that has none of it or of the arm.
int torn_edges(const StoredRig& rig, const std::string& word) {
    const auto is_apart = [&](std::uint32_t point) {
        return share_of(rig, point, word) + share_of(rig, point, "hand") + share_of(rig, point, "arm") == 0;
    };
    return static_cast<int>(std::ranges::count_if(rig.mesh.triangles, [&](const Triangle& t) {
        return share_of(rig, t.a, word) == 1 && (is_apart(t.b) || is_apart(t.c));
    }));
}

using Equipment = RiggedBodies;

TEST_F(Equipment, ASwordOfSeveralShellsIsOnASocketAndTheFingersStay) {
    const Figure figure = plain_figure({{"pose", "t"}});
    const Vec3 grip = grip_of(figure, "_r");
    Mesh mesh = fused(figure);
    const std::uint32_t first = add_mesh(mesh, cuboid({-.006F, -.006F, -.05F}, {.006F, .006F, .06F}), grip);
    add_mesh(mesh, cuboid({-.005F, -.05F, .055F}, {.005F, .05F, .068F}), grip);
    add_mesh(mesh, cuboid({-.003F, -.015F, .065F}, {.003F, .015F, .45F}), grip);
    const StoredRig armed = rigged(mesh, {.body = {.fingers = 5}});
    EXPECT_EQ(least_share(armed, "socket_r", first, mesh.points.size()), 1);
    EXPECT_EQ(parent_of(armed.skeleton, "socket_r"), "hand_r");
    EXPECT_LT(distance(joint_named(armed.skeleton, "socket_r").position, grip), .03F);
    EXPECT_TRUE(has_joint(armed.skeleton, "index_1_r"));
    EXPECT_FALSE(has_joint(armed.skeleton, "socket_l"));

    const std::string again = scratch / "again.glb";
    bind(output, again, {});
    EXPECT_EQ(least_share(check_rig(again), "socket_r", first, mesh.points.size()), 1);

    const StoredRig plain = rigged(mesh, {.control = {.leave_out = {"socket"}}});
    EXPECT_EQ(least_share(plain, "hand_r", first, mesh.points.size()), 1);
}

TEST_F(Equipment, AShieldIsOnTheForearm) {
    const Figure figure = plain_figure({{"pose", "t"}});
    Mesh mesh = fused(figure);
    const Vec3 at = lerp(place_of(figure, "forearm_l"), place_of(figure, "hand_l"), .6F);
    const std::uint32_t first = add_mesh(mesh, cuboid({-.11F, -.16F, .025F}, {.11F, .16F, .04F}), at);
    const StoredRig armed = rigged(mesh);
    EXPECT_EQ(least_share(armed, "socket_l", first, mesh.points.size()), 1);
    EXPECT_EQ(parent_of(armed.skeleton, "socket_l"), "forearm_l");
}

TEST_F(Equipment, AStaffThatIsFusedToAFootGoesWithTheHandAndCanBeCutFree) {
    Figure figure = plain_figure({{"pose", "a"}});
    const Vec3 grip = grip_of(figure, "_r"), heel = place_of(figure, "foot_r") + Vec3{-.02F, -.02F, .04F};
    const Vec3 top = lerp(heel, grip, 1.6F);
    add_pole(figure, heel, top, .012F);
    const Mesh mesh = fused(figure);
    const auto on_staff = [&](Vec3 p) {
        return distance(p, nearest_on_segment(p, heel, top)) < .016F && p.y > .15F && distance(p, grip) > .1F;
    };
    const StoredRig whole = rigged(mesh);
    EXPECT_EQ(least_share(whole, "socket_r", on_staff), 1);
    EXPECT_GT(
        least_share(whole, "foot_r",
                    [&](Vec3 p) { return distance(p, place_of(figure, "foot_r") + Vec3{.02F, -.03F, 0}) < .02F; }),
        .5F);
    EXPECT_GT(torn_edges(whole, "socket_r"), 0);

    rig(input, output, {.control = {.separate = true}});
    const StoredRig cut = check_rig(output);
    EXPECT_EQ(least_share(cut, "socket_r", on_staff), 1);
    EXPECT_EQ(torn_edges(cut, "socket_r"), 0);
}

TEST_F(Equipment, AFusedBladeInLineWithTheArmIsNoPartOfIt) {
    Figure figure = plain_figure({{"pose", "a"}});
    const Vec3 wrist = place_of(figure, "hand_r"), grip = grip_of(figure, "_r"), way = normalized(grip - wrist);
    const Vec3 point = grip + normalized(way + Vec3{0, 0, .4F}) * .24F;
    add_pole(figure, grip, point, .009F);
    const StoredRig armed = rigged(fused(figure));
    EXPECT_EQ(least_share(armed, "socket_r", [&](Vec3 p) { return distance(p, point) < .12F; }), 1);
    EXPECT_LT(distance(joint_named(armed.skeleton, "hand_r").position, wrist), .04F);
    EXPECT_FALSE(has_joint(armed.skeleton, "socket_l"));
}

TEST_F(Equipment, AFistRoundAStaffStaysOnTheHand) {
    const Figure figure = plain_figure({{"pose", "t"}});
    const Vec3 grip = grip_of(figure, "_r");
    Mesh mesh = fused(figure);
    const std::uint32_t fist = add_mesh(mesh, cuboid({-.04F, -.04F, -.04F}, {.04F, .04F, .04F}), grip);
    const std::uint32_t staff = add_mesh(mesh, cuboid({-.008F, -.008F, -.3F}, {.008F, .008F, .4F}), grip);
    const StoredRig armed = rigged(mesh);
    EXPECT_EQ(least_share(armed, "socket_r", staff, mesh.points.size()), 1);
    for (std::uint32_t point = fist; point < staff; ++point) EXPECT_EQ(share_of(armed, point, "socket"), 0);
}

TEST_F(Equipment, ArmsThatBothEndInBladesHoldNothing) {
    Figure figure = plain_figure({{"pose", "a"}});
    for (const std::string side : {"_l", "_r"}) {
        const Vec3 grip = grip_of(figure, side), way = normalized(grip - place_of(figure, "hand" + side));
        figure.limb("hips", {{"", grip, .03F}, {"", grip + way * .12F, .05F}, {"", grip + way * .24F, .01F}},
                    {.blend = .003F});
    }
    const StoredRig clawed = rigged(fused(figure));
    EXPECT_FALSE(has_joint(clawed.skeleton, "socket_l") || has_joint(clawed.skeleton, "socket_r"));
}

TEST_F(Equipment, AFusedScabbardAndADrumAreRigidOnTheHips) {
    Figure figure = plain_figure({{"pose", "t"}});
    const Vec3 hips = place_of(figure, "hips"), tip = hips + Vec3{.14F, -.3F, -.27F},
               drum = hips + Vec3{0, .02F, .135F};
    add_pole(figure, hips + Vec3{.07F, .03F, -.02F}, tip, .012F);
    figure.blob("hips", drum, {.085F, .085F, .085F}, {.blend = .003F});
    const StoredRig laden = rigged(fused(figure));
    EXPECT_FALSE(has_joint(laden.skeleton, "tail_1"));
    EXPECT_GT(least_share(laden, "hips", [&](Vec3 p) { return distance(p, tip) < .2F && p.z < hips.z - .1F; }), .99F);
    EXPECT_GT(least_share(laden, "hips", [&](Vec3 p) { return p.z > drum.z && p.y > .3F; }), .99F);
}

TEST_F(Equipment, AFusedPackIsRigidOnTheSpine) {
    Figure figure = plain_figure({{"pose", "a"}});
    const Vec3 chest = lerp(place_of(figure, "upper_arm_l"), place_of(figure, "upper_arm_r"), .5F);
    figure.block(chest + Vec3{-.09F, -.24F, -.2F}, chest + Vec3{.09F, .03F, -.06F}, .01F, {.blend = .003F});
    const StoredRig laden = rigged(fused(figure));
    EXPECT_GT(least_share(laden, "spine_3", [&](Vec3 p) { return p.z < chest.z - .15F; }), .99F);
    EXPECT_FALSE(has_joint(laden.skeleton, "socket_l"));
}

TEST_F(Equipment, PauldronsAreRigidAndHairAndTeethAreOnTheHead) {
    const Figure figure = plain_figure({{"pose", "a"}});
    const Vec3 head = place_of(figure, "head");
    Mesh mesh = fused(figure);
    const std::uint32_t pauldron =
        add_mesh(mesh, cuboid({-.02F, .01F, -.05F}, {.07F, .06F, .05F}), place_of(figure, "upper_arm_l"));
    const std::uint32_t teeth = add_mesh(mesh, cuboid({-.012F, .005F, .025F}, {.012F, .012F, .035F}), head);
    add_mesh(mesh, cuboid({-.06F, -.06F, -.075F}, {.06F, .13F, -.03F}), head);
    const StoredRig dressed = rigged(mesh);
    EXPECT_GT(least_share(dressed, "upper_arm_l", pauldron, teeth), .999F);
    EXPECT_GT(least_share(dressed, "head", teeth, mesh.points.size()), .999F);
}

TEST_F(Equipment, AnInsideOutOutlineHasTheWeightsOfItsSkin) {
    const datasets::Creature body = make_creature(small);
    Mesh outline = body.mesh, mesh = body.mesh;
    for (std::size_t k = 0; k < outline.points.size(); ++k) outline.points[k] += body.normals[k] * .004F;
    for (Triangle& t : outline.triangles) std::swap(t.b, t.c);
    const std::uint32_t first = add_mesh(mesh, outline);
    const StoredRig toon = rigged(mesh);
    float difference = 0;
    for (std::uint32_t point = 0; point < first; ++point) {
        const std::string& name = toon.skeleton.joints[toon.weights.joints[point * toon.weights.influences]].name;
        difference += std::abs(share_of(toon, point, name) - share_of(toon, first + point, name));
    }
    EXPECT_LT(difference / static_cast<float>(first), .005F);
}

TEST_F(Equipment, TheWeightsOfAHandThatIsFusedToAThighPartAtTheCrease) {
    Figure figure = plain_figure({{"pose", "down"}});
    const Vec3 grip = grip_of(figure, "_l");
    add_pole(figure, grip, {place_of(figure, "thigh_l").x, grip.y, grip.z}, .016F);
    const StoredRig webbed = rigged(fused(figure));
    const float elbow = place_of(figure, "forearm_l").y;
    int low = 0, shared = 0;
    for (std::size_t point = 0; point < webbed.mesh.points.size(); ++point) {
        float arm = 0;
        for (const char* word : {"arm_l", "hand_l", "thumb", "index", "middle", "ring", "little"})
            arm += share_of(webbed, point, word);
        if (webbed.mesh.points[point].y > elbow || webbed.mesh.points[point].x < 0 || arm == 0) continue;
        ++low;
        shared += arm < .999F ? 1 : 0;
    }
    EXPECT_GT(low, 100);
    EXPECT_EQ(shared, 0);
}

}  // namespace
}  // namespace sinew::test
