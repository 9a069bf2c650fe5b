#pragma once

#include <sys/types.h>

#include <optional>

namespace sinew::server {

/// The user whose process holds the other end of a TCP connection, as the kernel reports it through sock_diag(7).
/// Nothing if that end is on another machine or has been closed, or if the kernel does not say.
std::optional<uid_t> peer_user(int socket);

}  // namespace sinew::server
