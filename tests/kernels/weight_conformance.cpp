#include <algorithm>

#include "sinew/error.hpp"
#include "tests/kernels/conformance.hpp"
#include "tests/kernels/plain.hpp"

namespace sinew {
namespace {

using problems::add_row;

/// A tube whose two ends, just beyond its first and last rings, are each held by one joint.
LinearSystem held_tube(std::uint32_t around, std::uint32_t along) {
    LinearSystem system{{around * along}, {3}};
    for (std::uint32_t node = 0; node < around * along; ++node) {
        const std::uint32_t ring = node / around, first = ring * around;
        std::vector<std::pair<std::uint32_t, double>> side, row{{node, 4}};
        for (const std::uint32_t turn : {1U, around - 1}) row.emplace_back(first + (node + turn) % around, -1);
        ring > 0 ? row.emplace_back(node - around, -1) : side.emplace_back(0, 1);
        ring + 1 < along ? row.emplace_back(node + around, -1) : side.emplace_back(2, 1);
        add_row(system.matrix, row);
        add_row(system.right_sides, side);
    }
    return system;
}

LinearSystem two_unknowns(double own, double link, double first_side, double second_side) {
    LinearSystem system{{2}, {1}};
    add_row(system.matrix, {{0, own}, {1, link}});
    add_row(system.matrix, {{0, link}, {1, own}});
    add_row(system.right_sides, {{0, first_side}});
    add_row(system.right_sides, {{0, second_side}});
    return system;
}

TEST_P(Conformance, WeightsRampLinearlyAlongATube) {
    std::vector<float> ramp;
    for (int ring = 1; ring <= 39; ++ring) {
        for (int k = 0; k < 6; ++k) ramp.insert(ramp.end(), {1 - ring / 40.0F, 0, ring / 40.0F});
    }
    EXPECT_LT(widest_gap(solved(held_tube(6, 39)), ramp), 1e-6F);
}

TEST_P(Conformance, ManyColumnsAreSolvedAtOnce) {
    const LinearSystem system = problems::heated_tube(5, 41, 19);
    EXPECT_LT(widest_gap(solved(system), plain::solve(system)), 1e-6F);
}

TEST_P(Conformance, ASpeckThatIsBarelyHeatedStillGetsItsWeight) {
    LinearSystem system = problems::heated_tube(5, 20, 2);
    system.matrix.columns += 2;
    add_row(system.matrix, {{100, 1 + 1e-6}, {101, -1}});
    add_row(system.matrix, {{100, -1}, {101, 1 + 1e-6}});
    for (int k = 0; k < 2; ++k) add_row(system.right_sides, {{1, 1e-6}});
    const std::vector<float> values = solved(system);
    EXPECT_LT(widest_gap({values.begin() + 200, values.end()}, {0, 1, 0, 1}), 1e-4F);
}

TEST_P(Conformance, BoundsGiveTheLeastEnergyAndNotAClampedSolution) {
    LinearSystem system = two_unknowns(2, -1, 4, -2);
    EXPECT_LT(widest_gap(solved(system), {2, 0}), 1e-6F);
    system.bounds = Bounds{-1, 1};
    EXPECT_LT(widest_gap(solved(system), {1, -0.5F}), 1e-6F);
    system.bounds = Bounds{1, INFINITY};
    EXPECT_LT(widest_gap(solved(system), {2.5F, 1}), 1e-6F);
}

TEST_P(Conformance, ABoundedRodDoesNotSwingBelowZero) {
    LinearSystem system = problems::bent_rod(90, 19);
    ASSERT_LT(std::ranges::min(solved(system)), -0.05F);
    system.bounds = Bounds{0, 1};
    const std::vector<float> exact = plain::solve(system);
    system.tolerance = 1e-7;
    const std::vector<float> values = solved(system);
    EXPECT_EQ(std::ranges::min(values), 0);
    EXPECT_LE(std::ranges::max(values), 1);
    EXPECT_LT(widest_gap(values, exact), 1e-4F);
}

TEST_P(Conformance, SystemsWithNoSingleSolutionAreRefused) {
    EXPECT_THROW(solved(two_unknowns(1, 2, 1, 0)), Error);
    EXPECT_THROW(solved(two_unknowns(0, 0, 1, 0)), Error);
    EXPECT_THROW(solved(two_unknowns(1, 0, NAN, 0)), Error);
    LinearSystem system = two_unknowns(1, 2, 1, 0);
    system.bounds = Bounds{-INFINITY, INFINITY};
    EXPECT_THROW(solved(system), Error);
    system = two_unknowns(1, 0, 1, 0);
    system.bounds = Bounds{1, 0};
    EXPECT_THROW(solved(system), Error);
    EXPECT_TRUE(solved({}).empty());
}

TEST_P(Conformance, TheCutSubtractsTheStrongestThatIsLeftOut) {
    const std::vector<float> table{0.125F, 0.5F, 0.25F, 0.125F, /**/ -3, -1, -2, NAN, /**/ 0, 0.5F, 0, 0.5F};
    const auto solution = backend->adopt(table, 4);
    const auto alone = [](std::uint32_t row) { return Blend{{row, row, row}, {1, 0, 0}}; };
    const Weights weights = backend->strongest(*solution, std::vector{alone(0), alone(1), alone(2)}, 2);
    EXPECT_EQ(weights.joints, (std::vector<std::uint16_t>{1, 2, 1, 0, 1, 3}));
    EXPECT_EQ(weights.values, (std::vector<float>{0.75F, 0.25F, 1, 0, 0.5F, 0.5F}));
    EXPECT_TRUE(backend->strongest(*solution, {}, 4).values.empty());
    EXPECT_THROW(backend->strongest(*solution, std::vector{alone(3)}, 2), Error);
    EXPECT_THROW(backend->strongest(*solution, std::vector{alone(0)}, 9), Error);
}

TEST_P(Conformance, EveryNumberOfInfluencesMatchesASort) {
    problems::Random generator(3);
    const std::vector<Blend> blends = problems::random_blends(257, 30, 4);
    for (const std::uint32_t columns : {1, 3, 9, 70}) {
        std::vector<float> table(30 * columns);
        for (float& value : table) value = generator.between(-0.1F, 1);
        const auto solution = backend->adopt(table, columns);
        EXPECT_EQ(backend->values(*solution), table);
        for (int influences = 1; influences <= max_influences; ++influences) {
            const Weights weights = backend->strongest(*solution, blends, influences);
            const Weights expected = plain::strongest(table, columns, blends, influences);
            EXPECT_EQ(weights.joints, expected.joints) << columns << " columns, " << influences << " influences";
            EXPECT_LT(widest_gap(weights.values, expected.values), 1e-6F);
        }
    }
}

}  // namespace
}  // namespace sinew
