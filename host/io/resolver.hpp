#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/input_file.hpp"

namespace sinew {

/// Finds and opens every file that a model refers to, and remembers which. Whatever the model names, and wherever a
/// symbolic link leads, the file that is found lies under one of `folders`.
class Resolver {
public:
    /// Images are recognised before they are used, so they may also lie in a texture folder beside the model's folder.
    /// Other data would be copied to the output unseen.
    enum class Kind { data, image };

    Resolver(std::filesystem::path model, std::vector<std::filesystem::path> texture_folders);

    [[nodiscard]] const std::filesystem::path& model() const { return model_; }
    [[nodiscard]] const std::vector<std::filesystem::path>& texture_folders() const { return texture_folders_; }
    [[nodiscard]] const std::vector<std::filesystem::path>& opened() const { return opened_; }

    /// Canonical, and in the order in which they are searched.
    [[nodiscard]] const std::vector<std::filesystem::path>& folders(Kind kind) const;

    /// `reference` is a path on the author's machine, which is often Windows: a backslash separates folders, and the
    /// case of ASCII letters does not count. The longest end of it that names a file in one of the folders is taken.
    [[nodiscard]] std::optional<std::filesystem::path> find(std::string reference, Kind kind) const;

    /// A file that is named again while its bytes are still held is not read again.
    Bytes open(const std::filesystem::path& found);

private:
    std::filesystem::path model_;
    std::vector<std::filesystem::path> texture_folders_, model_folders_, data_folders_, opened_;
    /// Found when first needed, since that lists folders which may hold a whole library.
    mutable std::optional<std::vector<std::filesystem::path>> image_folders_;
    std::map<std::filesystem::path, std::pair<std::weak_ptr<const void>, std::string_view>> held_;
};

/// Why `Resolver::find` found nothing, and the remedy: a sentence that starts with the quoted reference.
std::string not_found_message(const std::string& reference);

}  // namespace sinew
