// Who may use the service.
#pragma once

#include <filesystem>
#include <string>

#include "tools/server/http.hpp"

namespace sinew::server {

/// Throws `Error` unless a service with this stated token, which may be empty, can safely listen on `host`.
void check_exposure(const std::string& host, const std::string& token);

/// 192 random bits, in hexadecimal.
std::string new_secret();

/// The token in `file`. Throws `Error` if there is none.
std::string read_token(const std::filesystem::path& file);

/// The token of a service for which none was stated. It is made on first use, in a file that only the owner can read.
std::string default_token(const std::filesystem::path& data_folder);

/// Takes as long wherever they differ.
bool equals_secret(std::string_view given, std::string_view secret);

/// Throws `Problem` if another site's page could have sent the request to a service on loopback.
void check_same_origin(const Request& request);

/// Whether the client is a process of the service's own user, and no proxy for someone else.
bool is_from_owner(const Request& request);

/// Throws `Problem` unless the request bears the token.
void check_token(const Request& request, const std::string& token);

}  // namespace sinew::server
