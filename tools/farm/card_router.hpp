// Gives each GPU one process that owns it, and sends the channels of a pool's workers to those in turn.
#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <thread>
#include <vector>

#include "kernels/sharing/channel.hpp"
#include "tools/farm/worker.hpp"

namespace sinew::farm {

/// `sinew --worker card N` owns device N.
inline constexpr const char* card_role = "card";

/// Nothing looks for a GPU, and no owner starts, until a worker asks. An owner that has ended is started again, unless
/// it has done so too often of late. This process never holds a context.
class CardRouter {
public:
    CardRouter();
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

    void route(sharing::ChannelEnd end);
    static bool hand_over(Card& card, const sharing::ChannelEnd& end);

    Descriptor workers_side_, own_side_;
    std::deque<Card> cards_;
    std::size_t turn_ = 0;
    std::thread thread_;
};

}  // namespace sinew::farm
