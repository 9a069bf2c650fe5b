// Gives each GPU one process that owns it, and sends the channels of a pool's workers to those in turn.
#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <thread>
#include <vector>

#include "kernels/sharing/channel.hpp"
#include "tools/farm/card_address.hpp"
#include "tools/farm/worker.hpp"

namespace sinew::farm {

/// `sinew --worker card N` owns device N.
inline constexpr const char* card_role = "card";

/// `sinew --worker cards list` prints the number of each usable device. Unlike `sinew devices`, it opens no context.
inline constexpr const char* card_list_role = "cards";
void print_usable_cards();

/// Nothing looks for a GPU, and no owner starts, until a worker asks. An owner that has ended is started again, unless
/// it has done so too often of late. This process never holds a context.
class CardRouter {
public:
    /// Routers with the same `CardAddress` must see the same cards. The first to need one starts the owners for all.
    explicit CardRouter(std::string address = "");
    ~CardRouter();

    /// For `PoolOptions::card_door`.
    [[nodiscard]] int door() const { return workers_side_.number(); }

    /// Starts a card. Throws `ErrorKind::backend` if none will start.
    void require_card() const;

private:
    struct Card {
        int device = 0;
        std::optional<Worker> owner;
        std::deque<std::chrono::steady_clock::time_point> starts;
    };

    void route_until_shut();
    void route(sharing::ChannelEnd end);
    static bool hand_over(Card& card, const sharing::ChannelEnd& end);

    Descriptor workers_side_, own_side_;
    CardAddress address_;
    std::deque<Card> cards_;
    std::size_t turn_ = 0;
    std::thread thread_;
};

}  // namespace sinew::farm
