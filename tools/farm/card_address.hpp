// Where the relays of one machine meet, so that a card that several of them use still has one owner.
//
// The address is one of Linux's abstract sockets: only one process can hold it, and the kernel frees it however that
// process ends. Any user can reach it, so each side deals only with a peer of its own user.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "kernels/sharing/channel.hpp"

namespace sinew::farm {

class CardAddress {
public:
    /// With no name, nothing is shared.
    explicit CardAddress(std::string name) : name_(std::move(name)) {}

    [[nodiscard]] bool is_shared() const { return !name_.empty(); }

    /// Passes the end to the process that holds the address. If none does, this one takes it. False means that the
    /// caller must serve the end itself, as it also must if another user holds the address.
    bool pass_on(const sharing::ChannelEnd& end);

    /// Readable when another process has an end to pass on. Negative unless this one holds the address.
    [[nodiscard]] int listener() const { return listener_.number(); }

    std::optional<sharing::ChannelEnd> take_passed_end() const;

    /// Lets another process take the address.
    void release() { listener_ = Descriptor(); }

private:
    std::string name_;
    Descriptor listener_;
};

}  // namespace sinew::farm
