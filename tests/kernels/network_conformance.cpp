#include <algorithm>
#include <random>

#include "kernels/network/network.hpp"
#include "tests/kernels/conformance.hpp"

namespace sinew {
namespace {

TEST_P(Conformance, ANetworkGivesTheSameBitsForAnInputWhateverRunsBesideIt) {
    constexpr std::size_t patch = PointNetwork::patch_width, width = PointNetwork::width;
    std::minstd_rand random(1);
    const auto draw = [&] { return std::uniform_real_distribution(-0.3F, 0.3F)(random); };
    PointNetwork net{{{PointNetwork::point_features, patch},
                      {3, patch},
                      {2 * patch, width},
                      {width, 3 * width},
                      {width, width},
                      {width, 2 * width},
                      {2 * width, width},
                      {width, 64},
                      {width, width},
                      {width, 32}}};
    for (DenseLayer& layer : net.layers) {
        layer.offset = net.values.size();
        std::generate_n(std::back_inserter(net.values), (layer.inputs + 1) * layer.outputs, draw);
    }
    std::vector<SurfacePatches> inputs(2);
    for (SurfacePatches& input : inputs) {
        std::ranges::generate(input.centres, draw);
        std::ranges::generate(input.features, draw);
    }
    const std::vector<float> both = backend->infer(net, inputs),
                             second = make_cpu_backend()->infer(net, {&inputs[1], 1});
    ASSERT_EQ(both.size(), 2 * PointNetwork::tokens * net.outputs());
    EXPECT_EQ(widest_gap({both.begin() + std::ssize(second), both.end()}, second), 0);
    EXPECT_GT(widest_gap({both.begin(), both.begin() + std::ssize(second)}, second), 0.1F);
}

}  // namespace
}  // namespace sinew
