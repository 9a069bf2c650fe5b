// What the conformance suite adds for a backend that is not the CPU's.
#include "tests/cuda/agreement.hpp"

#include <cstring>
#include <thread>

#include "kernels/backend.hpp"
#include "tests/kernels/conformance.hpp"
#include "tests/support/check_rig.hpp"

namespace sinew {
namespace {

/// As points × joints, since two backends may list a weight near zero on different joints.
std::vector<float> all_weights(const WholeRig& rig) {
    const std::size_t joints = rig.skeleton.joints.size();
    std::vector<float> table(rig.points.size() * joints);
    for (std::size_t slot = 0; slot < rig.weights.values.size(); ++slot) {
        table.at(slot / rig.weights.influences * joints + rig.weights.joints[slot]) += rig.weights.values[slot];
    }
    return table;
}

TEST_P(Conformance, AWholeRigIsTheCpus) {
    expect_same_rig(*backend, {.plan = "serpentine", .triangles = 1500}, 32);
    expect_same_rig(*backend, {.plan = "quadruped", .seed = 3, .triangles = 1500}, 28);
}

TEST_P(Conformance, AssetsOnSeveralThreadsDoNotDisturbEachOther) {
    const Fingerprint alone = fingerprint(*backend, 300, 12, 3);
    std::vector<Fingerprint> prints(3);
    {
        std::vector<std::jthread> threads(prints.size());
        for (std::size_t k = 0; k < prints.size(); ++k) {
            threads[k] = std::jthread([&, k] { prints[k] = fingerprint(*GetParam()(), 300, 12, 3); });
        }
    }
    for (const Fingerprint& print : prints) EXPECT_TRUE(print == alone);
}

TEST_P(Conformance, AnArrayLargerThanThePinnedBufferArrivesWhole) {
    std::vector<float> table(2'400'001);
    for (std::size_t k = 0; k < table.size(); ++k) table[k] = static_cast<float>(k % 97 == 0 ? 0 : k);
    const auto large = backend->adopt(table, 1), small = backend->adopt(std::vector<float>{7}, 1);
    const std::vector<float> returned = backend->values(*large);
    ASSERT_EQ(returned.size(), table.size());
    EXPECT_EQ(std::memcmp(returned.data(), table.data(), sizeof(float) * table.size()), 0);
    EXPECT_EQ(backend->values(*small), std::vector<float>{7});
}

}  // namespace

void expect_same_rig(Backend& backend, const datasets::Recipe& recipe, int resolution, const std::string& method) {
    SCOPED_TRACE(recipe.plan + ", method " + method);
    const Mesh mesh = datasets::make_creature(recipe).mesh;
    const WholeRig rig = whole_rig(backend, mesh, resolution, method);
    const WholeRig expected = whole_rig(*make_cpu_backend(), mesh, resolution, method);
    test::check_rig(rig.points, rig.skeleton, rig.weights);
    ASSERT_GT(expected.skeleton.joints.size(), 2);
    ASSERT_EQ(rig.skeleton.joints.size(), expected.skeleton.joints.size());
    for (std::size_t k = 0; k < rig.skeleton.joints.size(); ++k) {
        const Joint &joint = rig.skeleton.joints[k], &other = expected.skeleton.joints[k];
        EXPECT_TRUE(joint.name == other.name && joint.parent == other.parent && joint.position == other.position) << k;
    }
    EXPECT_LT(widest_gap(all_weights(rig), all_weights(expected)), 1e-3F);
}

}  // namespace sinew
