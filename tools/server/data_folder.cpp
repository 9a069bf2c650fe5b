#include "tools/server/data_folder.hpp"

#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "io/posix.hpp"
#include "io/refusal.hpp"
#include "tools/common/text.hpp"

namespace sinew::server {
namespace {

constexpr std::size_t id_digits = 24;
constexpr int database_format = 1;

/// docs/service.md describes the columns.
constexpr const char* database_schema = R"(
    CREATE TABLE versions (
        id TEXT PRIMARY KEY, main TEXT, files TEXT NOT NULL, bytes INTEGER NOT NULL, parent TEXT, job TEXT,
        created REAL NOT NULL, used REAL NOT NULL, key TEXT UNIQUE, fingerprint TEXT);
    CREATE TABLE jobs (
        number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, state TEXT NOT NULL,
        interruptions INTEGER NOT NULL DEFAULT 0, created REAL NOT NULL, started REAL, ended REAL,
        key TEXT UNIQUE, request TEXT NOT NULL, status INTEGER, result TEXT, error TEXT, report TEXT);
    CREATE TABLE needs (job TEXT NOT NULL, version TEXT NOT NULL, PRIMARY KEY (job, version)) WITHOUT ROWID;
    CREATE INDEX versions_by_use ON versions (used, bytes);
    CREATE INDEX jobs_by_end ON jobs (ended);
    CREATE INDEX jobs_by_state ON jobs (state);
    PRAGMA user_version = 1;
)";

void flush_to_disk(const fs::path& path) {
    if (!sync_path(path.c_str())) throw storage_problem();
}

Descriptor lock_folder(const fs::path& folder) {
    Descriptor lock(::open((folder / "service.lock").c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, DEFFILEMODE));
    if (lock.number() < 0) throw fs::filesystem_error("", farm::last_system_error());
    if (farm::lock_file(lock.number())) return lock;
    refuse_input(folder, "another service is using it", "Stop that one, or choose another folder with --data.");
}

}  // namespace

std::string new_id(char kind) {
    std::array<unsigned char, id_digits> random_bytes{};
    if (::getrandom(random_bytes.data(), random_bytes.size(), 0) < 0)
        throw std::system_error(farm::last_system_error());
    std::string id{kind, '_'};
    for (const unsigned char byte : random_bytes) id += "0123456789abcdef"[byte & 15];
    return id;
}

bool is_version_id(std::string_view word) {
    return word.size() == 2 + id_digits && word.starts_with("v_") &&
           word.find_first_not_of("0123456789abcdef", 2) == std::string_view::npos;
}

bool is_plain_name(const std::string& name) {
    constexpr std::size_t longest = 200;  // Bytes. It leaves room for what writers add to a side file's name.
    return !name.empty() && name.size() <= longest && name != "." && name != ".." &&
           name.find_first_of("/\\") == std::string::npos && tools::printable(name) == name;
}

void require_room(const fs::path& folder) {
    constexpr std::uintmax_t reserve_bytes = 16'000'000;  // SQLite's log alone grows to 4 MB.
    const fs::space_info disk = fs::space(folder);
    // Some file systems state no size.
    if (disk.capacity > 0 && disk.available < reserve_bytes) {
        throw storage_problem(std::make_error_code(std::errc::no_space_on_device));
    }
}

Draft::~Draft() {
    std::error_code ignored;
    if (!kept_) fs::remove_all(path_, ignored);
}

Json Draft::seal() const {
    require_room(path_);
    std::map<std::string, std::uintmax_t> sizes;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path_)) {
        flush_to_disk(entry);
        if (entry.is_regular_file()) sizes[farm::text_of(entry.path().lexically_relative(path_))] = entry.file_size();
    }
    Json files = Json::array();
    if (sizes.empty()) return files;
    flush_to_disk(path_);
    flush_to_disk(path_.parent_path());
    for (const auto& [name, bytes] : sizes) files.push_back({{"name", name}, {"bytes", bytes}});
    return files;
}

DataFolder::Temporary::~Temporary() {
    std::error_code ignored;
    if (!path.empty()) fs::remove_all(path, ignored);
}

DataFolder::DataFolder(const fs::path& folder) {
    try {
        if (folder.empty()) temporary_.path = fs::temp_directory_path() / ("sinew-" + new_id('d'));
        open(folder.empty() ? temporary_.path : folder);
    } catch (const fs::filesystem_error& error) {
        refuse_input(folder, "it cannot be written (" + error.code().message() + ")",
                     "Choose a folder that you may write to, on a disk with room.");
    } catch (const Problem& problem) {
        refuse_input(folder, problem.what(), problem.remedy);
    }
}

void DataFolder::open(const fs::path& folder) {
    if (fs::create_directories(folder)) fs::permissions(folder, fs::perms::owner_all);
    path_ = folder;
    lock_ = lock_folder(folder);
    Database& database = database_.emplace(fs::absolute(folder) / "service.sqlite");
    const Json format = database.run("PRAGMA user_version").at(0)["user_version"];
    if (format != 0 && format != database_format) {
        refuse_input(folder, "its database has format " + format.dump() + ", and this sinew reads format 1",
                     "Use a newer sinew, or another folder. Nothing was changed.");
    }
    // The folder may be one that others can list. SQLite gives its log the database's mode.
    if (format == 0) fs::permissions(folder / "service.sqlite", fs::perms::owner_read | fs::perms::owner_write);
    // A commit is on the disk before the client hears of it.
    database.script("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    if (format == 0) database.transaction([&] { database.script(database_schema); });

    if (fs::create_directory(folder / "versions")) fs::permissions(folder / "versions", fs::perms::owner_all);
    versions_ = fs::canonical(folder / "versions");
    flush_to_disk(folder);
    flush_to_disk(folder / "..");
    for (const fs::directory_entry& entry : fs::directory_iterator(versions_)) {
        const std::string id = entry.path().filename();
        if (is_version_id(id) && database.run("SELECT 1 FROM versions WHERE id = ?", id).empty()) fs::remove_all(entry);
    }
}

}  // namespace sinew::server
