#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "kernels/sharing/remote_backend.hpp"

namespace sinew {

/// A worker's way to a card that another process owns. It connects when first used, and again after a failure.
/// It serves one job at a time, and its calls throw `ErrorKind::backend`.
class SINEW_API CardLink {
public:
    /// `door` is a socket whose other side takes the ends of channels. A card that takes longer than
    /// `patience_seconds` over one call has failed.
    CardLink(int door, double patience_seconds) : door_(door), patience_seconds_(patience_seconds) {}

    /// As `card_key` gives it. Asking does not start the card.
    const std::string& card();

    std::unique_ptr<Backend> open();

    /// Whether the last failure was for want of any card, which no later job would escape.
    [[nodiscard]] bool found_no_cards() const { return greeting_.no_cards; }

private:
    void connect();

    int door_;
    double patience_seconds_;
    std::shared_ptr<sharing::Connection> connection_;
    sharing::Greeting greeting_;
    std::chrono::steady_clock::time_point resting_until_;
};

}  // namespace sinew
