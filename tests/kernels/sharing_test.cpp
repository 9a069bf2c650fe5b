// A backend in a card's owner, with the CPU standing in for the card. tests/farm has the real processes.
#include <gmock/gmock.h>
#include <sys/mman.h>

#include <ctime>
#include <semaphore>

#include "kernels/backend_choice.hpp"
#include "kernels/forwarding_backend.hpp"
#include "kernels/sharing/wire.hpp"
#include "tests/kernels/card_in_process.hpp"
#include "tests/kernels/conformance.hpp"

namespace sinew {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// The CPU backend, with something done before each call.
class HookedBackend final : public ForwardingBackend<HookedBackend> {
public:
    explicit HookedBackend(std::function<void()> hook) : hook_(std::move(hook)) {}

    [[nodiscard]] std::string name() const override { return "hooked"; }

    template <auto call, typename... Arguments>
    auto forward(const char*, Arguments&&... arguments) {
        hook_();
        return (*inner_.*call)(std::forward<Arguments>(arguments)...);
    }

private:
    std::function<void()> hook_;
    std::unique_ptr<Backend> inner_ = make_cpu_backend();
};

/// Answers `infer` with the size of the network that it was given.
class NetworkSizer final : public ForwardingBackend<NetworkSizer> {
public:
    [[nodiscard]] std::string name() const override { return "sizer"; }

    Inference infer(const PointNetwork& network, const StagedMesh&, std::span<const NetworkView>) override {
        return {{static_cast<float>(network.values.size())}};
    }

