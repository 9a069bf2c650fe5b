#pragma once

#include <string>

#include "tools/farm/worker_pool.hpp"
#include "tools/server/server.hpp"
#include "tools/server/store.hpp"

namespace sinew::server {

/// An archive may unpack to this many times the largest upload.
inline constexpr std::uint64_t unpacked_per_uploaded = 4;

struct Upload {
    std::string id;
    bool fresh = true;  ///< False if an earlier request with the same key made it.
};

/// Turns requests' bodies into versions. Archives have workers of their own, so they never wait behind jobs.
class Uploads {
public:
    Uploads(const ServerOptions& options, Store& store);

    /// Takes `name` and `main` from the query. `key` may be empty. Throws `Problem`.
    Upload receive(const Request& request, const std::string& key);

private:
    void unpack(const Draft& archive, const std::string& name, const Draft& result);

    const std::uint64_t max_bytes_;
    Store& store_;
    farm::WorkerPool unpackers_;
};

}  // namespace sinew::server
