// What a worker does for the service. A task is JSON, and has `folder`, the folder of versions, and either
//
//     request, result, needs     a job, the folder for its files, and the versions that it may read; or
//     archive, result, bytes     a ZIP to unpack, the folder for its files, and the most that they may hold.
//
// The reply is an `error_reply`; or else the exit status in one digit, and then the report on one line.
#pragma once

#include <string>

#include "tools/common/request.hpp"

namespace sinew::server {

/// `sinew --worker service SECONDS` runs this.
inline constexpr const char* service_role = "service";

tools::Status work_for_service(double job_seconds);

inline bool is_error_reply(const std::string& reply) {
    return reply.starts_with('{');
}

}  // namespace sinew::server
