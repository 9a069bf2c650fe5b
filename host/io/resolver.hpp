#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "io/skim.hpp"

namespace sinew {

/// False if the environment's SINEW_CONFINE lists folders, with colons between them, and none of them holds `path`.
/// It is the environment that says so, since the importer inherits that.
bool may_read(const std::filesystem::path& path);

/// All of a regular file. Failures are `Error`s that name it.
Bytes read_file(const std::filesystem::path& file);

struct FileStart {
    Bytes bytes;
    std::size_t file_size = 0;
};

/// Likewise, but no more than its first `wanted` bytes.
FileStart read_file_start(const std::filesystem::path& file, std::size_t wanted);

/// Likewise, but read only where it is looked at.
Skim skim_file(const std::filesystem::path& file);

/// The first `wanted` bytes of the regular file that is open as `descriptor`. Refuses one of more than `most_bytes`.
FileStart read_descriptor(int descriptor, std::size_t wanted, std::size_t most_bytes, const std::string& name);

/// Finds and opens every file that a model refers to, and remembers which. It fetches no URL, and follows no absolute
/// path: of those, only the last parts are tried, in the model's folder and the texture folders.
class Resolver {
public:
    /// Images are recognised before they are used, so they may lie above the model's folder. Other data would be
    /// copied to the output unseen, and may not.
    enum class Kind { data, image };

    Resolver(std::filesystem::path model, std::vector<std::filesystem::path> texture_folders);

    [[nodiscard]] const std::filesystem::path& model() const { return model_; }
    [[nodiscard]] const std::vector<std::filesystem::path>& texture_folders() const { return texture_folders_; }
    [[nodiscard]] const std::vector<std::filesystem::path>& opened() const { return opened_; }

    /// Forgives backslashes, percent escapes, and the case of ASCII letters.
    [[nodiscard]] std::optional<std::filesystem::path> find(const std::string& reference, Kind kind) const;

    /// A file that is named again while its bytes are still held is not read again.
    Bytes open(const std::filesystem::path& found);

private:
    std::filesystem::path model_;
    std::vector<std::filesystem::path> texture_folders_, opened_;
    std::map<std::filesystem::path, std::pair<std::weak_ptr<const void>, std::string_view>> held_;
};

}  // namespace sinew
