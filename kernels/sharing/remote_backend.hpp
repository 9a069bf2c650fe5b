// A backend in another process. Every call of `Backend` is carried, by the list in forwarding_backend.hpp.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "kernels/cuda_module.hpp"
#include "kernels/network/network.hpp"
#include "kernels/sharing/channel.hpp"

namespace sinew::sharing {

/// The first message of a channel, from the card's side.
struct Greeting {
    std::string card;           ///< As `card_key` gives it. Empty if the worker is turned away.
    std::string cause, remedy;  ///< Why it is.
    bool no_cards = false;      ///< The machine has none that could be used, as against none that works just now.
};

SINEW_API void greet_and_close(ChannelEnd end, const Greeting& greeting);
void greet(Channel& channel, const Greeting& greeting);
Greeting greeting_in(std::span<const std::byte> message);

/// The worker's side of a channel, which carries one backend after another.
struct Connection {
    explicit Connection(ChannelEnd end) : channel(std::move(end)) {}

    /// Waits for the card. If it throws, the connection is broken.
    std::span<const std::byte> await();

    Channel channel;
    double patience_seconds = 0;
    bool broken = false, timed_out = false;
    std::optional<PointNetwork> network;  ///< The one that the card's side has, if that is known.
};

/// Throws `ErrorKind::backend`, as do its calls if the card or its process fails. Any thread may make them.
std::unique_ptr<Backend> open_remote_backend(std::shared_ptr<Connection> connection);

/// The card's side of a channel: the worker's backend and its handles.
class Tenant {
public:
    Tenant(Channel& channel, BackendSource source);
    ~Tenant();

    /// Leaves any answer in the channel, unsent. Returns false if the backend failed, which the answer tells.
    bool answer(std::span<const std::byte> request);

    struct State;

private:
    std::unique_ptr<State> state_;
};

}  // namespace sinew::sharing
