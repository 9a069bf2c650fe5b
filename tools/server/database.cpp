#include "tools/server/database.hpp"

#include <sqlite3.h>

namespace sinew::server {
namespace {

int bind_value(sqlite3_stmt* statement, int index, const Json& value) {
    if (value.is_null()) return sqlite3_bind_null(statement, index);
    if (value.is_number_integer()) return sqlite3_bind_int64(statement, index, value.get<sqlite3_int64>());
    if (value.is_number()) return sqlite3_bind_double(statement, index, value.get<double>());
    const auto& text = value.get_ref<const std::string&>();
    return sqlite3_bind_text64(statement, index, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8);
}

Json column_value(sqlite3_stmt* statement, int column) {
    switch (sqlite3_column_type(statement, column)) {
        case SQLITE_NULL:
            return {};
        case SQLITE_INTEGER:
            return sqlite3_column_int64(statement, column);
        case SQLITE_FLOAT:
            return sqlite3_column_double(statement, column);
        default:
            return reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
    }
}

}  // namespace

Database::Database(const fs::path& file) {
    constexpr int busy_milliseconds = 10'000;  // A backup may hold a lock for a moment.
    sqlite3* opened = nullptr;
    const int outcome = sqlite3_open(file.c_str(), &opened);
    connection_.reset(opened, sqlite3_close_v2);
    check(outcome);
    sqlite3_busy_timeout(opened, busy_milliseconds);
}

void Database::script(const char* statements) {
    const std::scoped_lock lock(mutex_);
    check(sqlite3_exec(connection_.get(), statements, nullptr, nullptr, nullptr));
}

void Database::transaction(const std::function<void()>& work) {
    const std::scoped_lock lock(mutex_);
    run("BEGIN IMMEDIATE");
    try {
        work();
        run("COMMIT");
    } catch (...) {
        sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

std::vector<Json> Database::run_with(const char* statement, const std::vector<const Json*>& values) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<sqlite3_stmt>& prepared = prepared_[statement];
    if (!prepared) {
        sqlite3_stmt* made = nullptr;
        check(sqlite3_prepare_v2(connection_.get(), statement, -1, &made, nullptr));
        prepared.reset(made, sqlite3_finalize);
    }
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> running(prepared.get(), sqlite3_reset);
    for (std::size_t k = 0; k < values.size(); ++k)
        check(bind_value(running.get(), static_cast<int>(k + 1), *values[k]));
    std::vector<Json> rows;
    int outcome = 0;
    while ((outcome = sqlite3_step(running.get())) == SQLITE_ROW) {
        Json& row = rows.emplace_back();
        for (int column = 0; column < sqlite3_column_count(running.get()); ++column) {
            row[sqlite3_column_name(running.get(), column)] = column_value(running.get(), column);
        }
    }
    check(outcome);
    return rows;
}

void Database::check(int outcome) const {
    if (outcome == SQLITE_OK || outcome == SQLITE_DONE) return;
    const std::string cause = "the database cannot be used (" + std::string(sqlite3_errmsg(connection_.get())) + ")";
    if (outcome == SQLITE_FULL || outcome == SQLITE_IOERR) {
        throw Problem(507, "storage", cause, "Make room in the data folder, and try again.");
    }
    throw Problem(500, "internal", cause, "Restore the data folder from a backup, or start with an empty one.");
}

}  // namespace sinew::server
