#include "tools/server/store.hpp"

namespace sinew::server {
namespace {

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json parsed_column(const Json& text) {
    return text.is_null() ? Json() : Json::parse(text.get_ref<const std::string&>());
}

}  // namespace

void refuse_reused_key() {
    throw Problem(422, "key_reused", "this Idempotency-Key came before with another request",
                  "Give each new request a new key.");
}

Store::Store(const fs::path& folder, double keep_seconds)
    : folder_(folder), database_(folder_.database()), keep_seconds_(keep_seconds) {}

Json Store::version(const std::string& id) {
    auto rows = database_.run("SELECT id, main, files, parent, job, created, used FROM versions WHERE id = ?", id);
    if (rows.empty()) return {};
    Json version = std::move(rows[0]);
    version["files"] = parsed_column(version["files"]);
    version["created"] = timestamp(version["created"]);
    version["expires"] = keep_seconds_ > 0 ? timestamp(version["used"].get<double>() + keep_seconds_) : Json();
    version.erase("used");
    return version;
}

void Store::insert_version(const Draft& draft, const VersionMetadata& metadata, const IdempotencyKey& key) {
    std::uint64_t bytes = 0;
    for (const Json& file : metadata.files) bytes += file["bytes"].get<std::uint64_t>();
    database_.run("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?7, ?7, ?, ?)", draft.id(), metadata.main,
                  dumped(metadata.files), bytes, metadata.parent, metadata.job, seconds_now(), text_or_null(key.key),
                  text_or_null(key.fingerprint));
}

std::string Store::add_upload(Draft& draft, const VersionMetadata& metadata, const IdempotencyKey& key) {
    std::string id = draft.id();
    database_.transaction([&] {
        const auto earlier = database_.run("SELECT id, fingerprint FROM versions WHERE key = ?", key.key);
        if (earlier.empty()) return insert_version(draft, metadata, key);
        if (earlier[0]["fingerprint"] != key.fingerprint) refuse_reused_key();
        id = earlier[0]["id"];
    });
    if (id == draft.id()) draft.keep();
    return id;
}

bool Store::remove_version(const std::string& id) {
    bool found = false;
    database_.transaction([&] {
        for (const Json& need : database_.run("SELECT job FROM needs WHERE version = ? LIMIT 1", id)) {
            throw Problem(409, "in_use", "the job " + need["job"].get<std::string>() + " needs this version",
                          "Wait for it to end, or cancel it.");
        }
        found = !database_.run("DELETE FROM versions WHERE id = ? RETURNING id", id).empty();
    });
    std::error_code ignored;
    if (found) fs::remove_all(versions() / id, ignored);
    return found;
}

Json Store::job(const std::string& id) {
    auto rows = database_.run(
        "SELECT id, state, request, status, report, error, result, created, started, ended FROM jobs WHERE id = ?", id);
    if (rows.empty()) return {};
    Json job = std::move(rows[0]);
    for (const char* column : {"request", "error"}) job[column] = parsed_column(job[column]);
    for (const char* column : {"created", "started", "ended"}) job[column] = timestamp(job[column]);
    job["command"] = job["request"]["command"];
    if (!job["result"].is_null()) job["result"] = version(job["result"]);
    return job;
}

bool Store::made_a_version(const std::string& job) {
    return !database_.run("SELECT 1 FROM jobs WHERE id = ? AND result IS NOT NULL", job).empty();
}

std::vector<std::string> Store::job_ids(const std::string& state, const std::string& before, int most) {
    constexpr const char* any = "SELECT id FROM jobs WHERE ?1 = '' AND number < ?2 ORDER BY number DESC LIMIT ?3";
    constexpr const char* some = "SELECT id FROM jobs WHERE state = ?1 AND number < ?2 ORDER BY number DESC LIMIT ?3";
    Json bound = std::numeric_limits<std::int64_t>::max();
    if (!before.empty()) {
        const auto rows = database_.run("SELECT number FROM jobs WHERE id = ?", before);
        if (rows.empty()) throw Problem(400, "bad_request", "\"before\" names no job", "Start from the first page.");
        bound = rows[0]["number"];
    }
    std::vector<std::string> ids;
    for (const Json& row : database_.run(state.empty() ? any : some, state, bound, most)) ids.push_back(row["id"]);
    return ids;
}

Json Store::job_with_key(const std::string& key) {
    const auto rows = database_.run("SELECT id, request FROM jobs WHERE key = ?", key);
    return rows.empty() ? Json() : rows[0];
}

void Store::add_job(const std::string& id, const Json& request, const std::set<std::string>& needs,
                    const std::string& key) {
    const double now = seconds_now();
    database_.transaction([&] {
        for (const std::string& need : needs) {
            if (database_.run("UPDATE versions SET used = ? WHERE id = ? RETURNING id", now, need).empty()) {
                throw Problem(422, "no_such_file", "the version " + need + " has gone", "Upload it again.");
            }
            database_.run("INSERT INTO needs VALUES (?, ?)", id, need);
        }
        database_.run("INSERT INTO jobs (id, state, created, key, request) VALUES (?, 'queued', ?, ?, ?)", id, now,
                      text_or_null(key), dumped(request));
    });
}

void Store::mark_job(const std::string& id, bool running) {
    database_.run("UPDATE jobs SET state = ?, started = ? WHERE id = ? AND ended IS NULL",
                  running ? "running" : "queued", running ? Json(seconds_now()) : Json(), id);
}

void Store::end_job(const std::string& id, const JobRecord& ending, Draft* draft, const VersionMetadata& metadata) {
    const double now = seconds_now();
    database_.transaction([&] {
        if (draft != nullptr) insert_version(*draft, metadata, {});
        database_.run(
            "UPDATE jobs SET state = ?, ended = ?, status = ?, result = ?, error = ?, report = ? WHERE id = ?",
            ending.state, now, ending.status, draft != nullptr ? Json(draft->id()) : Json(),
            ending.error.is_null() ? Json() : Json(dumped(ending.error)), text_or_null(ending.report), id);
        database_.run("UPDATE versions SET used = ? WHERE id IN (SELECT version FROM needs WHERE job = ?)", now, id);
        database_.run("DELETE FROM needs WHERE job = ?", id);
    });
    if (draft != nullptr) draft->keep();
}

std::vector<Json> Store::recover_jobs() {
    database_.run(
        "UPDATE jobs SET state = 'queued', started = NULL, interruptions = interruptions + 1 WHERE state = 'running'");
    return database_.run("SELECT id, request, interruptions FROM jobs WHERE state = 'queued' ORDER BY number");
}

Json Store::expire() {
    constexpr std::size_t max_at_once = 200;  // So that requests get their turn at the database.
    const double limit = seconds_now() - keep_seconds_;
    std::size_t jobs = 0, removed = 0;
    for (bool more = keep_seconds_ > 0; more;) {
        const auto old_jobs = database_.run(
            "DELETE FROM jobs WHERE number IN (SELECT number FROM jobs WHERE ended < ? LIMIT ?) RETURNING id", limit,
            max_at_once);
        const auto old_versions = database_.run(
            "DELETE FROM versions WHERE id IN (SELECT id FROM versions WHERE used < ? AND id NOT IN "
            "(SELECT version FROM needs) LIMIT ?) RETURNING id",
            limit, max_at_once);
        std::error_code ignored;
        for (const Json& row : old_versions) fs::remove_all(versions() / row["id"].get<std::string>(), ignored);
        jobs += old_jobs.size();
        removed += old_versions.size();
        more = std::max(old_jobs.size(), old_versions.size()) == max_at_once;
    }
    return {{"jobs", jobs}, {"versions", removed}};
}

Json Store::totals() {
    return database_.run("SELECT count(*) AS versions, total(bytes) AS bytes FROM versions").at(0);
}

}  // namespace sinew::server
