// The service's folder: a database, and a folder of files for each version. Files are made in place under an id that
// nobody knows yet, and exist once the database says so. So a kill leaves only folders with no record, which the next
// start deletes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernels/descriptor.hpp"
#include "tools/server/database.hpp"

namespace sinew::server {

/// As in "v_" and 96 random bits.
std::string new_id(char kind);
bool is_version_id(std::string_view word);

/// Whether a client may call a file so: one part of a path, of plain text.
bool is_plain_name(const std::string& name);

/// Throws `Problem` if the disk is nearly full. Its last megabytes are left to the database, which needs some even to
/// delete.
void require_room(const fs::path& folder);

/// A folder that may become a version. It is deleted unless it does.
class Draft {
public:
    explicit Draft(const fs::path& versions) : id_(new_id('v')), path_(versions / id_) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    [[nodiscard]] const std::string& id() const { return id_; }
    /// Whoever fills it creates it.
    [[nodiscard]] const fs::path& path() const { return path_; }

    /// Flushes its files to the disk, and returns the `name` and `bytes` of each, in order. Requires room.
    [[nodiscard]] Json seal() const;
    void keep() { kept_ = true; }

private:
    std::string id_;
    fs::path path_;
    bool kept_ = false;
};

class DataFolder {
public:
    /// Creates or opens it, for this process alone. An empty path means a temporary one. Throws `Error`.
    explicit DataFolder(const fs::path& folder);

    [[nodiscard]] const fs::path& path() const { return path_; }
    [[nodiscard]] const fs::path& versions() const { return versions_; }
    [[nodiscard]] Database& database() { return *database_; }

private:
    struct Temporary {
        fs::path path;
        ~Temporary();
    };

    void open(const fs::path& folder);

    Temporary temporary_;
    Descriptor lock_;
    fs::path path_, versions_;
    std::optional<Database> database_;
};

}  // namespace sinew::server
