#include "kernels/sharing/card_owner.hpp"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstdlib>

#include "kernels/cuda_loader.hpp"

namespace sinew::sharing {

CardOwner::~CardOwner() {
    for (const Visit& visit : visits_) visit.channel.shut();
}

void CardOwner::run() {
    const auto tick = static_cast<int>(card_.longest_call.count() / 4);
    for (;;) {
        visits_.remove_if([](const Visit& visit) { return visit.over.load(); });
        const Clock::time_point now = Clock::now();
        if (std::ranges::any_of(visits_, [&](const Visit& visit) { return visit.deadline.load() < now; })) return;
        pollfd watched{.fd = door_, .events = POLLIN};
        if (::poll(&watched, 1, tick) <= 0) continue;
        std::optional<ChannelEnd> end = receive_end(door_);
        if (!end) return;
        admit(std::move(*end));
    }
}

void CardOwner::admit(ChannelEnd end) try {
    std::list<Visit> arrived;
    Visit& visit = arrived.emplace_back(std::move(end));
    visit.thread = std::jthread([this, &visit] { serve(visit); });
    visits_.splice(visits_.end(), arrived);
} catch (const std::exception&) {
    return;  // The worker finds its channel closed, and uses the CPU.
}

void CardOwner::serve(Visit& visit) {
    bool works = true;
    try {
        Tenant tenant(visit.channel, [this] { return open(); });
        greet(visit.channel, {.card = card_.key});
        while (works) {
            const std::span<const std::byte> request = *visit.channel.receive();
            visit.deadline = Clock::now() + card_.longest_call;
            works = tenant.answer(request) || still_works();
            if (!request.empty()) visit.channel.send();
            visit.deadline = Clock::time_point::max();
        }
    } catch (const std::exception&) {
        visit.channel.discard();  // The worker has gone.
    }
    // The door is shut first, so that the worker's next job finds a new owner.
    if (!works) ::shutdown(door_, SHUT_RDWR);
    visit.channel.shut();
    visit.over = true;
}

std::unique_ptr<Backend> CardOwner::open() {
    if (const std::lock_guard lock(starting_); !source_) source_ = card_.start();
    return source_();
}

bool CardOwner::still_works() try {
    self_test(*open());
    return true;
} catch (const std::exception&) {
    return false;
}

void own_card(int door, int device) {
    try {
        OwnedCard card{card_key(device, {})};
        card.start = [device] { return share_cuda_card(device, {}); };
        CardOwner owner(door, std::move(card));
        owner.run();
        std::_Exit(EXIT_SUCCESS);
    } catch (const std::exception&) {
        std::_Exit(EXIT_FAILURE);
    }
}

}  // namespace sinew::sharing
