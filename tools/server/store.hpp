// The records of versions and jobs. Any thread may use it, and each call takes effect whole or not at all.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tools/server/data_folder.hpp"

namespace sinew::server {

/// Makes a retry safe. The same key with another fingerprint is refused.
struct IdempotencyKey {
    std::string key;  ///< May be empty.
    std::string fingerprint;
};

struct VersionMetadata {
    Json files;  ///< As `Draft::seal` gives them.
    Json main, parent, job;
};

struct JobRecord {
    std::string state;
    Json status, error;
    std::string report;  ///< JSON, or empty.
};

class Store {
public:
    /// What has ended is kept for `keep_seconds`, or with 0 for ever.
    Store(const fs::path& folder, double keep_seconds);

    [[nodiscard]] const fs::path& folder() const { return folder_.path(); }
    [[nodiscard]] const fs::path& versions() const { return folder_.versions(); }

    /// As clients see it, or null.
    Json version(const std::string& id);
    /// Returns the draft's id, or that of the version which has the key already.
    std::string add_upload(Draft& draft, const VersionMetadata& metadata, const IdempotencyKey& key);
    /// Refuses one that an unfinished job needs. False if there is none.
    bool remove_version(const std::string& id);

    /// Without its progress. `report` is JSON text, since nothing here needs to read it. Null if there is none.
    Json job(const std::string& id);
    /// Even if that has gone since.
    bool made_a_version(const std::string& job);
    /// The newest first. `state` and `before` may be empty.
    std::vector<std::string> job_ids(const std::string& state, const std::string& before, int most);
    /// The id of the job with this key, if any, and its request.
    Json job_with_key(const std::string& key);
    void add_job(const std::string& id, const Json& request, const std::set<std::string>& needs,
                 const std::string& key);
    void mark_job(const std::string& id, bool running);
    /// The draft, if there is one, becomes the job's result.
    void end_job(const std::string& id, const JobRecord& ending, Draft* draft = nullptr,
                 const VersionMetadata& metadata = {});

    /// Puts back in the queue the jobs that were running. Returns the `id`, `request` and `interruptions` of all that
    /// have not ended, the oldest first.
    std::vector<Json> recover_jobs();

    /// Deletes what has been kept long enough, and returns how many `jobs` and `versions`.
    Json expire();

    /// How many `versions` there are, and their `bytes`.
    Json totals();

private:
    void insert_version(const Draft& draft, const VersionMetadata& metadata, const IdempotencyKey& key);

    DataFolder folder_;
    Database& database_;
    double keep_seconds_;
};

[[noreturn]] void refuse_reused_key();

}  // namespace sinew::server
