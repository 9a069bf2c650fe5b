#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "tools/server/documents.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace sinew::server {

/// One SQLite connection, which any thread may use. Failures are `Problem`s.
class Database {
public:
    explicit Database(const fs::path& file);

    /// Runs one statement with nulls, numbers and texts for its marks. Each row is an object, by its columns' names.
    template <typename... Values>
    std::vector<Json> run(const char* statement, const Values&... values) {
        return run_with(statement, {&static_cast<const Json&>(Json(values))...});
    }

    /// Runs several statements, and ignores their rows.
    void script(const char* statements);

    /// All of `work` takes effect or none, and no other thread comes between.
    void transaction(const std::function<void()>& work);

private:
    std::vector<Json> run_with(const char* statement, const std::vector<const Json*>& values);
    void check(int outcome) const;

    std::recursive_mutex mutex_;
    std::shared_ptr<sqlite3> connection_;
    std::map<std::string, std::shared_ptr<sqlite3_stmt>> prepared_;
};

}  // namespace sinew::server
