// Workers whose calls meet in one owner of the emulated card.
#include <iostream>
#include <latch>

#include "datasets/creature.hpp"
#include "quality/pose_test/thresholds.hpp"
#include "skeleton/fit_model.hpp"
#include "skinning/skin_model.hpp"
#include "tests/cuda/emulated.hpp"
#include "tests/kernels/card_in_process.hpp"
#include "tests/kernels/conformance.hpp"

namespace sinew {
namespace {

class Sharing : public OnEmulator {
protected:
    /// Each worker has a thread and a channel of its own.
    static void work_at_once(std::size_t workers, const std::function<void(std::size_t, Backend&)>& job) {
        const CardInProcess card({"emulated", [] { return share_cuda_card(0, emulated_files()); }});
        std::latch ready(static_cast<std::ptrdiff_t>(workers));
        std::vector<std::jthread> threads(workers);
        for (std::size_t k = 0; k < workers; ++k) {
            threads[k] = std::jthread([&, k] {
                const std::unique_ptr<Backend> backend = card.link().open();
                ready.arrive_and_wait();
                job(k, *backend);
            });
        }
    }
};

TEST_F(Sharing, AssetsOfDifferentSizesShareLaunchesAndKeepTheirResults) {
    const auto print_of = [](std::size_t k, Backend& backend) {
        return fingerprint(backend, 200 + 100 * static_cast<int>(k), 10 + static_cast<int>(k), 3);
    };
    std::vector<Fingerprint> alone(3), together(3);
    for (std::size_t k = 0; k < alone.size(); ++k) alone[k] = print_of(k, *make_emulated_backend());
    const int launches_alone = std::exchange(machine.calls, {})["cudaLaunchKernelEx"];
    EXPECT_FALSE(machine.waits_sleep);

    work_at_once(together.size(), [&](std::size_t k, Backend& backend) { together[k] = print_of(k, backend); });
    EXPECT_TRUE(together == alone);
    EXPECT_LT(machine.calls["cudaLaunchKernelEx"], launches_alone);
    EXPECT_EQ(machine.calls["cudaStreamCreateWithFlags"], 1);
    EXPECT_TRUE(machine.waits_sleep);
}

TEST_F(Sharing, ACrashReachesEveryWorkerAndHoldsNone) {
    machine.fault = {"cudaLaunchKernelEx", 2, true};
    work_at_once(3, [](std::size_t, Backend& backend) { EXPECT_THROW(fingerprint(backend, 200, 10, 3), Error); });
}

using LongSharing = Sharing;

TEST_F(LongSharing, SixteenRigsTakeAtMostThirtyLaunchesEach) {
    constexpr std::size_t assets = 16;
    std::vector<Mesh> meshes(assets);
    for (std::size_t k = 0; k < assets; ++k) {
        const char* const plan = datasets::body_plans[k % std::size(datasets::body_plans)];
        meshes[k] = datasets::make_creature({plan, static_cast<std::uint32_t>(k), 5000}).mesh;
    }
    work_at_once(assets, [&](std::size_t k, Backend& backend) {
        Context context{.backend = &backend};
        skin_model(context, fit_model(context, {{}, meshes[k]}, {}, true, {}), {}, complete_thresholds({}), true);
    });
    const int launches = machine.calls["cudaLaunchKernelEx"];
    std::cout << launches << " launches and " << machine.calls["cudaStreamSynchronize"] << " waits for " << assets
              << " rigs\n";
    EXPECT_LE(launches, 30 * assets);
}

}  // namespace
}  // namespace sinew
