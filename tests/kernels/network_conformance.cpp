#include <algorithm>
#include <random>

#include "kernels/network/network.hpp"
#include "kernels/network/short_floats.hpp"
#include "sinew/error.hpp"
#include "tests/kernels/conformance.hpp"

namespace sinew {
namespace {

TEST_P(Conformance, ANetworkGivesTheSameBitsForAViewWhateverRunsBesideIt) {
    constexpr std::size_t patch = PointNetwork::patch_width, width = PointNetwork::width;
    std::minstd_rand random(1);
    const auto draw = [&] { return network::shortened(std::uniform_real_distribution(-0.3F, 0.3F)(random)); };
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
    // The first view sees more cells than the network takes points, and the second, which is shrunk, fewer.
    std::vector<SurfaceSample> samples(1500);
    for (SurfaceSample& sample : samples) sample = {{draw(), draw(), draw()}, {draw(), draw(), draw()}};
    const SurfaceView surface{.samples = samples};
    const std::vector<NetworkView> views{{{}, 0}, {{{0, 0.2F, 0}, {0.2F, 0, 0}, {0, 0, 0.2F}, {}}, 1}};
    const auto cpu = make_cpu_backend();
    const Inference seen = backend->infer(net, *backend->stage_surface(surface), views);
    const Inference first = cpu->infer(net, *cpu->stage_surface(surface), {&views[0], 1});
    const std::vector<float>&both = seen.outputs,
          second = cpu->infer(net, *cpu->stage_surface(surface), {&views[1], 1}).outputs;
    EXPECT_TRUE(std::equal(first.outputs.begin(), first.outputs.end(), both.begin()));
    EXPECT_TRUE(std::equal(first.centres.begin(), first.centres.end(), seen.centres.begin()));
    EXPECT_NEAR(seen.boxes.at(0).longest_side(), 0.6F, 0.01F);
    EXPECT_NEAR(seen.boxes.at(1).longest_side(), 0.12F, 0.01F);
    ASSERT_EQ(both.size(), 2 * PointNetwork::tokens * net.outputs());
    EXPECT_EQ(widest_gap({both.begin() + std::ssize(second), both.end()}, second), 0);
    EXPECT_GT(widest_gap({both.begin(), both.begin() + std::ssize(second)}, second), 0.1F);

    // A backend may keep a network, but must notice when it is given another.
    const auto mesh = backend->stage_surface(surface);
    const auto look = [&](const PointNetwork& with) { return backend->infer(with, *mesh, {&views[0], 1}).outputs; };
    PointNetwork changed = net;
    changed.values.back() += 1;
    EXPECT_EQ(widest_gap(look(net), first.outputs), 0);
    EXPECT_GT(widest_gap(look(changed), first.outputs), 0);
    net.values.pop_back();
    EXPECT_THROW(look(net), Error);
    EXPECT_NO_THROW(look(changed));
}

}  // namespace
}  // namespace sinew
