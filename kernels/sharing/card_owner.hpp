// The one process that holds a card's context, and computes for the workers that are sent to it.
#pragma once

#include <atomic>
#include <chrono>
#include <list>
#include <mutex>
#include <string>
#include <thread>

#include "kernels/sharing/remote_backend.hpp"

namespace sinew::sharing {

struct OwnedCard {
    std::string key;                       ///< As `card_key` gives it.
    std::function<BackendSource()> start;  ///< Called when a worker first opens a backend.
    std::chrono::milliseconds longest_call{120'000};
};

/// Each channel has a thread, which sleeps while its worker has no call to make.
class CardOwner {
public:
    /// The ends of channels come through `door`.
    CardOwner(int door, OwnedCard card) : door_(door), card_(std::move(card)) {}
    /// Waits for the calls that have begun, so a process whose card may have hung must exit instead.
    ~CardOwner();

    /// Returns once the door is shut, the card fails a test after a fault, or a call has hung. A context does not
    /// recover from those last two: only a new process does.
    void run();

private:
    using Clock = std::chrono::steady_clock;

    struct Visit {
        explicit Visit(ChannelEnd end) : channel(std::move(end)) {}

        Channel channel;
        std::atomic<Clock::time_point> deadline = Clock::time_point::max();
        std::atomic<bool> over = false;
        std::jthread thread;
    };

    void admit(ChannelEnd end);
    void serve(Visit& visit);
    std::unique_ptr<Backend> open();
    bool still_works();

    int door_;
    OwnedCard card_;
    std::mutex starting_;
    BackendSource source_;
    std::list<Visit> visits_;
};

/// The whole life of the process that owns a GPU.
[[noreturn]] SINEW_API void own_card(int door, int device);

}  // namespace sinew::sharing
