// From a client's request to one that a worker may run. Clients name files only as "VERSION" or "VERSION/NAME", and a
// worker runs in the folder of versions, so those words are paths as they stand, and no reply shows any other.
#pragma once

#include <set>
#include <string>

#include "tools/common/request.hpp"
#include "tools/server/store.hpp"

namespace sinew::server {

struct JobPlan {
    Json request;                 ///< As request.hpp describes it.
    std::set<std::string> needs;  ///< The versions that it reads.
    std::string parent;           ///< That of the model.
    std::string output;           ///< The name of the model that it writes, or empty.
};

/// Whatever it writes goes in the folder `result`. It opens no upload. Throws `Problem` or `Error`.
JobPlan plan_job(const Json& request, const std::string& result, Store& store);

/// The request that the pairs of a query string stand for.
Json request_in_query(const std::string& command, const std::multimap<std::string, std::string>& query);

/// "input" or "rigged": the option that names the model which a command works on.
std::string model_key(const std::string& command);

/// The JSON Schema of a command's requests.
Json request_schema(const options::Command& command);

}  // namespace sinew::server
