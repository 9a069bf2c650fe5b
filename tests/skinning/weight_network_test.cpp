#include <gtest/gtest.h>

#include <cstring>

#include "skinning/methods/fitted_network.hpp"
#include "tests/kernels/plain_network.hpp"
#include "tests/support/programs.hpp"
#include "tests/support/scratch.hpp"

namespace sinew::test {

TEST(WeightNetwork, GivesTheScoresThatItsTrainerStored) {
    constexpr std::size_t nodes = 6, inputs = nodes * features::node_features;
    static_assert(std::size(fitted_network) == features::network_size);
    const std::string bytes = content_of(in_source("tests/skinning/weights.reference"));
    std::vector<float> stored(inputs + nodes * features::node_scores);
    ASSERT_EQ(bytes.size(), stored.size() * sizeof(float));
    std::memcpy(stored.data(), bytes.data(), bytes.size());
    const std::vector<float> scores = plain_scores(fitted_network, std::span(stored).first(inputs));
    for (std::size_t k = 0; k < scores.size(); ++k) EXPECT_NEAR(scores[k], stored[inputs + k], 5e-3) << k;
}

TEST(WeightNetwork, ItsSeriesAreGoodToFiveDigits) {
    for (int step = -190; step <= 190; ++step) {
        const float x = static_cast<float>(step) / 10;
        EXPECT_NEAR(features::exponential(x) / std::exp(x), 1, 1e-5) << x;
        EXPECT_NEAR(features::logarithm(std::exp(x)), x, 1e-5) << x;
    }
}

}  // namespace sinew::test
