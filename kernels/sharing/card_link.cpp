#include "kernels/sharing/card_link.hpp"

namespace sinew {
namespace {

/// After a refusal, or a wait in vain, jobs go straight to the CPU for this long.
constexpr std::chrono::seconds link_rest{60};

}  // namespace

void CardLink::connect() {
    if (connection_ && !connection_->broken) return;
    const auto now = std::chrono::steady_clock::now();
    if (connection_ && connection_->timed_out) {
        greeting_ = {"", "the GPU did not answer an earlier job in time", "Use --backend cpu."};
        resting_until_ = now + link_rest;
    }
    connection_.reset();
    if (now >= resting_until_) {
        greeting_ = {};
        auto [ours, theirs] = sharing::new_channel();
        if (!sharing::send_end(door_, theirs)) sharing::fail_card("the process that owns the GPU cannot be reached");
        theirs = {};  // Or its closing by the other side would go unseen.
        connection_ = std::make_shared<sharing::Connection>(std::move(ours));
        connection_->patience_seconds = patience_seconds_;
        connection_->broken = true;
        greeting_ = sharing::greeting_in(connection_->await());
        connection_->broken = greeting_.card.empty();
        if (!connection_->broken) return;
        resting_until_ = now + link_rest;
    }
    throw Error(ErrorKind::backend, "", greeting_.cause, greeting_.remedy);
}

const std::string& CardLink::card() {
    connect();
    return greeting_.card;
}

std::unique_ptr<Backend> CardLink::open() {
    const bool was_connected = connection_ && !connection_->broken;
    connect();
    try {
        return sharing::open_remote_backend(connection_);
    } catch (const Error&) {
        // The owner may have ended since the last job, and another then takes its place.
        if (!was_connected || !connection_->broken) throw;
    }
    connect();
    return sharing::open_remote_backend(connection_);
}

}  // namespace sinew
