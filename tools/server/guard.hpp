// Who may use the service.
#pragma once

#include <string>

#include "tools/server/http.hpp"

namespace sinew::server {

/// Throws `Error` unless a service with this token, which may be empty, can safely listen on `host`.
void check_exposure(const std::string& host, const std::string& token);

/// Throws `Problem`. With a token, a request must bear it, unless it is for something `open` to all. With none, it must
/// have come to this machine by a name of its own, and from no other site's page.
void admit(const Request& request, const std::string& token, bool open);

}  // namespace sinew::server
