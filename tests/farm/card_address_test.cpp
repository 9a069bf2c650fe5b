#include "tools/farm/card_address.hpp"

#include <gtest/gtest.h>

namespace sinew::farm {
namespace {

TEST(CardAddress, TheFirstToAskHoldsItAndIsPassedTheOthersChannels) {
    const std::string name = "sinew-test/" + std::to_string(::getpid());
    CardAddress first(name), second(name), unshared("");
    auto [ours, theirs] = sharing::new_channel();
    EXPECT_FALSE(unshared.pass_on(theirs));
    EXPECT_LT(unshared.listener(), 0);
    EXPECT_FALSE(first.pass_on(theirs));
    ASSERT_TRUE(second.pass_on(theirs));
    EXPECT_LT(second.listener(), 0);

    sharing::Channel worker(std::move(ours)), owner(first.take_passed_end().value_or(sharing::ChannelEnd{}));
    worker.append("abc", 3);
    worker.send();
    EXPECT_EQ(owner.receive(10).value_or(std::span<const std::byte>()).size(), 3U);
    EXPECT_FALSE(first.take_passed_end().has_value());

    first.release();
    EXPECT_FALSE(second.pass_on(theirs));
    EXPECT_TRUE(first.pass_on(theirs));
}

}  // namespace
}  // namespace sinew::farm