    template <auto call, typename... Arguments>
    auto forward(const char*, Arguments&&... arguments) {
        return (*inner_.*call)(std::forward<Arguments>(arguments)...);
    }

private:
    std::unique_ptr<Backend> inner_ = make_cpu_backend();
};

sharing::OwnedCard hooked_card(const std::function<void()>& hook = [] {}) {
    return {"a card", [hook]() -> BackendSource { return [hook] { return std::make_unique<HookedBackend>(hook); }; }};
}

std::unique_ptr<Backend> make_shared_backend() {
    static const CardInProcess card(hooked_card());
    return card.link().open();
}

INSTANTIATE_TEST_SUITE_P(Shared, Conformance, testing::Values(make_shared_backend));

std::vector<float> round_trip(Backend& backend, const std::vector<float>& values = {3, 4}) {
    return backend.values(*backend.adopt(values, 1));
}

/// Runs a job as a worker does. Returns the backend that finished it, and the note.
std::string worked_by(CardLink& link) {
    std::string outcome;
    run_on_backend({.backend = BackendChoice::cuda, .shared_card = &link}, [&](Backend& backend, const auto& note) {
        EXPECT_EQ(round_trip(backend), (std::vector<float>{3, 4}));
        outcome = backend.name() + note;
    });
    return outcome;
}

TEST(SharedCard, EveryCallGivesTheBytesThatItDoesInOneProcess) {
    EXPECT_TRUE(fingerprint(*make_shared_backend(), 3000, 24, 5) == fingerprint(*make_cpu_backend(), 3000, 24, 5));
}

TEST(SharedCard, TheMemoryGrowsForALargeModel) {
    std::vector<float> table(5'000'000);
    table.back() = 7;
    EXPECT_TRUE(round_trip(*make_shared_backend(), table) == table);
}

TEST(SharedCard, ANetworkIsSentOnceForManyJobs) {
    auto [ours, theirs] = sharing::new_channel();
    const auto connection = std::make_shared<sharing::Connection>(std::move(ours));
    const PointNetwork network{.values = std::vector<float>(10'000)};
    int large_requests = 0;
    std::jthread owner([&, end = std::move(theirs)]() mutable {
        sharing::Channel channel(std::move(end));
        sharing::Tenant tenant(channel, [] { return std::make_unique<NetworkSizer>(); });
        for (int closed = 0; closed < 2;) {
            const std::span<const std::byte> request = channel.receive().value_or(std::span<const std::byte>());
            large_requests += request.size() > sizeof(float) * network.values.size() ? 1 : 0;
            closed += request.empty() ? 1 : 0;
            tenant.answer(request);
            if (!request.empty()) channel.send();
        }
    });
    for (int job = 0; job < 2; ++job) {
        const auto backend = sharing::open_remote_backend(connection);
        for (int call = 0; call < 2; ++call)
            EXPECT_EQ(backend->infer(network, *backend->stage({}, {}), {}).outputs, std::vector<float>{10'000});
    }
    owner.join();
    EXPECT_EQ(large_requests, 1);
}

TEST(SharedCard, AStructWithSpansIsNotSentAsBytes) {
    struct Borrowing {
        int count = 0;
        std::span<const float> values;
    };
    EXPECT_FALSE(sharing::Flat<Borrowing>);
    EXPECT_FALSE((sharing::Flat<std::array<Borrowing, 2>>));
    EXPECT_TRUE(sharing::Flat<Blend>);
}

TEST(SharedCard, AWaitTakesNoProcessorTime) {
    const CardInProcess card(hooked_card([] { std::this_thread::sleep_for(100ms); }));
    const auto backend = card.link().open();
    const std::clock_t before = std::clock();
    round_trip(*backend);
    EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 20);
}

TEST(SharedCard, AFaultCostsOneJobARetry) {
    std::atomic<int> calls = 0;
    const CardInProcess card(hooked_card([&] {
        if (++calls == 2) sharing::fail_card("the card is full");
    }));
    CardLink link = card.link();
    EXPECT_EQ(link.card(), "a card");
    EXPECT_EQ(worked_by(link), "cpuThe job was run again on the CPU, because the card is full.");
    EXPECT_EQ(worked_by(link), "hooked");
}

TEST(SharedCard, TheOwnerOfABrokenCardGivesUp) {
    const CardInProcess card(hooked_card([] { sharing::fail_card("the card is broken"); }));
    CardLink link = card.link();
    EXPECT_THAT(worked_by(link), HasSubstr("the card is broken"));
    EXPECT_TRUE(card.gives_up_within(20s));
    EXPECT_THAT(worked_by(link), HasSubstr("cannot be reached"));
}

TEST(SharedCard, AHangIsWaitedForOnce) {
    std::binary_semaphore stuck(0);
    sharing::OwnedCard hanging = hooked_card([&] { stuck.acquire(); });
    hanging.longest_call = 400ms;
    const CardInProcess card(hanging);
    CardLink link = card.link(0.5);
    EXPECT_THAT(worked_by(link), HasSubstr("did not answer in time"));
    EXPECT_THAT(worked_by(link), HasSubstr("did not answer an earlier job"));
    EXPECT_TRUE(card.gives_up_within(20s));
    stuck.release();
}

TEST(SharedCard, ADamagedRequestHarmsNoOtherWorker) {
    const CardInProcess card(hooked_card());
    const auto bystander = card.link().open();
    const auto held = bystander->adopt(std::vector<float>{5}, 1);

    auto [ours, theirs] = sharing::new_channel();
    ASSERT_TRUE(sharing::send_end(card.door(), theirs));
    sharing::Channel channel(std::move(ours));
    channel.receive();
    const std::uint64_t huge_count = ~std::uint64_t{0};
    channel.append(&huge_count, sizeof huge_count);
    channel.send();
    const std::span<const std::byte> reply = channel.receive().value();
    EXPECT_THAT(std::string(reinterpret_cast<const char*>(reply.data()), reply.size()), HasSubstr("cut short"));

    const auto unsealed = [] {
        sharing::Channel({sharing::socket_pair().first, Descriptor(::memfd_create("plain", MFD_CLOEXEC))});
    };
    EXPECT_THAT(unsealed, ThrowsMessage<Error>(HasSubstr("not sealed")));
    EXPECT_EQ(bystander->values(*held), std::vector<float>{5});
}

}  // namespace
}  // namespace sinew
