// The JSON that the parts of the service share.
#pragma once

#include <string>
#include <system_error>

#include "tools/farm/farm_files.hpp"
#include "tools/farm/worker_pool.hpp"
#include "tools/server/http.hpp"

namespace sinew::server {

namespace fs = std::filesystem;
using farm::Json;

inline constexpr const char* json_type = "application/json";
inline constexpr const char* problem_type = "application/problem+json";

/// On one line. Bytes that are not UTF-8 become U+FFFD.
std::string dumped(const Json& json);

/// Since 1970.
double seconds_now();

/// As RFC 3339 writes it, or null for null.
Json timestamp(const Json& seconds);

/// Rounded so.
double in_thousandths(double number);

Json problem_document(const Problem& problem);

/// For an `Error` of the engine's.
Problem problem_of(const Error& error);

/// For a worker's job that ended with an `error_reply`.
Problem problem_of(const farm::JobResult& result);

/// For a failure to use the data folder.
Problem storage_problem(std::error_code reason = farm::last_system_error());

/// For the exception that is being handled.
Problem current_problem();

}  // namespace sinew::server
