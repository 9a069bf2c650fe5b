#include "core/weight_rows.hpp"

#include <gtest/gtest.h>

#include <random>

namespace sinew::test {
namespace {

WeightRow packed(const WeightRow& row, int influences) {
    return unpack_row(pack_rows({&row, 1}, influences), 0);
}

TEST(WeightRows, LimitingIsContinuousWhereTwoJointsSwapRank) {
    const auto limited = [](float third) { return packed({{0, 0.6F}, {1, 0.2F}, {2, third}}, 2); };
    EXPECT_LT(row_distance(limited(0.1999F), limited(0.2001F)), 0.01);  // Truncation would jump by 0.5.
    EXPECT_LT(row_distance(limited(0.1F), {{0, 0.75F}, {1, 0.25F}}), 0.002);
}

TEST(WeightRows, TiesGoToTheLowerJoints) {
    EXPECT_EQ(row_distance(packed({{3, 0.5F}, {7, 0.5F}}, 1), {{3, 1}}), 0);
    EXPECT_EQ(row_distance(packed({{1, 1}, {3, 1}, {7, 1}}, 2), {{1, 0.5F}, {3, 0.5F}}), 0);
}

TEST(WeightRows, PackedRowsAreSortedAndNormalised) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 500; ++trial) {
        WeightRow row;
        for (int k = 0; k <= trial % 12; ++k) add_weight(row, random() % 20, static_cast<float>(1 + random() % 9));
        const Weights weights = pack_rows({&row, 1}, 1 + trial % max_influences);
        ASSERT_TRUE(std::ranges::is_sorted(weights.values, std::greater{}));
        ASSERT_NEAR(total_weight(unpack_row(weights, 0)), 1, 1e-6);
    }
}

TEST(WeightRows, AnEmptyRowLeavesTheVertexUnchanged) {
    Weights weights{2, {5, 0}, {1, 0}};
    pack_row({}, weights, 0);
    EXPECT_EQ(row_distance(unpack_row(weights, 0), {{5, 1}}), 0);
}

}  // namespace
}  // namespace sinew::test
