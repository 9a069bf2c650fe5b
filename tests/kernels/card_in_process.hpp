// A card's owner on a thread of the test, with the real channels between it and its workers.
#pragma once

#include <sys/socket.h>

#include <future>

#include "kernels/sharing/card_link.hpp"
#include "kernels/sharing/card_owner.hpp"

namespace sinew {

class CardInProcess {
public:
    explicit CardInProcess(sharing::OwnedCard card) : owner_(door_.second.number(), std::move(card)) {}
    ~CardInProcess() { ::shutdown(door(), SHUT_RDWR); }

    [[nodiscard]] int door() const { return door_.first.number(); }
    [[nodiscard]] CardLink link(double patience_seconds = 0) const { return {door(), patience_seconds}; }
    [[nodiscard]] bool gives_up_within(std::chrono::seconds time) const {
        return running_.wait_for(time) == std::future_status::ready;
    }

private:
    std::pair<Descriptor, Descriptor> door_ = sharing::socket_pair();
    sharing::CardOwner owner_;
    std::future<void> running_ = std::async(std::launch::async, [this] { owner_.run(); });
};

}  // namespace sinew
