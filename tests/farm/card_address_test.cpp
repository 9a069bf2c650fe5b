#include "tools/farm/card_address.hpp"

#include <gtest/gtest.h>

namespace sinew::farm {
namespace {

TEST(CardAddress, TheFirstToAskHoldsItAndIsPassedTheOthersChannels) {
    const std::string name = "sinew-test/" + std::to_string(::getpid());
    CardAddress first(name), second(name), unshared("");
    auto [ours, other] = sharing::socket_pair();
    const sharing::ChannelEnd theirs{std::move(other), sharing::socket_pair().first};
    EXPECT_FALSE(unshared.pass_on(theirs));
    EXPECT_LT(unshared.listener(), 0);
    EXPECT_FALSE(first.pass_on(theirs));
    ASSERT_TRUE(second.pass_on(theirs));
    EXPECT_LT(second.listener(), 0);

    const sharing::ChannelEnd passed = first.take_passed_end().value_or(sharing::ChannelEnd{});
    char byte = 'a';
    ASSERT_EQ(::write(ours.number(), &byte, 1), 1);
    EXPECT_EQ(::read(passed.socket.number(), &byte, 1), 1);
    EXPECT_FALSE(first.take_passed_end().has_value());

    first.release();
    EXPECT_FALSE(second.pass_on(theirs));
    EXPECT_TRUE(first.pass_on(theirs));
}

}  // namespace
}  // namespace sinew::farm
