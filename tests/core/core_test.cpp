#include "core/descending.hpp"
#include "kernels/disjoint_sets.hpp"
#include "tests/surface/blocks.hpp"

namespace sinew::test {
namespace {

TEST(Descending, SortsAsAStableSortDoes) {
    using Item = std::pair<float, int>;
    for (const float outlier : {0.5F, -1e30F, INFINITY}) {
        std::vector<Item> items{{outlier, -1}};
        for (int k = 0; k < 300; ++k) items.emplace_back(static_cast<float>(k * k % 37) / 7, k);
        const std::vector<Item> sorted = descending(items, &Item::first);
        std::ranges::stable_sort(items, std::greater{}, &Item::first);
        EXPECT_EQ(sorted, items);
    }
    EXPECT_TRUE(descending(std::vector<Item>(), &Item::first).empty());
}

TEST(Rotation, TurnsByTheRightHandAndComposesFromTheRight) {
    const Quat about_z = rotation_about({0, 0, 1}, radians(90)), about_x = rotation_about({1, 0, 0}, radians(90));
    EXPECT_TRUE(is_near(rotate(about_z, {1, 0, 0}), {0, 1, 0}));
    EXPECT_TRUE(is_near(rotate(about_x * about_z, {1, 0, 0}), {0, 0, 1}));
    EXPECT_TRUE(is_near(rotate(inverse(about_z), {0, 1, 0}), {1, 0, 0}));
}

TEST(Rotation, FindsTheTurnBetweenAnyTwoDirections) {
    const Vec3 directions[] = {{1, 0, 0}, {-1, 0, 0}, {0, 3, 0}, {0, -1, 0}, {1, 2, 3}, {-1, -2, -3}, {0, 0, 0.01F}};
    for (const Vec3 from : directions) {
        EXPECT_NEAR(dot(perpendicular(from), from), 0, 1e-6);
        EXPECT_NEAR(length(perpendicular(from)), 1, 1e-6);
        for (const Vec3 to : directions) {
            EXPECT_TRUE(is_near(rotate(rotation_between(from, to), normalized(from)), normalized(to)));
        }
    }
}

TEST(Rotation, IsRecoveredFromItsAxesAtEveryAngle) {
    const Vec3 point{0.3F, -0.5F, 0.8F};
    for (const Vec3 axis : {Vec3{1, 0.2F, 0.1F}, Vec3{0.2F, 1, -0.1F}, Vec3{-0.1F, 0.2F, 1}}) {
        for (const float degrees : {0.0F, 40.0F, 150.0F, 180.0F}) {
            const Quat turn = rotation_about(normalized(axis), radians(degrees));
            const Affine axes = rigid_transform(turn, {});
            EXPECT_TRUE(is_near(rotate(rotation_to_axes(axes.x, axes.y, axes.z), point), rotate(turn, point)));
        }
    }
}

TEST(Rotation, AnAffineMapComposesAndInverts) {
    const Affine shear{{2, 0, 0}, {1, 1, 0}, {0, 0, -4}, {1, 2, 3}}, move = rigid_transform({}, {1, 0, 0});
    EXPECT_TRUE(is_near(map_point(shear * move, {0, 1, 1}), {4, 3, -1}));
    EXPECT_TRUE(is_near(map_point(inverse(shear), {4, 3, -1}), {1, 1, 1}));
}

TEST(DisjointSets, LabelsFollowTheLowestMembers) {
    DisjointSets sets(6);
    EXPECT_TRUE(sets.join(5, 3));
    EXPECT_TRUE(sets.join(4, 2));
    EXPECT_TRUE(sets.join(5, 0));
    EXPECT_FALSE(sets.join(0, 3));
    std::uint32_t count = 0;
    EXPECT_EQ(sets.labels(count), (std::vector<std::uint32_t>{0, 1, 2, 0, 2, 0}));
    EXPECT_EQ(count, 3);
}

TEST(Context, ListsEachStageOnceAndStopsWhenCancelled) {
    Context context{.on_stage = [](const std::string& name) { return name != "write"; }};
    int runs = 0;
    for (const char* name : {"read", "weld", "read"}) context.stage(name, [&] { ++runs; });
    try {
        context.stage("write", [&] { ++runs; });
        ADD_FAILURE() << "it was not cancelled";
    } catch (const Error& error) {
        EXPECT_EQ(error.kind(), ErrorKind::cancelled);
    }
    EXPECT_EQ(runs, 3);
    ASSERT_EQ(context.stage_seconds.size(), 2);
    EXPECT_EQ(context.stage_seconds[1].first, "weld");
}

}  // namespace
}  // namespace sinew::test
