#pragma once

#include "tools/server/http.hpp"

namespace sinew::server {

/// As `Request::read_body`, with a gzip Content-Encoding undone. `most` limits the body both as sent and as decoded.
/// Throws `Problem` for any other encoding.
void read_decoded_body(const Request& request, std::uint64_t most, const std::function<void(std::string_view)>& take);

}  // namespace sinew::server
