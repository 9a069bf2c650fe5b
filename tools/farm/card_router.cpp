#include "tools/farm/card_router.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <iostream>
#include <tuple>

#include "kernels/cuda_loader.hpp"
#include "kernels/sharing/card_link.hpp"

namespace sinew::farm {
namespace {

/// A card whose owner has been started this often within the period is left alone for the rest of it.
constexpr std::size_t max_owner_starts = 3;
constexpr std::chrono::minutes owner_start_period{10};

/// The driver may have to compile the kernels.
constexpr double card_start_seconds = 120;

}  // namespace

void print_usable_cards() try {
    for (const int device : supported_cards({})) std::cout << device << '\n';
} catch (const Error&) {
    return;  // A job that needs a card reports the reason.
}

CardRouter::CardRouter(std::string address) : address_(std::move(address)) {
    std::tie(workers_side_, own_side_) = sharing::socket_pair();
    thread_ = std::thread([this] {
        route_until_shut();
        ::shutdown(own_side_.number(), SHUT_RDWR);
        cards_.clear();
        address_.release();
    });
}

CardRouter::~CardRouter() {
    ::shutdown(own_side_.number(), SHUT_RDWR);
    thread_.join();
}

void CardRouter::require_card() const {
    // The router that held a shared address may have been just ending.
    const std::size_t tries = supported_cards({}).size() + (address_.is_shared() ? 1 : 0);
    for (std::size_t tried = 1;; ++tried) {
        try {
            CardLink(door(), card_start_seconds).open();
            return;
        } catch (const Error&) {
            if (tried >= tries) throw;
        }
    }
}

void CardRouter::route_until_shut() {
    for (;;) {
        std::array<pollfd, 2> watched{{{own_side_.number(), POLLIN}, {address_.listener(), POLLIN}}};
        if (::poll(watched.data(), watched.size(), -1) < 0 && errno != EINTR) return;
        if (watched[0].revents != 0) {
            std::optional<sharing::ChannelEnd> end = sharing::receive_end(own_side_.number());
            if (!end) return;
            if (!address_.pass_on(*end)) route(std::move(*end));
        }
        if (watched[1].revents == 0) continue;
        if (std::optional<sharing::ChannelEnd> end = address_.take_passed_end()) route(std::move(*end));
    }
}

void CardRouter::route(sharing::ChannelEnd end) {
    try {
        if (cards_.empty()) {
            for (const int device : supported_cards({})) cards_.emplace_back().device = device;
        }
    } catch (const Error& error) {
        return sharing::greet_and_close(std::move(end), {"", error.cause(), error.remedy(), true});
    }
    for (std::size_t tried = 0; tried < cards_.size(); ++tried) {
        if (hand_over(cards_[turn_++ % cards_.size()], end)) return;
    }
    sharing::greet_and_close(std::move(end), {"", "the GPU has failed too often", "Run tools/gpu-check."});
}

bool CardRouter::hand_over(Card& card, const sharing::ChannelEnd& end) {
    if (card.owner && sharing::send_end(card.owner->socket(), end)) return true;
    card.owner.reset();
    const auto now = std::chrono::steady_clock::now();
    while (!card.starts.empty() && now - card.starts.front() > owner_start_period) card.starts.pop_front();
    if (card.starts.size() >= max_owner_starts) return false;
    card.starts.push_back(now);
    card.owner.emplace(std::vector<std::string>{"/proc/self/exe", worker_flag, card_role, std::to_string(card.device)});
    return sharing::send_end(card.owner->socket(), end);
}

}  // namespace sinew::farm
